/* A GPU may read a queued copy's source at any time until the stream is waited for. The shim copies
 * at once, and at that wait checks that the source is still there, and unchanged. */
#pragma once

void copies_check_sources(void);
