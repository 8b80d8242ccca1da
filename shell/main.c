/* The gpush program: lua with the gpush module built in. */
#include "bindings/core/embedded.h"
#include "bindings/gpush.h"
#include "shell/call.h"
#include "shell/coroutines.h"
#include "shell/finish.h"
#include "shell/interrupt.h"
#include "shell/options.h"
#include "shell/repl.h"
#include "shell/script.h"
#include "shell/setup.h"

#include <lauxlib.h>
#include <lualib.h>
#include <unistd.h>

static void print_version(void) { puts("gpush " GPUSH_VERSION " (" LUA_RELEASE ")"); }

static bool has_something_to_do(const Options *options) {
  return options->script || options_have(options, OPTION_EXECUTE) ||
         options_have(options, OPTION_VERSION) || options_have(options, OPTION_DEVICES) ||
         options_have(options, OPTION_CLEAR_CACHE) || options_have(options, OPTION_INTERACTIVE);
}

/* With nothing else to do, a terminal gets the REPL, and other input is run as a script. */
static bool run_all(lua_State *L, const Options *options) {
  bool idle = !has_something_to_do(options), terminal = isatty(STDIN_FILENO);
  bool interactive = options_have(options, OPTION_INTERACTIVE) || (idle && terminal);
  if (interactive || options_have(options, OPTION_VERSION)) print_version();
  if (options_have(options, OPTION_CLEAR_CACHE) && !setup_clear_cache(L)) return false;
  if (options_have(options, OPTION_DEVICES) && !setup_list_devices(L)) return false;
  if (!script_run_flags(L, options)) return false;
  if ((options->script || (idle && !terminal)) && !script_run(L, options)) return false;
  if (interactive) repl_run(L);
  return true;
}

/* A file that cannot be read is bad usage, so that a nightly job can tell it from a regression. */
static Status compare_files(lua_State *L, const Options *options) {
  embedded_push(L, "shell", "compare");
  lua_pushstring(L, options->argv[options->script]);
  lua_pushstring(L, options->arguments[0]);
  if (!call_report(L, lua_pcall(L, 2, 1, 0))) return STATUS_BAD_USAGE;
  return lua_toboolean(L, -1) ? STATUS_FAILED : STATUS_OK;
}

static Status run(lua_State *L, const Options *options) {
  luaL_openlibs(L);
  luaL_requiref(L, "gpush", luaopen_gpush, false);
  lua_setglobal(L, "gpu");
  script_set_arg(L, options);
  if (!setup_configure(L, options)) return STATUS_BAD_USAGE;
  finish_prepare(L);
  coroutines_watch(L);
  interrupt_start(L);
  if (options_have(options, OPTION_COMPARE)) return compare_files(L, options);
  return run_all(L, options) ? STATUS_OK : STATUS_FAILED;
}

static int run_protected(lua_State *L) {
  lua_pushinteger(L, run(L, lua_touserdata(L, 1)));
  return 1;
}

static Status run_in_new_state(Options *options) {
  lua_State *L = luaL_newstate();
  if (!L) {
    fputs("gpush: not enough memory\n", stderr);
    return STATUS_FAILED;
  }
  lua_pushcfunction(L, run_protected);
  lua_pushlightuserdata(L, options);
  bool ran = call_report(L, lua_pcall(L, 1, 1, 0));
  Status status = finish_run(L, ran ? (Status)lua_tointeger(L, -1) : STATUS_FAILED);
  finish_close(L, status);
  return status;
}

static Status report_bad_usage(Error *error) {
  fprintf(stderr, "gpush: %s\nRun 'gpush --help' for the options.\n", error->message);
  error_free(error);
  return STATUS_BAD_USAGE;
}

int main(int argc, char **argv) {
  Options options;
  Error *error = options_parse(argc, argv, &options);
  if (!error) error = options_check(&options);
  Status status = STATUS_OK;
  if (error)
    status = report_bad_usage(error);
  else if (options_have(&options, OPTION_HELP))
    options_print_help(stdout);
  else
    status = run_in_new_state(&options);
  options_free(&options);
  return (int)status;
}
