/* The statistics, on seeded synthetic samples whose true median is known. */
#include "kernels/timing/statistics.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

enum { REPEATS = 1000, MAX_SAMPLES = 4000 };

#define assert_near(got, want, slack) assert_true(fabs((got) - (want)) <= (slack))

static uint64_t random_state;

static int restart_random(void **state) {
  (void)state;
  random_state = 1;
  return 0;
}

/* Strictly between 0 and 1. */
static double uniform(void) {
  random_state = random_state * 6364136223846793005U + 1442695040888963407U;
  return ((double)(random_state >> 12) + 0.5) / 0x1p52;
}

static double normal(void) {
  double radius = sqrt(-2 * log(uniform()));
  return radius * cos(2 * M_PI * uniform());
}

/* Each of these has the median 100. */
typedef double Distribution(void);

static double symmetric(void) { return 100 + normal(); }
static double skewed(void) { return 99 + exp(normal()); }
static double with_outliers(void) {
  return uniform() < 0.25 ? 1000 : 100 + 3 * (uniform() - 2. / 3);
}
static double quantised(void) { return round(100 + normal()); }

/* A time of 5.4 ticks that starts at a random phase of the timer. */
static double coarse(void) { return floor(5.4 + uniform()); }

/* A time of 5.4 ticks that starts in step with the timer. */
static double in_step(void) { return uniform() < 0.02 ? 6 : 5; }

static double bimodal(void) { return (uniform() < 0.5 ? 90 : 110) + normal(); }
static double mostly_fast(void) { return uniform() < 0.6 ? 95 + 6 * uniform() : 130 + normal(); }

/* Each sample keeps 90% of the last one's deviation, as with a clock that wanders. */
static double wandering(void) {
  static double deviation;
  deviation = 0.9 * deviation + sqrt(1 - 0.9 * 0.9) * normal();
  return 100 + deviation;
}

/* Takes and gives microseconds. */
static Summary summarize(const double *microseconds, int count) {
  static double samples[MAX_SAMPLES], scratch[MAX_SAMPLES];
  for (int i = 0; i < count; i++) samples[i] = 1e-6 * microseconds[i];
  Summary summary = statistics_summarize(samples, count, scratch);
  double *times[] = {&summary.median.value, &summary.median.low, &summary.median.high,
                     &summary.mean,         &summary.stdev,      &summary.min,
                     &summary.q1,           &summary.q3,         &summary.max};
  for (size_t i = 0; i < sizeof times / sizeof *times; i++)
    *times[i] = round(*times[i] * 1e15) / 1e9;
  return summary;
}

static Summary draw(Distribution *distribution, int count, double scale) {
  static double samples[MAX_SAMPLES];
  for (int i = 0; i < count; i++) samples[i] = scale * distribution();
  return summarize(samples, count);
}

static int count_holding(Distribution *distribution, int count) {
  int holding = 0;
  for (int i = 0; i < REPEATS; i++) {
    Estimate median = draw(distribution, count, 1).median;
    holding += median.low <= 100 && 100 <= median.high;
  }
  return holding;
}

static Estimate draw_speedup(Distribution *distribution, int count, double scale) {
  Estimate baseline = draw(distribution, count, 1).median;
  return statistics_speedup(baseline, draw(distribution, count, scale).median);
}

static int count_verdicts(Distribution *distribution, int count, double scale, Verdict verdict) {
  int found = 0;
  for (int i = 0; i < REPEATS; i++)
    found += statistics_verdict(draw_speedup(distribution, count, scale), 0.01) == verdict;
  return found;
}

static void summarizes_known_samples(void **state) {
  (void)state;
  Summary odd = summarize((double[]){9, 1, 4, 2, 4}, 5);
  assert_true(odd.min == 1 && odd.max == 9 && odd.mean == 4);
  assert_near(odd.stdev, sqrt(9.5), 1e-6);
  assert_true(summarize((double[]){30, 10, 20}, 3).median.value == 20);
  assert_true(summarize((double[]){40, 10, 30, 20}, 4).median.value == 25);
  Summary five = summarize((double[]){50, 10, 30, 20, 40}, 5);
  assert_true(five.q1 == 20 && five.q3 == 40);
}

/* 1 to `count`, with low and high values in turn so that nothing looks like drift. */
static Summary summarize_alternating(int count) {
  double samples[100];
  for (int i = 0; i < count; i++) samples[i] = i % 2 ? count - (i >> 1) : 1 + (i >> 1);
  return summarize(samples, count);
}

