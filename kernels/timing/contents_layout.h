/* What contents.c and contents_device.cuh share. Valid as C and as C++. */
#pragma once

/* A summary of what a span of memory holds. A lane is a piece of 1, 2, 4 or 8 bytes. */
typedef struct Contents {
  unsigned long long digest; /* Of the bytes and their order, but not of their address. */
  unsigned long long blanks; /* How many lanes have the value `blank`. */
  unsigned long long blank;  /* That value, repeated to fill 8 bytes. */
} Contents;
