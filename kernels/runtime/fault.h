/* Faults that generated code has reported (kernels/prelude/guard.cuh). */
#pragma once

#include "kernels/runtime/engine.h"

/* A call's number is its serial number, then this many bits that the caller chooses. */
enum { FAULT_SITE_BITS = 24 };

/* After a wait: the first fault since the last one taken, or NULL, and the site of its call. */
Error *fault_take(Engine *engine, int *site);
