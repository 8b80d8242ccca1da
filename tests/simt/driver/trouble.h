/* Failures that a test asks for, and the checks of how gpush bears them. */
#pragma once

#include "tests/simt/driver/api.h"

#include <stdbool.h>
#include <stdint.h>

/* Exported as "simt_trouble", and filled at first from GPUSH_SIMT_FAIL. */
typedef struct Trouble {
  char function[64]; /* Empty if nothing is to fail. */
  long failing_call; /* From 1. */
  bool repeats;      /* Whether the function's later calls fail too. */
  CUresult result;   /* After an illegal address, as on a GPU, every call fails. */

  long calls; /* Of that function. */
  bool has_struck;
  long live;               /* Allocations, modules, events, streams, pools and contexts. */
  volatile uint32_t *gate; /* The word for which the timer's kernel would now be spinning. */
} Trouble;

extern Trouble simt_trouble;

/* What this call is to return, or CUDA_SUCCESS if it is to go ahead. */
CUresult trouble_in(const char *function);

#define MAY_FAIL()                                                                                 \
  do {                                                                                             \
    CUresult trouble = trouble_in(__func__);                                                       \
    if (trouble) return trouble;                                                                   \
  } while (0)

/* Ends a function that has given something back, which counts as done even if it is to fail. */
#define RELEASED() (simt_trouble.live--, trouble_in(__func__))

/* A launch here is over when it returns, so the timer's gate is watched instead of run. */
void trouble_watch_gate(const void *arguments);

/* For calls that wait for the device: ends the process if the gate is closed. */
void trouble_pass_gate(const char *function);
