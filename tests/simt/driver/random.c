#include "tests/simt/driver/random.h"

#include <stdlib.h>

static unsigned short state[3];

__attribute__((constructor)) static void seed(void) {
  const char *text = getenv("GPUSH_SIMT_SEED");
  unsigned long value = text ? strtoul(text, NULL, 10) : 0;
  state[1] = (unsigned short)value;
  state[2] = (unsigned short)(value >> 16);
}

/* nrand48 gives 31 bits. Scaling uses the high bits, which are the most random. */
unsigned random_below(unsigned limit) { return (unsigned)(nrand48(state) * limit >> 31); }
