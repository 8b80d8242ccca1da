/* What gpush and the code that it compiles both see. Valid as C, and as C++ with no headers. */
#pragma once

typedef enum FaultKind { /* its values */
                         FAULT_NONE,
                         FAULT_POSITION,  /* position, length */
                         FAULT_DIVISION,  /* dividend */
                         FAULT_NOT_WHOLE, /* the float's bits; in a batched copy, also a NUMBER_IS_
                                             and the range */
                         FAULT_ZERO_STEP, /* none */
                         FAULT_ENDLESS_LOOP, /* none */
                         FAULT_SHORT_OUTPUT, /* items needed, length */
                         FAULT_RANGE_SIZE,   /* range, size */
                         FAULT_RANGE, /* range, start, size, length; plus the RANGE_ notes that
                                         apply */
} FaultKind;

enum { NUMBER_IS_SIZE = 1, NUMBER_IS_OFFSET = 2 };
enum { RANGE_IS_DESTINATION = 1, RANGE_COUNTS_BYTES = 2, RANGE_FITS_AS_BYTES = 4 };

/* More than any memory holds, and little enough that sums of sizes do not overflow. */
#define MAX_RANGE_SIZE (1LL << 40)

enum { MAX_LOOP_TRIPS = 1 << 24 };

/* In pinned memory, so that a wait finds it without a copy. */
typedef struct FaultReport {
  long long kind;
  unsigned long long call;
  long long values[4];
} FaultReport;

/* In device memory, since every item of a call may fault at once. */
typedef struct FaultState {
  unsigned long long claimed;      /* Nonzero once a thread has won the right to report. */
  unsigned long long endless_call; /* The latest call in which a loop passed the limit. */
  FaultReport *report;
} FaultState;

/* What the entry point of a shared object is given. */
typedef struct Services {
  void *stream;
  /* Device memory that lasts until the call's work is done; NULL if there is none to be had. */
  void *(*scratch)(struct Services *, long long bytes);
} Services;
