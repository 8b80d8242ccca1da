/* The option `segments`. */
#pragma once

#include "bindings/calls/call.h"

/* Binds the value at `index`, which is one length for all segments, or their offsets. `length` is
 * that of the input. The values of offsets are checked where they are read, on the device. */
OperandValue bind_segments(Call *call, int index, int64_t length);
