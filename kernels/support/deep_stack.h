/* Calls a function on a large stack. This is for code that recurses deeply, since a host may call
 * gpush from a thread or fiber with a small stack. */
#pragma once

/* Calls `work` on a new thread and waits for it. If no thread can be started, calls it directly. */
void call_on_deep_stack(void *(*work)(void *), void *context);
