/* Makes an nvrtc_call in a process of its own. NVRTC parses only one source at a time in a process,
 * so threads alone gain little on sources with large headers. A process can also be cancelled. */
#pragma once

#include "kernels/jit/nvrtc_call.h"

/* Any failure is ERROR_UNSUPPORTED, since the same call may still work in this process. */
Error *nvrtc_call_in_child(Text inputs[INPUT_COUNT], Text outputs[OUTPUT_COUNT]);
