#include "kernels/timing/statistics.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The minimum number of samples for an interval based on ranks. With fewer, even the range from the
 * shortest to the longest contains the true median less than 95% of the time. */
enum { MIN_FOR_RANKS = 6 };

/* To detect drift, the samples are cut into this many consecutive windows, which are compared. */
enum { WINDOWS = 8, MIN_FOR_NARROWING = 500, MAX_NARROWING = 5 };
static const double NORMAL_95 = 1.96, STUDENT_95_FOR_WINDOWS = 2.365;

/* A GPU's timer ticks every 32 to 1024 ns, by model. The upper limit here allows for rounding. */
static const double MIN_TICK = 32e-9, MAX_TICK = 1100e-9;

static const double BIAS_SECONDS = 0.5e-6;

typedef struct Sorted {
  const double *values;
  int64_t count;
  double tick;
} Sorted;

static int compare(const void *left, const void *right) {
  double a = *(const double *)left, b = *(const double *)right;
  return (a > b) - (a < b);
}

/* Estimates the timer's tick as the smallest gap between samples. Samples that are all equal, or
 * all far apart, do not reveal the tick, and then the finest tick is assumed. */
static double tick_of(const double *sorted, int64_t count) {
  double tick = INFINITY;
  for (int64_t i = 1; i < count; i++)
    if (sorted[i] > sorted[i - 1]) tick = fmin(tick, sorted[i] - sorted[i - 1]);
  return tick <= MAX_TICK ? tick : MIN_TICK;
}

/* The sample of a given rank, with equal samples spread evenly over their tick. A timer that counts
 * in ticks gives many equal samples, which would make the median jump by a whole tick from one
 * measurement to the next. */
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

/* The standard error of the fraction of samples below `level`, with each window as one
 * observation. */
static double error_between_windows(const double *samples, int64_t count, double level) {
  double whole = share_below(samples, count, level), squares = 0;
  for (int i = 0; i < WINDOWS; i++) {
    int64_t first = count * i / WINDOWS, beyond = count * (i + 1) / WINDOWS;
    squares += pow(share_below(samples + first, beyond - first, level) - whole, 2);
  }
  return sqrt(squares / (WINDOWS * (WINDOWS - 1)));
}

/* Half the width of the median's interval, in ranks. For independent samples of any distribution,
 * the number below the true median is binomial, with a standard deviation of sqrt(count) / 2. If
 * the samples drift or come in bursts they are not independent. Then the windows disagree, and
 * their standard error gives a wider interval.
 *
 * Samples can also be more regular than independent ones: a GPU's often alternate between two
 * clusters. Once the windows are long, their standard error may narrow the interval for that. */
static double half_width_in_ranks(const double *samples, Sorted sorted) {
  double count = (double)sorted.count, independent = NORMAL_95 * sqrt(count) / 2;
  if (sorted.count < WINDOWS) return independent;
  double error = error_between_windows(samples, sorted.count, sorted.values[sorted.count / 2]);
  if (sorted.count >= MIN_FOR_NARROWING) independent /= MAX_NARROWING;
  return fmax(independent, STUDENT_95_FOR_WINDOWS * error * count);
}

/* The interval for too few samples: 1.5 times their range to each side. That is about Student's
 * interval for three samples, and wider than needed for four or five. */
static Estimate guess_interval(Sorted sorted, double median) {
  double range = sorted.values[sorted.count - 1] - sorted.values[0];
  double half_width = sorted.count > 1 ? 1.5 * range : INFINITY;
  return (Estimate){median, fmax(median - half_width, 0), median + half_width};
}

static Estimate estimate_median(const double *samples, Sorted sorted) {
  int64_t last = sorted.count - 1;
  double median = quantile(sorted, 0.5);
  if (sorted.count < MIN_FOR_RANKS) return guess_interval(sorted, median);
  int64_t outside = (int64_t)fmax((double)last / 2 - half_width_in_ranks(samples, sorted), 0);
  return (Estimate){median, value_at(sorted, outside), value_at(sorted, last - outside)};
}

/* Widens the interval to at least half a tick on each side. Runs may start in step with the timer's
 * ticks, and then no number of samples can resolve a time more finely. */
static Estimate widen_to_tick(Estimate median, double tick) {
  return (Estimate){median.value, fmax(fmin(median.low, median.value - tick / 2), 0),
                    fmax(median.high, median.value + tick / 2)};
}

static double relative_half_width(Estimate estimate) {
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

Summary statistics_summarize(const double *samples, int64_t count, double *sorted_copy) {
  memcpy(sorted_copy, samples, (size_t)count * sizeof *samples);
  qsort(sorted_copy, (size_t)count, sizeof *sorted_copy, compare);
  Sorted sorted = {sorted_copy, count, tick_of(sorted_copy, count)};
  Estimate sampled = estimate_median(samples, sorted), median = widen_to_tick(sampled, sorted.tick);
  double mean = mean_of(sorted);
  return (Summary){.median = median,
                   .ci = relative_half_width(median),
                   .sampling_ci = relative_half_width(sampled),
                   .mean = mean,
                   .stdev = stdev_of(sorted, mean),
                   .min = sorted_copy[0],
                   .q1 = quantile(sorted, 0.25),
                   .q3 = quantile(sorted, 0.75),
                   .max = sorted_copy[count - 1]};
}

/* The logarithm of a ratio is a difference, so the two independent errors add in quadrature. The
 * two ends of the interval are computed separately, because the distribution of times is skewed. */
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

bool statistics_is_within_bias(Estimate speedup, double seconds) {
  return statistics_verdict(speedup, BIAS_SECONDS / seconds) == VERDICT_SAME;
}

Verdict statistics_gpu_verdict(Estimate speedup, double threshold, double seconds) {
  Verdict verdict = statistics_verdict(speedup, threshold);
  if (verdict == VERDICT_SAME) return verdict;
  return statistics_verdict(speedup, BIAS_SECONDS / seconds) == verdict ? verdict : VERDICT_UNSURE;
}
