/* What a set of times says, and what two sets say of each other. All intervals are at 95%. */
#pragma once

#include <stdint.h>

typedef struct Estimate {
  double value, low, high;
} Estimate;

typedef struct Summary {
  Estimate median;
  double ci;          /* Half the width of the median's interval, over the median. */
  double sampling_ci; /* The same without the timer's tick: what more samples can shrink. */
  double mean, stdev, min, q1, q3, max;
} Summary;

/* Takes at least one sample, in seconds and in the order taken. `scratch` has room for as many. */
Summary statistics_summarize(const double *samples, int64_t count, double *scratch);

/* The baseline's time over the variant's. */
Estimate statistics_speedup(Estimate baseline, Estimate variant);

typedef enum Verdict { VERDICT_UNSURE, VERDICT_SAME, VERDICT_FAST, VERDICT_SLOW } Verdict;

/* `threshold` is the smallest difference that counts, as a fraction. */
Verdict statistics_verdict(Estimate speedup, double threshold);

/* The same for a GPU's times, the shorter of which is `seconds`. Equal work on other memory takes a
 * slightly different time in every sample, which no interval shows; a gap that small is UNSURE. */
Verdict statistics_gpu_verdict(Estimate speedup, double threshold, double seconds);
