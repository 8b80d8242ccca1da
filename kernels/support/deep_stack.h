/* For code that recurses deeply: a host may call from a thread or fiber with a small stack. */
#pragma once

/* Returns once `work` has. It runs on another thread, unless none can be started. */
void call_on_deep_stack(void *(*work)(void *), void *context);
