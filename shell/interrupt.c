#include "shell/interrupt.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <unistd.h>

/* Two are not enough: `timeout` and the like signal both the process and its group. */
enum { PRESSES_TO_KILL = 3 };

static lua_State *volatile target;
static volatile sig_atomic_t happened, unanswered;

static void raise_interrupt(lua_State *L, lua_Debug *frame) {
  (void)frame;
  lua_sethook(L, NULL, 0, 0);
  unanswered = 0;
  lua_pushliteral(L, "interrupted!");
  lua_error(L);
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

/* lua_sethook is the one function of Lua's that a handler may call. */
static void on_signal(int number) {
  int saved_errno = errno;
  lua_State *L = target;
  happened = true;
  count_press(number);
  if (L) lua_sethook(L, raise_interrupt, LUA_MASKCALL | LUA_MASKRET | LUA_MASKCOUNT, 1);
  errno = saved_errno;
}

/* No SA_RESTART, so that a script that is waiting for input is interrupted too. */
void interrupt_start(lua_State *L) {
  struct sigaction action = {.sa_handler = on_signal};
  sigemptyset(&action.sa_mask);
  target = L;
  sigaction(SIGINT, &action, NULL);
}

static void withdraw(lua_State *L) {
  if (L && lua_gethook(L) == raise_interrupt) lua_sethook(L, NULL, 0, 0);
  unanswered = 0;
}

void interrupt_hold(void) {
  lua_State *L = target;
  target = NULL;
  withdraw(L);
}

bool interrupt_happened(void) { return happened; }

void interrupt_forget(void) {
  withdraw(target);
  happened = false;
}

/* The wait is bounded because the signal may come just before it, or go to a driver's thread. */
bool interrupt_wait_for(int descriptor) {
  enum { MILLISECONDS = 100 };
  struct pollfd readable = {.fd = descriptor, .events = POLLIN};
  while (!happened) {
    int ready = poll(&readable, 1, MILLISECONDS);
    if (ready > 0 || (ready < 0 && errno != EINTR)) break;
  }
  return !happened;
}
