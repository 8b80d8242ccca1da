/* Calls a function on a large stack. This is for code that recurses deeply, since a host may call
 * gpush from a thread or fiber with a small stack. */
#pragma once

#include <pthread.h>
#include <stdbool.h>

/* Starts `work` on a new thread, which gets no signals. Returns whether it could. */
bool deep_stack_start(pthread_t *thread, void *(*work)(void *), void *context);

/* Calls `work` on a new thread and waits for it. If no thread can be started, calls it directly. */
void call_on_deep_stack(void *(*work)(void *), void *context);
