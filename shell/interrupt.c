#include "shell/interrupt.h"

#include "bindings/core/arguments.h"
#include "kernels/support/clock.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

/* Programs such as `timeout` signal both the process and its group, which looks like two presses of
 * Ctrl-C. So it takes three presses to kill, and presses within SAME_PRESS_MS count as one when
 * deciding on `raises_always`. */
enum { PRESSES_TO_KILL = 3, SAME_PRESS_MS = 100, GRACE_SECONDS = 10 };

static const char message[] = "interrupted!";

static lua_State *volatile target; /* The running Lua thread, or NULL if no error may be raised. */
static volatile sig_atomic_t happened;
static volatile sig_atomic_t pending; /* The signals since the error was last raised. */
static volatile sig_atomic_t ending;  /* The signal that has asked the process to end, or 0. */

/* Set by another signal after the user's code has caught the error and continued. From then on,
 * every instruction of the user's code raises the error. */
static volatile sig_atomic_t raises_always;

/* gpush's own Lua code is exempt from `raises_always`, so that it can clean up. */
static bool runs_users_code(lua_State *L, lua_Debug *frame) {
  return frame->event == LUA_HOOKCOUNT && lua_getinfo(L, "S", frame) && is_users_code(frame);
}

/* The debug hook. A thread may still have the hook after another thread has raised the error. */
static void raise_interrupt(lua_State *L, lua_Debug *frame) {
  if (!raises_always) lua_sethook(L, NULL, 0, 0);
  if (!target || !(pending || (raises_always && runs_users_code(L, frame)))) return;
  pending = 0;
  lua_pushstring(L, message);
  lua_error(L);
}

/* lua_sethook is the only function of Lua's that a signal handler may call. */
static void set_hook(void) {
  lua_State *L = target;
  if (L) lua_sethook(L, raise_interrupt, LUA_MASKCALL | LUA_MASKRET | LUA_MASKCOUNT, 1);
}

/* Kills the process after PRESSES_TO_KILL presses that raised no error. This is the only way out of
 * code that never returns to Lua, such as a wait for a kernel that does not end. */
static void count_press(int number) {
  static const char warning[] = "\ngpush: still busy; Ctrl-C once more ends it at once\n";
  pending++;
  if (pending == PRESSES_TO_KILL - 1 && write(STDERR_FILENO, warning, sizeof warning - 1) < 0)
    return;
  if (pending < PRESSES_TO_KILL) return;
  signal(number, SIG_DFL);
  raise(number);
}

static void on_control_c(int number) {
  static double first_press;
  int saved_errno = errno;
  if (!happened) first_press = clock_seconds();
  if (!pending && clock_seconds() - first_press > SAME_PRESS_MS * 1e-3) raises_always = true;
  happened = true;
  count_press(number);
  set_hook();
  errno = saved_errno;
}

static void end_now(int number) {
  (void)number;
  signal(ending, SIG_DFL);
  raise(ending);
}

/* Ends the process after GRACE_SECONDS even if it is stuck, as the sender of the signal expects. */
static void start_grace_period(void) {
  signal(SIGALRM, end_now);
  alarm(GRACE_SECONDS);
}

static void begin_shutdown(int number) {
  if (ending) return;
  ending = number;
  happened = pending = true;
  start_grace_period();
  set_hook();
}

static bool is_broken(int descriptor) {
  struct pollfd output = {.fd = descriptor};
  return poll(&output, 1, 0) == 1 && output.revents & (POLLERR | POLLHUP);
}

static void silence_errors(void) {
  int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
  if (nowhere < 0) return;
  dup2(nowhere, STDERR_FILENO);
  close(nowhere);
}

/* Only a broken stdout or stderr ends the process. A write to any other pipe fails with EPIPE. */
static void on_broken_pipe(int number) {
  int saved_errno = errno;
  if (ending == SIGPIPE) {
    if (!pending) raises_always = true;
    set_hook();
  } else if (is_broken(STDOUT_FILENO) || is_broken(STDERR_FILENO)) {
    silence_errors();
    begin_shutdown(number);
  }
  errno = saved_errno;
}

/* No SA_RESTART, so that a script that is waiting for input is interrupted too. */
static void install(int number, void (*handler)(int)) {
  struct sigaction action = {.sa_handler = handler};
  sigemptyset(&action.sa_mask);
  sigaction(number, &action, NULL);
}

/* A signal that was ignored at the start, as SIGHUP is under nohup, stays ignored. */
static bool is_ignored(int number) {
  struct sigaction action;
  return sigaction(number, NULL, &action) == 0 && action.sa_handler == SIG_IGN;
}

void interrupt_start(lua_State *L) {
  target = L;
  install(SIGINT, on_control_c);
  install(SIGPIPE, on_broken_pipe);
  if (!is_ignored(SIGTERM)) install(SIGTERM, begin_shutdown);
  if (!is_ignored(SIGHUP)) install(SIGHUP, begin_shutdown);
}

void interrupt_follow(lua_State *L) {
  if (!target) return;
  target = L;
  if (pending || raises_always) set_hook();
}

void interrupt_hold(void) {
  target = NULL;
  pending = raises_always = false;
  if (ending) start_grace_period();
}

bool interrupt_happened(void) { return happened || ending; }
int interrupt_ending(void) { return ending; }

bool interrupt_is_error(lua_State *L, int index) {
  return happened && lua_type(L, index) == LUA_TSTRING &&
         strcmp(lua_tostring(L, index), message) == 0;
}

void interrupt_forget(void) { happened = pending = raises_always = false; }
