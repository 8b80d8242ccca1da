/* Theoretical occupancy, against figures worked out from the GPUs' published limits. */
#include "kernels/backend/occupancy.h"
#include "tests/unit/helpers.h"

static const DeviceInfo hopper = {.architecture = 90,
                                  .sm_count = 132,
                                  .threads_per_sm = 2048,
                                  .shared_per_block = 227 << 10,
                                  .shared_per_sm = 228 << 10};

static void assert_occupancy(BlockResources block, int blocks, int percent, const char *limit) {
  Occupancy occupancy;
  assert_works(occupancy_of(&hopper, block, &occupancy));
  assert_int_equal(occupancy.blocks, blocks);
  assert_int_equal((int)(100 * occupancy.share), percent);
  assert_string_equal(occupancy_limit_name(occupancy.limit), limit);
}

static void names_each_limit(void **state) {
  (void)state;
  need_toolkit();
  assert_occupancy((BlockResources){32, 256, 0}, 8, 100, "warps");
  assert_occupancy((BlockResources){16, 768, 0}, 2, 75, "warps");
  assert_occupancy((BlockResources){16, 1, 0}, 32, 50, "blocks");
  assert_occupancy((BlockResources){33, 256, 0}, 6, 75, "registers");
  assert_occupancy((BlockResources){255, 512, 0}, 0, 0, "registers");
  /* The driver reserves 1 KiB for each block. */
  assert_occupancy((BlockResources){32, 256, 113 << 10}, 2, 25, "shared memory");
  assert_occupancy((BlockResources){32, 256, (113 << 10) + 1}, 1, 12, "shared memory");
  assert_occupancy((BlockResources){32, 256, 228 << 10}, 0, 0, "shared memory");
}

static void refuses_an_unknown_gpu(void **state) {
  (void)state;
  need_toolkit();
  DeviceInfo future = hopper;
  future.architecture = 990;
  assert_fails(occupancy_of(&future, (BlockResources){32, 256, 0}, &(Occupancy){0}), "on sm_990");
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(names_each_limit),
                                     cmocka_unit_test(refuses_an_unknown_gpu)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
