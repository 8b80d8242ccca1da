/* The hardware counters that a chip has, and the schedule on which CUPTI collects some of them.
 * None of this needs a GPU. A chip's name is such as "GH100". A counter's name is a base and a
 * suffix, such as "dram__bytes_read" and ".sum". */
#pragma once

#include "kernels/support/text.h"

#include <stdint.h>

/* Appends the chip's bases to a list of strings; or, given a `base`, that base's suffixes. */
Error *counter_names(const char *chip, const char *base, Text *list);

/* Initialize a set with its first three fields, whose strings must outlive it. */
typedef struct CounterSet {
  const char *chip;
  const char **names;
  size_t count;

  int passes;        /* How many runs of a kernel it takes to collect them all. */
  void *host;        /* CUPTI's host object, which computes the values from the raw counts. */
  uint8_t *schedule; /* CUPTI's configuration image. */
  size_t schedule_bytes;
} CounterSet;

/* Close the set even if this fails. */
Error *counter_set_open(CounterSet *set);
void counter_set_close(CounterSet *set);
