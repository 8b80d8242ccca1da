/* Faults that generated code has reported (kernels/prelude/guard.cuh). */
#pragma once

#include "kernels/runtime/engine.h"

/* A fault report's `call` has the job's serial number in its high bits. This many low bits hold the
 * job's site, which identifies the Lua line that called it. */
enum { FAULT_SITE_BITS = 24 };

/* Call this after a wait. Returns the first fault since the last one was taken, or NULL, and gives
 * the site of the job that faulted. */
Error *fault_take(Engine *engine, int *site);