static void takes_the_binomial_ranks(void **state) {
  (void)state;
  Estimate of_20 = summarize_alternating(20).median;
  Summary of_100 = summarize_alternating(100);
  assert_true(of_20.low == 6 && of_20.high == 15);
  assert_true(of_100.median.low == 40 && of_100.median.high == 61);
  assert_near(of_100.ci, 10.5 / 50.5, 1e-12);
}

static void one_sample_says_nothing_of_its_spread(void **state) {
  (void)state;
  Summary one = summarize((double[]){7}, 1);
  assert_true(one.median.value == 7 && one.stdev == 0 && isinf(one.ci));
  assert_int_equal(statistics_verdict(statistics_speedup(one.median, (Estimate){1, 1, 1}), 0.01),
                   VERDICT_UNSURE);
}

static void interval_holds_the_median_whatever_the_shape(void **state) {
  (void)state;
  Distribution *const shapes[] = {symmetric, skewed,  with_outliers,
                                  quantised, bimodal, mostly_fast};
  for (int shape = 0; shape < 6; shape++) {
    assert_in_range(count_holding(shapes[shape], 20), 930, REPEATS);
    assert_in_range(count_holding(shapes[shape], 200), 930, REPEATS);
  }
  assert_in_range(count_holding(symmetric, 200), 930, 990);
  for (int count = 3; count <= 8; count++)
    assert_in_range(count_holding(symmetric, count), 930, REPEATS);
}

static void coarse_timer_gives_a_median_between_its_ticks(void **state) {
  (void)state;
  Summary few = draw(coarse, 40, 1), many = draw(coarse, MAX_SAMPLES, 1);
  assert_near(many.median.value, 5.4, 0.1);
  assert_true(many.sampling_ci < 0.005 && few.sampling_ci > 4 * many.sampling_ci);
}

static void interval_is_never_narrower_than_a_tick(void **state) {
  (void)state;
  Summary summary = draw(in_step, MAX_SAMPLES, 1);
  assert_true(summary.median.low <= 5.4 && 5.4 <= summary.median.high);
  assert_true(summary.sampling_ci < 0.005);
}

static void interval_allows_for_wandering(void **state) {
  (void)state;
  assert_in_range(count_holding(wandering, 200), 900, REPEATS);
  assert_in_range(count_holding(wandering, 1000), 930, REPEATS);
}

/* Two equal clusters in turn. The samples near the median are rare, so ranks alone span the gap. */
static double alternating(void) {
  static int turn;
  return (++turn % 2 ? 98 : 102) + normal();
}

static void regular_samples_get_a_narrower_interval_that_still_holds(void **state) {
  (void)state;
  double regular = 0, independent = 0;
  for (int i = 0; i < 100; i++) {
    regular += draw(alternating, 600, 1).sampling_ci;
    independent += draw(alternating, 498, 1).sampling_ci;
  }
  assert_true(regular < 0.6 * independent);
  assert_in_range(count_holding(alternating, 600), 930, REPEATS);
  assert_in_range(count_holding(skewed, 600), 930, REPEATS);
}

static void steady_drift_is_not_averaged_away(void **state) {
  (void)state;
  static double samples[MAX_SAMPLES];
  for (int i = 0; i < MAX_SAMPLES; i++) samples[i] = 95 + 10.0 * i / MAX_SAMPLES + normal() / 10;
  Estimate median = summarize(samples, MAX_SAMPLES).median;
  assert_true(median.low < 96 && median.high > 104);
}

static void outlier_is_not_taken_for_a_tick(void **state) {
  (void)state;
  Summary summary = summarize((double[]){10, 10, 10, 10, 10, 10, 10, 10, 10, 900}, 10);
  assert_true(summary.median.value > 9.99 && summary.median.value < 10.01);
  assert_near(summary.ci, 0.016 / 10, 1e-4);
}

static void times_of_zero_give_no_verdict(void **state) {
  (void)state;
  Summary zero = summarize((double[]){0, 0, 0, 0, 0, 0}, 6);
  assert_true(zero.median.value == 0 && zero.sampling_ci == 0);
  assert_int_equal(statistics_verdict(statistics_speedup(zero.median, zero.median), 0.01),
                   VERDICT_UNSURE);
}

