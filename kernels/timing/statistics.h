/* Statistics of a set of timed samples, and the comparison of two sets. All intervals are 95%
 * confidence intervals. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* A value, and the two ends of its interval. */
typedef struct Estimate {
  double value, low, high;
} Estimate;

typedef struct Summary {
  Estimate median;
  double ci;          /* Half the width of the median's interval, over the median. */
  double sampling_ci; /* `ci` without the timer's tick: the part that more samples can shrink. */
  double mean, stdev, min, q1, q3, max;
} Summary;

/* Needs at least one sample. The samples are in seconds, in the order taken. `sorted_copy` must
 * hold `count` values, and is overwritten. */
Summary statistics_summarize(const double *samples, int64_t count, double *sorted_copy);

/* The speed-up: the baseline's time divided by the variant's. */
Estimate statistics_speedup(Estimate baseline, Estimate variant);

typedef enum Verdict { VERDICT_UNSURE, VERDICT_SAME, VERDICT_FAST, VERDICT_SLOW } Verdict;

/* `threshold` is the smallest difference that counts, as a fraction. */
Verdict statistics_verdict(Estimate speedup, double threshold);

/* The verdict for two GPU times, of which `seconds` is the shorter. The same work on other buffers
 * can be slightly faster or slower in every sample, and no interval shows such a bias. So a
 * difference of up to 0.5 us gives UNSURE instead of FAST or SLOW. */
Verdict statistics_gpu_verdict(Estimate speedup, double threshold, double seconds);

/* Whether the whole interval is within those 0.5 us, so that no number of samples gives FAST or
 * SLOW. */
bool statistics_is_within_bias(Estimate speedup, double seconds);
