/* Definitions that gpush shares with the code that it compiles. Valid as C, and as C++ with no
 * headers. */
#pragma once

/* Beside each kind are the values that its report holds. */
typedef enum FaultKind {
  FAULT_NONE,
  FAULT_POSITION,      /* position, length */
  FAULT_DIVISION,      /* dividend */
  FAULT_NOT_WHOLE,     /* the float's bits; in a batched copy also NUMBER_IS_*, range */
  FAULT_ZERO_STEP,     /* none */
  FAULT_ENDLESS_LOOP,  /* none */
  FAULT_SHORT_OUTPUT,  /* items needed, length */
  FAULT_SEGMENT,       /* segment, start, end, length */
  FAULT_SHORT_SEGMENT, /* segment, size, items needed, or 0 if `init` would do */
  FAULT_EDGE,          /* position */
  FAULT_RANGE_SIZE,    /* range, size */
  FAULT_RANGE,         /* range, start, size, length; RANGE_ flags are added to the kind */
} FaultKind;

enum { NUMBER_IS_SIZE = 1, NUMBER_IS_OFFSET = 2 };
enum { RANGE_IS_DESTINATION = 1, RANGE_COUNTS_BYTES = 2, RANGE_FITS_AS_BYTES = 4 };

/* More than any memory holds, yet small enough that sums of sizes do not overflow. */
#define MAX_RANGE_SIZE (1LL << 40)

enum { MAX_LOOP_TRIPS = 1 << 24 };

/* A function's quick form takes counters from 0 to this, and adds captured integers up to this
 * size. Their sums then fit in an i32. */
enum { MAX_QUICK_TERM = (1 << 30) - 1 };

/* A look-back status is 64 bits: an epoch, a flag and a payload. See
 * kernels/device/look_back.cuh. */
enum { STATUS_EPOCH_BITS = 22, STATUS_PAYLOAD_BITS = 41 };

/* A tile's descriptor has a status for each 32 bits of its total. It fills whole 32-byte sectors,
 * so that polling one descriptor does not delay access to its neighbours. */
#define DESCRIPTOR_BYTES(total_bytes) (((total_bytes) + 15) / 16 * 32)

/* How many bytes past the last staged item write_staged (kernels/device/unstage.cuh) may read. */
enum { STAGING_PADDING = 32 };

/* The record of a fault. It is in pinned memory, so after a wait the host reads it with no copy. */
typedef struct FaultReport {
  long long kind;
  unsigned long long call;
  long long values[4];
} FaultReport;

/* Decides which thread reports. It is in device memory, since every item may fault at once. */
typedef struct FaultLatch {
  unsigned long long claimed;      /* Nonzero once a thread has won the right to report. */
  unsigned long long endless_call; /* The latest call in which a loop passed the limit. */
  FaultReport *report;
} FaultLatch;

/* What the entry point of a CUB or host program is given. As in CUB, the entry point is called
 * twice. With `is_sizing` set, it only stores the `scratch_bytes` that it needs. The second call
 * does the work, with at least that much device memory at `scratch`. */
typedef struct EntryContext {
  void *stream;
  int is_sizing;
  void *scratch;
  long long scratch_bytes;
  const char *lack; /* The entry point sets this to say that its CCCL is too old for the call. */
} EntryContext;
