#include "kernels/support/deep_stack.h"

#include <signal.h>

enum { STACK_BYTES = 64 << 20 };

/* Starts the thread with all signals blocked, because the host program's signal handlers expect to
 * run on its own threads. A new thread inherits its creator's signal mask. */
bool deep_stack_start(pthread_t *thread, void *(*work)(void *), void *context) {
  pthread_attr_t attributes;
  sigset_t all, before;
  if (pthread_attr_init(&attributes) != 0) return false;
  pthread_attr_setstacksize(&attributes, STACK_BYTES);
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  bool started = pthread_create(thread, &attributes, work, context) == 0;
  pthread_sigmask(SIG_SETMASK, &before, NULL);
  pthread_attr_destroy(&attributes);
  return started;
}

void call_on_deep_stack(void *(*work)(void *), void *context) {
  pthread_t thread;
  if (deep_stack_start(&thread, work, context))
    pthread_join(thread, NULL);
  else
    work(context);
}