static void a_gpu_verdict_needs_half_a_microsecond(void **state) {
  (void)state;
  Estimate faster = {1.03, 1.02, 1.04}, slower = {0.97, 0.96, 0.98};
  assert_int_equal(statistics_gpu_verdict(faster, 0.01, 20e-6), VERDICT_UNSURE);
  assert_int_equal(statistics_gpu_verdict(slower, 0.01, 20e-6), VERDICT_UNSURE);
  assert_int_equal(statistics_gpu_verdict(faster, 0.01, 30e-6), VERDICT_FAST);
  assert_int_equal(statistics_gpu_verdict(slower, 0.01, 30e-6), VERDICT_SLOW);
  assert_int_equal(statistics_gpu_verdict((Estimate){1.1, 1.09, 1.11}, 0.01, 6e-6), VERDICT_FAST);
  assert_int_equal(statistics_gpu_verdict((Estimate){1, 0.995, 1.005}, 0.01, 6e-6), VERDICT_SAME);
  assert_int_equal(statistics_gpu_verdict((Estimate){1.01, 1.005, 1.015}, 0.01, 1), VERDICT_UNSURE);
}

static void verdict_needs_the_whole_interval(void **state) {
  (void)state;
  assert_int_equal(statistics_verdict((Estimate){1.03, 1.02, 1.04}, 0.01), VERDICT_FAST);
  assert_int_equal(statistics_verdict((Estimate){0.97, 0.96, 0.98}, 0.01), VERDICT_SLOW);
  assert_int_equal(statistics_verdict((Estimate){1.0, 0.995, 1.005}, 0.01), VERDICT_SAME);
  assert_int_equal(statistics_verdict((Estimate){1.02, 1.005, 1.035}, 0.01), VERDICT_UNSURE);
  assert_int_equal(statistics_verdict((Estimate){1.0, 0.9, 1.1}, 0.01), VERDICT_UNSURE);
  assert_int_equal(statistics_verdict((Estimate){1.03, 1.02, 1.04}, 0.05), VERDICT_SAME);
}

static void speedup_interval_holds_the_true_ratio(void **state) {
  (void)state;
  int holding = 0;
  for (int i = 0; i < REPEATS; i++) {
    Estimate speedup = draw_speedup(skewed, 50, 0.5);
    holding += speedup.low <= 2 && 2 <= speedup.high;
  }
  assert_in_range(holding, 930, 995);
}

static void equal_work_is_not_called_different(void **state) {
  (void)state;
  Distribution *const shapes[] = {symmetric, skewed,  with_outliers, quantised,
                                  coarse,    bimodal, mostly_fast,   wandering};
  for (int shape = 0; shape < 8; shape++) {
    int fast = count_verdicts(shapes[shape], 100, 1, VERDICT_FAST);
    assert_in_range(fast + count_verdicts(shapes[shape], 100, 1, VERDICT_SLOW), 0, REPEATS / 50);
  }
  assert_in_range(count_verdicts(symmetric, 100, 1, VERDICT_SAME), 950, REPEATS);
}

static void three_percent_is_seen(void **state) {
  (void)state;
  assert_in_range(count_verdicts(skewed, 40, 1.03, VERDICT_SLOW), 950, REPEATS);
  assert_in_range(count_verdicts(quantised, 40, 0.97, VERDICT_FAST), 950, REPEATS);
}

#define SEEDED(test) cmocka_unit_test_setup(test, restart_random)

int main(void) {
  const struct CMUnitTest tests[] = {
      SEEDED(summarizes_known_samples),
      SEEDED(takes_the_binomial_ranks),
      SEEDED(one_sample_says_nothing_of_its_spread),
      SEEDED(interval_holds_the_median_whatever_the_shape),
      SEEDED(coarse_timer_gives_a_median_between_its_ticks),
      SEEDED(interval_is_never_narrower_than_a_tick),
      SEEDED(interval_allows_for_wandering),
      SEEDED(regular_samples_get_a_narrower_interval_that_still_holds),
      SEEDED(steady_drift_is_not_averaged_away),
      SEEDED(outlier_is_not_taken_for_a_tick),
      SEEDED(times_of_zero_give_no_verdict),
      SEEDED(verdict_needs_the_whole_interval),
      SEEDED(a_gpu_verdict_needs_half_a_microsecond),
      SEEDED(speedup_interval_holds_the_true_ratio),
      SEEDED(equal_work_is_not_called_different),
      SEEDED(three_percent_is_seen),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
