/* Injects errors into driver calls, and tracks what a test checks afterwards: leaks and the gate.
 */
#pragma once

#include "tests/simt/driver/api.h"

#include <stdbool.h>
#include <stdint.h>

/* Exported as "simt_injection", and initialised from GPUSH_SIMT_FAIL. */
typedef struct Injection {
  char function[64]; /* Empty if nothing is to fail. */
  long failing_call; /* Counts from 1. */
  bool repeats;      /* Whether the function's later calls fail too. */
  CUresult result;   /* After an illegal address, as on a GPU, every call fails. */

  long calls; /* How often `function` has been called. */
  bool has_failed;
  long live;               /* Unreleased allocations, modules, events, streams, pools, contexts. */
  volatile uint32_t *gate; /* The word that the timer's gate kernel would now be spinning on. */
} Injection;

extern Injection simt_injection;

/* Counts a call of `function`. Returns the error to inject, or CUDA_SUCCESS if it should proceed.
 */
CUresult injected_error(const char *function);

#define MAY_FAIL()                                                                                 \
  do {                                                                                             \
    CUresult error = injected_error(__func__);                                                     \
    if (error) return error;                                                                       \
  } while (0)

/* The result of a function that releases a resource. The release counts even if the call fails. */
#define RELEASED() (simt_injection.live--, injected_error(__func__))

/* Records the timer's gate without running its kernel. Launches here are synchronous, so that
 * kernel would spin with nobody to open the gate. */
void gate_watch(const void *arguments);

/* Called by functions that wait for the device. Aborts if the gate is closed, since a GPU would
 * hang. */
void gate_must_be_open(const char *function);
