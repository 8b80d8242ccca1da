#include "shell/finish.h"

#include "bindings/user/stream.h"
#include "shell/call.h"
#include "shell/interrupt.h"

#include <fcntl.h>
#include <lauxlib.h>
#include <stdio.h>
#include <unistd.h>

static int real_stdout = -1;
static bool must_finish;

/* Redirects the file descriptor, so that child processes and printf in native code follow too. */
static void redirect_stdout(int descriptor) {
  fflush(stdout);
  if (real_stdout >= 0) dup2(descriptor, STDOUT_FILENO);
}

void finish_reserve_stdout(void) {
  real_stdout = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  redirect_stdout(STDERR_FILENO);
  setvbuf(stdout, NULL, _IOLBF, 0);
}

/* `complete` is whether the script ran to its end, so that all its benchmarks are known. */
static Status write_files(lua_State *L, bool complete) {
  interrupt_hold();
  if (!must_finish) return STATUS_OK;
  must_finish = false;
  redirect_stdout(real_stdout);
  lua_pushboolean(L, complete);
  bool ran = call_shell(L, "finish", 1, 2);
  redirect_stdout(STDERR_FILENO);
  if (!ran) return STATUS_FAILED;
  bool written = lua_toboolean(L, -2), bad_usage = lua_toboolean(L, -1);
  lua_pop(L, 2);
  if (bad_usage) return STATUS_BAD_USAGE;
  return written ? STATUS_OK : STATUS_FAILED;
}

static lua_Integer requested_status(lua_State *L) {
  if (lua_isboolean(L, 1)) return lua_toboolean(L, 1) ? STATUS_OK : STATUS_FAILED;
  return luaL_optinteger(L, 1, STATUS_OK);
}

/* Skips the exit handlers, since CUDA's would wait for a persistent kernel. The driver stops the
 * kernel when the process ends. */
static _Noreturn void exit_without_handlers(int status) {
  (void)fflush(NULL);
  _exit(status);
}

void finish_close(lua_State *L, Status status) {
  bool kernel_is_running = stream_any_busy(L);
  lua_close(L);
  if (kernel_is_running) exit_without_handlers((int)status);
}

/* Replaces os.exit. The script's status is used, except that a status of 0 gives way to a file that
 * could not be written or to bad usage. */
static int finish_and_exit(lua_State *L) {
  lua_Integer requested = requested_status(L);
  lua_settop(L, 2);
  Status status = write_files(L, requested == STATUS_OK);
  lua_Integer code = requested == STATUS_OK ? status : requested;
  if (stream_any_busy(L)) {
    if (lua_toboolean(L, 2)) lua_close(L);
    exit_without_handlers((int)code);
  }
  lua_pushvalue(L, lua_upvalueindex(1));
  lua_pushinteger(L, code);
  lua_pushvalue(L, 2);
  lua_call(L, 2, 0);
  return 0;
}

void finish_prepare(lua_State *L) {
  must_finish = true;
  lua_getglobal(L, "os");
  lua_getfield(L, -1, "exit");
  lua_pushcclosure(L, finish_and_exit, 1);
  lua_setfield(L, -2, "exit");
  lua_pop(L, 1);
}

/* A sweep continues after a state fails, and counts such states in the registry. */
static bool any_state_failed(lua_State *L) {
  lua_getfield(L, LUA_REGISTRYINDEX, "gpush.failed_states");
  bool failed = lua_tointeger(L, -1) > 0;
  lua_pop(L, 1);
  return failed;
}

/* print ignores write errors, so without this check a full disk would lose results silently. */
static bool output_was_lost(void) {
  if (fflush(stdout) == 0 && !ferror(stdout)) return false;
  fputs("gpush: could not write all of the standard output\n", stderr);
  return true;
}

Status finish_run(lua_State *L, Status status) {
  Status file_status = write_files(L, status == STATUS_OK && !interrupt_happened());
  if (file_status == STATUS_OK && !interrupt_happened() && output_was_lost())
    file_status = STATUS_FAILED;
  if (interrupt_ending()) return (Status)(STATUS_SIGNALLED + interrupt_ending());
  if (interrupt_happened()) return STATUS_INTERRUPTED;
  if (file_status != STATUS_OK) return file_status;
  return status == STATUS_OK && any_state_failed(L) ? STATUS_FAILED : status;
}
