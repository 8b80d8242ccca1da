#include "kernels/timing/statistics.h"

#include <math.h>
#include <stdlib.h>

/* With fewer samples, even their whole range holds the median less than 95% of the time. */
enum { LEAST_FOR_RANKS = 6 };

typedef struct Sorted {
  const double *values;
  int64_t count;
} Sorted;

static int compare(const void *left, const void *right) {
  double a = *(const double *)left, b = *(const double *)right;
  return (a > b) - (a < b);
}

/* The timer's tick, as seen from the equal samples at `first` to `last`. A neighbour that is more
 * than half their value away is an outlier, and says nothing of the tick. */
static double tick_around(Sorted sorted, int64_t first, int64_t last) {
  double value = sorted.values[first], tick = INFINITY;
  if (first > 0) tick = value - sorted.values[first - 1];
  if (last + 1 < sorted.count) tick = fmin(tick, sorted.values[last + 1] - value);
  return tick <= value / 2 ? tick : 0;
}

/* A timer that counts in ticks gives many equal samples. Taken as they are, they would make the
 * interval either empty or a whole tick wide however many there were, and the median would jump by
 * a tick between runs. So equal samples are spread evenly over their tick. */
static double value_at(Sorted sorted, int64_t rank) {
  double value = sorted.values[rank];
  int64_t first = rank, last = rank;
  while (first > 0 && sorted.values[first - 1] == value) first--;
  while (last + 1 < sorted.count && sorted.values[last + 1] == value) last++;
  double place = ((double)(rank - first) + 0.5) / (double)(last - first + 1);
  return value + (place - 0.5) * tick_around(sorted, first, last);
}

/* One and a half times the range is about Student's interval for three samples, and is generous for
 * four or five. */
static Estimate guess_interval(Sorted sorted, double median) {
  double range = sorted.values[sorted.count - 1] - sorted.values[0];
  double reach = sorted.count > 1 ? 1.5 * range : INFINITY;
  return (Estimate){median, fmax(median - reach, 0), median + reach};
}

/* Whatever the distribution, the number of samples below its median is binomial, with a deviation
 * of sqrt(count) / 2. The interval reaches 1.96 of those to each side. */
static Estimate estimate_median(Sorted sorted) {
  int64_t count = sorted.count;
  double median = (value_at(sorted, (count - 1) / 2) + value_at(sorted, count / 2)) / 2;
  if (count < LEAST_FOR_RANKS) return guess_interval(sorted, median);
  int64_t outside = (int64_t)((double)(count - 1) / 2 - 0.98 * sqrt((double)count));
  return (Estimate){median, value_at(sorted, outside), value_at(sorted, count - 1 - outside)};
}

static double mean_of(Sorted sorted) {
  double sum = 0;
  for (int64_t i = 0; i < sorted.count; i++) sum += sorted.values[i];
  return sum / (double)sorted.count;
}

static double stdev_of(Sorted sorted, double mean) {
  double sum = 0;
  for (int64_t i = 0; i < sorted.count; i++)
    sum += (sorted.values[i] - mean) * (sorted.values[i] - mean);
  return sorted.count > 1 ? sqrt(sum / (double)(sorted.count - 1)) : 0;
}

Summary statistics_summarize(double *samples, int64_t count) {
  qsort(samples, (size_t)count, sizeof *samples, compare);
  Sorted sorted = {samples, count};
  Estimate median = estimate_median(sorted);
  double mean = mean_of(sorted), half_width = (median.high - median.low) / 2;
  return (Summary){.median = median,
                   .ci = half_width > 0 ? half_width / median.value : 0,
                   .mean = mean,
                   .stdev = stdev_of(sorted, mean),
                   .min = samples[0],
                   .max = samples[count - 1]};
}

/* The logarithm of a ratio is a difference, so independent errors add in quadrature. Each end is
 * worked out on its own, because times are skewed. */
Estimate statistics_speedup(Estimate baseline, Estimate variant) {
  double ratio = baseline.value / variant.value;
  double down = hypot(log(baseline.value / baseline.low), log(variant.high / variant.value));
  double up = hypot(log(baseline.high / baseline.value), log(variant.value / variant.low));
  return (Estimate){ratio, ratio * exp(-down), ratio * exp(up)};
}

/* The limits are reciprocals, so that swapping the two sides swaps FAST and SLOW. */
Verdict statistics_verdict(Estimate speedup, double threshold) {
  double upper = 1 + threshold, lower = 1 / upper;
  if (speedup.low > upper) return VERDICT_FAST;
  if (speedup.high < lower) return VERDICT_SLOW;
  return speedup.low >= lower && speedup.high <= upper ? VERDICT_SAME : VERDICT_UNSURE;
}
