/* The names that users bring from CUB, Thrust, CUDA, NumPy and NVBench, and that gpush lacks. */
#pragma once

typedef struct ForeignNames {
  const char *what; /* The kind of name, as errors call it. */

  /* Separated by spaces. Letter case, "_" and "-" do not count, so exclusive_sum is also CUB's
   * ExclusiveSum. */
  const char *names;

  /* NULL if gpush has none. For a "function" it is a Lua expression. For any other kind it is a
   * name, and the row applies only where that name is accepted. */
  const char *equivalent;

  const char *note;   /* Optional advice, which follows the equivalent. */
  const char *beside; /* If set, the row applies only where this name is accepted. */
} ForeignNames;

/* The first row that applies is used. The last row is all NULL. */
extern const ForeignNames foreign_names[];
