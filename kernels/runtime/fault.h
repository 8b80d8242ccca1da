/* Faults that generated code has reported (kernels/prelude/guard.cuh). */
#pragma once

#include "kernels/runtime/engine.h"

/* A fault report identifies a job by its serial number, followed by this many bits of its site. */
enum { FAULT_SITE_BITS = 24 };

/* Call this after a wait. Returns the first fault since the last one was taken, or NULL, and gives
 * the site of the job that faulted. */
Error *fault_take(Engine *engine, int *site);
