#include "kernels/timing/statistics.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* With fewer samples, even their whole range holds the median less than 95% of the time. */
enum { MIN_FOR_RANKS = 6 };

/* Drift is told from the differences between this many consecutive stretches of the samples. */
enum { STRETCHES = 8 };
static const double NORMAL_95 = 1.96, STUDENT_95_FOR_STRETCHES = 2.365;

/* GPUs' timers tick every 32 to 1024 ns. The upper limit allows for rounding. */
static const double FINEST_TICK = 32e-9, COARSEST_TICK = 1100e-9;

typedef struct Sorted {
  const double *values;
  int64_t count;
  double tick;
} Sorted;

static int compare(const void *left, const void *right) {
  double a = *(const double *)left, b = *(const double *)right;
  return (a > b) - (a < b);
}

/* Samples that are all equal, or all far apart, do not show the tick. */
static double tick_of(const double *sorted, int64_t count) {
  double tick = INFINITY;
  for (int64_t i = 1; i < count; i++)
    if (sorted[i] > sorted[i - 1]) tick = fmin(tick, sorted[i] - sorted[i - 1]);
  return tick <= COARSEST_TICK ? tick : FINEST_TICK;
}

/* A timer that counts in ticks gives many equal samples. Taken as they are, they would make the
 * median jump by a tick between runs. So equal samples are spread evenly over their tick. */
static double value_at(Sorted sorted, int64_t rank) {
  double value = sorted.values[rank];
  int64_t first = rank, last = rank;
  while (first > 0 && sorted.values[first - 1] == value) first--;
  while (last + 1 < sorted.count && sorted.values[last + 1] == value) last++;
  double place = ((double)(rank - first) + 0.5) / (double)(last - first + 1);
  double spread = value + (place - 0.5) * sorted.tick;
  return fmin(fmax(spread, sorted.values[0]), sorted.values[sorted.count - 1]);
}

static double quantile(Sorted sorted, double share) {
  double rank = share * (double)(sorted.count - 1), beyond = rank - floor(rank);
  double below = value_at(sorted, (int64_t)floor(rank));
  return below + beyond * (value_at(sorted, (int64_t)ceil(rank)) - below);
}

static double share_below(const double *samples, int64_t count, double level) {
  double below = 0;
  for (int64_t i = 0; i < count; i++) below += samples[i] == level ? 0.5 : samples[i] < level;
  return below / (double)count;
}

/* The standard error of the share of samples below `level`, each stretch being one observation. */
static double error_between_stretches(const double *samples, int64_t count, double level) {
  double whole = share_below(samples, count, level), squares = 0;
  for (int i = 0; i < STRETCHES; i++) {
    int64_t first = count * i / STRETCHES, beyond = count * (i + 1) / STRETCHES;
    squares += pow(share_below(samples + first, beyond - first, level) - whole, 2);
  }
  return sqrt(squares / (STRETCHES * (STRETCHES - 1)));
}

/* How many ranks the interval reaches to each side. Whatever the distribution, the number of
 * independent samples below its median is binomial, with a deviation of sqrt(count) / 2. Samples
 * that drift or come in spells are worth fewer, which shows as stretches that disagree. */
static double reach_in_ranks(const double *samples, Sorted sorted) {
  double count = (double)sorted.count, independent = NORMAL_95 * sqrt(count) / 2;
  if (sorted.count < STRETCHES) return independent;
  double error = error_between_stretches(samples, sorted.count, sorted.values[sorted.count / 2]);
  return fmax(independent, STUDENT_95_FOR_STRETCHES * error * count);
}

/* One and a half times the range is about Student's interval for three samples, and is generous for
 * four or five. */
static Estimate guess_interval(Sorted sorted, double median) {
  double range = sorted.values[sorted.count - 1] - sorted.values[0];
  double reach = sorted.count > 1 ? 1.5 * range : INFINITY;
  return (Estimate){median, fmax(median - reach, 0), median + reach};
}

static Estimate estimate_median(const double *samples, Sorted sorted) {
  int64_t last = sorted.count - 1;
  double median = quantile(sorted, 0.5);
  if (sorted.count < MIN_FOR_RANKS) return guess_interval(sorted, median);
  int64_t outside = (int64_t)fmax((double)last / 2 - reach_in_ranks(samples, sorted), 0);
  return (Estimate){median, value_at(sorted, outside), value_at(sorted, last - outside)};
}

/* Runs may start in step with the timer, so no number of them places a time within its tick. */
static Estimate widen_to_tick(Estimate median, double tick) {
  return (Estimate){median.value, fmax(fmin(median.low, median.value - tick / 2), 0),
                    fmax(median.high, median.value + tick / 2)};
}

static double relative_reach(Estimate estimate) {
  double half_width = (estimate.high - estimate.low) / 2;
  return half_width > 0 ? half_width / estimate.value : 0;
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

Summary statistics_summarize(const double *samples, int64_t count, double *scratch) {
  memcpy(scratch, samples, (size_t)count * sizeof *samples);
  qsort(scratch, (size_t)count, sizeof *scratch, compare);
  Sorted sorted = {scratch, count, tick_of(scratch, count)};
  Estimate sampled = estimate_median(samples, sorted), median = widen_to_tick(sampled, sorted.tick);
  double mean = mean_of(sorted);
  return (Summary){.median = median,
                   .ci = relative_reach(median),
                   .sampling_ci = relative_reach(sampled),
                   .mean = mean,
                   .stdev = stdev_of(sorted, mean),
                   .min = scratch[0],
                   .q1 = quantile(sorted, 0.25),
                   .q3 = quantile(sorted, 0.75),
                   .max = scratch[count - 1]};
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

Verdict statistics_gpu_verdict(Estimate speedup, double threshold, double seconds) {
  static const double placement_seconds = 0.25e-6;
  Verdict verdict = statistics_verdict(speedup, threshold);
  if (verdict == VERDICT_SAME) return verdict;
  return statistics_verdict(speedup, placement_seconds / seconds) == verdict ? verdict
                                                                             : VERDICT_UNSURE;
}
