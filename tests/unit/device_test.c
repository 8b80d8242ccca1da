/* A device's hook for reclaiming memory, and its transfers that the timer does not see. */
#include "kernels/backend/device.h"
#include "tests/unit/helpers.h"

enum { MEGABYTE = 1 << 20 };

static Device *device;

static bool release_block(void *context) {
  void **block = context;
  if (!*block) return false;
  device_release(device, MEMORY_DEVICE, *block);
  *block = NULL;
  return true;
}

static void cached_memory_is_reclaimed_only_when_memory_runs_out(void **state) {
  (void)state;
  void *cached = NULL, *blocks[3];
  device->info.memory = 5 * MEGABYTE / 2;
  device->reclaim = release_block;
  device->reclaim_context = &cached;
  assert_works(device_allocate(device, MEMORY_DEVICE, MEGABYTE, &cached));
  assert_works(device_allocate(device, MEMORY_DEVICE, MEGABYTE, &blocks[0]));
  assert_non_null(cached);
  assert_works(device_allocate(device, MEMORY_DEVICE, MEGABYTE, &blocks[1]));
  assert_null(cached);
  assert_fails(device_allocate(device, MEMORY_DEVICE, MEGABYTE, &blocks[2]), "out of memory");
  for (int i = 0; i < COUNT_OF(blocks); i++) device_release(device, MEMORY_DEVICE, blocks[i]);
}

static void unobserved_transfers_open_the_gate_and_count_nothing(void **state) {
  (void)state;
  static char here[MEGABYTE] = "sent", there[MEGABYTE];
  char back[8] = "";
  uint32_t gate = 0;
  device->gate = &gate;
  assert_works(device_upload_unobserved(device, there, here, sizeof back));
  assert_int_equal(gate, 0); /* A short upload does not wait. */
  assert_works(device_download_unobserved(device, back, there, sizeof back));
  assert_int_equal(gate, 1);
  assert_string_equal(back, "sent");
  gate = 0;
  device->gate = &gate;
  assert_works(device_upload_unobserved(device, there, here, sizeof here));
  assert_int_equal(gate, 1);
  assert_memory_equal(&device->activity, &(Activity){0}, sizeof(Activity));
}

static int open_device(void **state) {
  (void)state;
  assert_works(device_open_host(&device));
  return 0;
}

static int close_device(void **state) {
  (void)state;
  device_close(device);
  return 0;
}

#define DEVICE_TEST(name) cmocka_unit_test_setup_teardown(name, open_device, close_device)

int main(void) {
  const struct CMUnitTest tests[] = {
      DEVICE_TEST(cached_memory_is_reclaimed_only_when_memory_runs_out),
      DEVICE_TEST(unobserved_transfers_open_the_gate_and_count_nothing),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
