#include "shell/interrupt.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

/* `timeout` and the like signal both the process and its group. So two presses do not kill, and two
 * in quick succession do not insist. */
enum { PRESSES_TO_KILL = 3, SAME_PRESS_MS = 100, GRACE_SECONDS = 10 };

static const char message[] = "interrupted!";

static lua_State *volatile target;
static volatile sig_atomic_t happened, unanswered, ending;

/* The user's code has caught the error and gone on, so now each of its instructions raises it. */
static volatile sig_atomic_t insisting;

/* gpush's own Lua is left to clean up. */
static bool runs_users_code(lua_State *L, lua_Debug *frame) {
  static const char own[] = "=[gpush]";
  return frame->event == LUA_HOOKCOUNT && lua_getinfo(L, "S", frame) &&
         strncmp(frame->source, own, strlen(own)) != 0;
}

/* A thread may still have this hook when another has answered. */
static void raise_interrupt(lua_State *L, lua_Debug *frame) {
  if (!insisting) lua_sethook(L, NULL, 0, 0);
  if (!target || !(unanswered || (insisting && runs_users_code(L, frame)))) return;
  unanswered = 0;
  lua_pushstring(L, message);
  lua_error(L);
}

/* lua_sethook is the one function of Lua's that a handler may call. */
static void set_hook(void) {
  lua_State *L = target;
  if (L) lua_sethook(L, raise_interrupt, LUA_MASKCALL | LUA_MASKRET | LUA_MASKCOUNT, 1);
}

/* The way out of code that never returns to Lua, such as a wait for a kernel that does not end. */
static void count_press(int number) {
  static const char warning[] = "\ngpush: still busy; Ctrl-C once more ends it at once\n";
  unanswered++;
  if (unanswered == PRESSES_TO_KILL - 1 && write(STDERR_FILENO, warning, sizeof warning - 1) < 0)
    return;
  if (unanswered < PRESSES_TO_KILL) return;
  signal(number, SIG_DFL);
  raise(number);
}

static long long milliseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1000LL + now.tv_nsec / 1000000;
}

static void on_control_c(int number) {
  static long long first_press;
  int saved_errno = errno;
  if (!happened) first_press = milliseconds();
  if (!unanswered && milliseconds() - first_press > SAME_PRESS_MS) insisting = true;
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

/* Whoever sent the signal counts on the end, even of a process that is stuck. */
static void allow_grace(void) {
  signal(SIGALRM, end_now);
  alarm(GRACE_SECONDS);
}

static void begin_to_end(int number) {
  if (ending) return;
  ending = number;
  happened = unanswered = true;
  allow_grace();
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

/* A write to any other pipe just fails, and its caller is told. */
static void on_broken_pipe(int number) {
  int saved_errno = errno;
  if (ending == SIGPIPE) {
    if (!unanswered) insisting = true;
    set_hook();
  } else if (is_broken(STDOUT_FILENO) || is_broken(STDERR_FILENO)) {
    silence_errors();
    begin_to_end(number);
  }
  errno = saved_errno;
}

/* No SA_RESTART, so that a script that is waiting for input is interrupted too. */
static void install(int number, void (*handler)(int)) {
  struct sigaction action = {.sa_handler = handler};
  sigemptyset(&action.sa_mask);
  sigaction(number, &action, NULL);
}

/* As nohup has it. */
static bool is_ignored(int number) {
  struct sigaction action;
  return sigaction(number, NULL, &action) == 0 && action.sa_handler == SIG_IGN;
}

void interrupt_start(lua_State *L) {
  target = L;
  install(SIGINT, on_control_c);
  install(SIGPIPE, on_broken_pipe);
  if (!is_ignored(SIGTERM)) install(SIGTERM, begin_to_end);
  if (!is_ignored(SIGHUP)) install(SIGHUP, begin_to_end);
}

void interrupt_follow(lua_State *L) {
  if (!target) return;
  target = L;
  if (unanswered || insisting) set_hook();
}

void interrupt_hold(void) {
  target = NULL;
  unanswered = insisting = false;
  if (ending) allow_grace();
}

bool interrupt_happened(void) { return happened || ending; }
int interrupt_ending(void) { return ending; }

bool interrupt_is_error(lua_State *L, int index) {
  return happened && lua_type(L, index) == LUA_TSTRING &&
         strcmp(lua_tostring(L, index), message) == 0;
}

void interrupt_forget(void) { happened = unanswered = insisting = false; }
