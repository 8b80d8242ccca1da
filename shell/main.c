/* The gpush program: `lua` with the gpush module built in. bindings/lua/shell.lua reads the command
 * line, and returns a table, the "invocation", that says what is to be run. */
#include "bindings/core/embedded.h"
#include "bindings/gpush.h"
#include "shell/call.h"
#include "shell/coroutines.h"
#include "shell/finish.h"
#include "shell/interrupt.h"
#include "shell/processes.h"
#include "shell/repl.h"
#include "shell/script.h"

#include <lauxlib.h>
#include <lualib.h>
#include <signal.h>
#include <unistd.h>

static bool is_set(lua_State *L, int invocation, const char *field) {
  lua_getfield(L, invocation, field);
  bool value = lua_toboolean(L, -1);
  lua_pop(L, 1);
  return value;
}

static bool push_invocation(lua_State *L, char **argv) {
  lua_newtable(L);
  for (int i = 0; argv[i]; i++) {
    lua_pushstring(L, argv[i]);
    lua_rawseti(L, -2, i);
  }
  lua_pushboolean(L, isatty(STDIN_FILENO));
  return call_shell(L, "start", 2, 1);
}

static bool run_steps(lua_State *L, int invocation) {
  if (is_set(L, invocation, "prints_version")) puts("gpush " GPUSH_VERSION " (" LUA_RELEASE ")");
  if (!call_shell(L, "run_actions", 0, 0) || !script_run_chunks(L, invocation)) return false;
  if (is_set(L, invocation, "script") && !script_run(L, invocation)) return false;
  if (is_set(L, invocation, "interactive")) repl_run(L);
  return true;
}

/* An error in a command such as --compare counts as bad usage, so that a nightly job can tell an
 * unreadable file from a regression. */
static Status run_command(lua_State *L) {
  if (!call_shell(L, "run_command", 0, 1)) return STATUS_BAD_USAGE;
  return lua_toboolean(L, -1) ? STATUS_FAILED : STATUS_OK;
}

static Status run(lua_State *L, char **argv) {
  luaL_openlibs(L);
  luaL_requiref(L, "gpush", luaopen_gpush, false);
  lua_setglobal(L, "gpu");
  processes_open(L);
  if (!push_invocation(L, argv)) return STATUS_BAD_USAGE;
  int invocation = lua_gettop(L);
  lua_getfield(L, invocation, "arg");
  lua_setglobal(L, "arg");
  if (is_set(L, invocation, "reserves_stdout")) finish_reserve_stdout();
  finish_prepare(L);
  coroutines_watch(L);
  interrupt_start(L);
  if (is_set(L, invocation, "has_command")) return run_command(L);
  return run_steps(L, invocation) ? STATUS_OK : STATUS_FAILED;
}

static int run_protected(lua_State *L) {
  lua_pushinteger(L, run(L, lua_touserdata(L, 1)));
  return 1;
}

/* A write past the limit on a file's size then fails, as on a full disk. Unlike SIG_IGN, a handler
 * is not passed on to other programs. */
static void on_file_too_large(int number) { (void)number; }

int main(int argc, char **argv) {
  (void)argc;
  sigaction(SIGXFSZ, &(struct sigaction){.sa_handler = on_file_too_large}, NULL);
  lua_State *L = luaL_newstate();
  if (!L) {
    fputs("gpush: not enough memory\n", stderr);
    return STATUS_FAILED;
  }
  lua_pushcfunction(L, run_protected);
  lua_pushlightuserdata(L, argv);
  bool ran = call_report(L, lua_pcall(L, 1, 1, 0));
  Status status = finish_run(L, ran ? (Status)lua_tointeger(L, -1) : STATUS_FAILED);
  finish_close(L, status);
  return (int)status;
}
