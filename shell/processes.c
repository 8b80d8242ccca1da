#include "shell/processes.h"

#include "bindings/core/arguments.h"
#include "bindings/core/embedded.h"
#include "shell/finish.h"

#include <errno.h>
#include <lauxlib.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { CANNOT_RUN = 127 };

/* The child gets SIGTERM when its parent ends, even by kill -9, so no orphan goes on measuring. */
static _Noreturn void become(const char *const *words, int output, const char *variable) {
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  if (variable) putenv((char *)variable);
  if (output >= 0) dup2(output, STDOUT_FILENO), dup2(output, STDERR_FILENO);
  execvp(words[0], (char *const *)words);
  dprintf(STDERR_FILENO, "cannot run %s: %s\n", words[0], strerror(errno));
  _exit(CANNOT_RUN);
}

/* start(words, output, variable): runs a list of words with no shell, and returns the process's id.
 * `output` is an open file for its stdout and stderr; by default it shares ours. `variable` is any
 * "NAME=VALUE" to add to its environment. */
static int start(lua_State *L) {
  const luaL_Stream *output = luaL_testudata(L, 2, LUA_FILEHANDLE);
  const char *variable = luaL_optstring(L, 3, NULL);
  const char **words = push_string_array(L, 1);
  luaL_argcheck(L, words[0], 1, "no words");
  (void)fflush(NULL);
  pid_t child = fork();
  if (child == 0) become(words, output ? fileno(output->f) : -1, variable);
  if (child < 0) return luaL_error(L, "cannot run %s: %s", words[0], strerror(errno));
  lua_pushinteger(L, child);
  return 1;
}

/* poll(id): returns nothing while the process runs. Then, once, it returns the status as a shell
 * gives it, and the name of the signal if one has ended the process. */
static int poll_child(lua_State *L) {
  int status = 0;
  pid_t ended = waitpid((pid_t)luaL_checkinteger(L, 1), &status, WNOHANG);
  if (ended == 0) return 0;
  if (ended < 0) return luaL_error(L, "cannot wait for a process: %s", strerror(errno));
  lua_pushinteger(L,
                  WIFSIGNALED(status) ? STATUS_SIGNALLED + WTERMSIG(status) : WEXITSTATUS(status));
  lua_pushstring(L, WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : NULL);
  return 2;
}

/* stop(id, at_once): sends SIGTERM, or SIGKILL. */
static int stop(lua_State *L) {
  lua_Integer child = luaL_checkinteger(L, 1);
  luaL_argcheck(L, child > 0, 1, "no process");
  kill((pid_t)child, lua_toboolean(L, 2) ? SIGKILL : SIGTERM);
  return 0;
}

/* program(): the absolute path of the running program. */
static int program(lua_State *L) {
  char path[PATH_MAX];
  if (!realpath("/proc/self/exe", path))
    return luaL_error(L, "cannot find gpush's own program: %s", strerror(errno));
  lua_pushstring(L, path);
  return 1;
}

/* take_variable(name): returns a variable, and removes it, so that no child inherits it. */
static int take_variable(lua_State *L) {
  const char *name = luaL_checkstring(L, 1);
  lua_pushstring(L, getenv(name));
  unsetenv(name);
  return 1;
}

void processes_open(lua_State *L) {
  static const luaL_Reg functions[] = {{"start", start},
                                       {"poll", poll_child},
                                       {"stop", stop},
                                       {"program", program},
                                       {"take_variable", take_variable},
                                       {NULL, NULL}};
  luaL_newlib(L, functions);
  embedded_add(L, "processes");
}
