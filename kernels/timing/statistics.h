/* What a set of times says, and what two sets say of each other. All intervals are at 95%. */
#pragma once

#include <stdint.h>

typedef struct Estimate {
  double value, low, high;
} Estimate;

typedef struct Summary {
  Estimate median;
  double ci; /* Half the width of the median's interval, over the median. */
  double mean, stdev, min, max;
} Summary;

/* Sorts the samples, of which there must be at least one. */
Summary statistics_summarize(double *samples, int64_t count);

/* The baseline's time over the variant's. */
Estimate statistics_speedup(Estimate baseline, Estimate variant);

typedef enum Verdict { VERDICT_UNSURE, VERDICT_SAME, VERDICT_FAST, VERDICT_SLOW } Verdict;

/* `threshold` is the smallest difference that counts, as a fraction. */
Verdict statistics_verdict(Estimate speedup, double threshold);
