/* The shim's intrinsics and limits, through gpush's own CUDA back end. */
#include "kernels/backend/device.h"
#include "kernels/jit/request.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

/* Counts the threads for which every intrinsic gives the result in CUDA's manual. */
static const char source[] =
    "struct Arguments { unsigned *right; };\n"
    "extern \"C\" __global__ void check(Arguments arguments) {\n"
    "  unsigned lane = threadIdx.x % 32, half = lane < 16 ? 0xffff : 0xffff0000;\n"
    "  bool right = __shfl_sync(~0u, lane + 0.5, 33) == 1.5;\n"
    "  right &= __shfl_up_sync(~0u, lane, 3) == (lane < 3 ? lane : lane - 3);\n"
    "  right &= __shfl_down_sync(~0u, lane, 3) == (lane > 28 ? lane : lane + 3);\n"
    "  right &= __shfl_xor_sync(half, lane, 5) == (lane ^ 5);\n"
    "  right &= __ballot_sync(half, lane % 2) == (half & 0xaaaaaaaa);\n"
    "  right &= __any_sync(~0u, lane == 7) & !__all_sync(~0u, lane != 7);\n"
    "  right &= __match_any_sync(~0u, lane / 16) == half;\n"
    "  right &= __reduce_add_sync(~0u, lane) == 496;\n"
    "  right &= __reduce_min_sync(~0u, int(lane) - 9) == -9;\n"
    "  right &= __reduce_max_sync(~0u, lane - 9) == ~0u;\n"
    "  right &= __syncthreads_count(lane == 0) == blockDim.x / 32;\n"
    "  right &= __funnelshift_r(0x12345678, 0xab, 40) == 0xab123456;\n"
    "  atomicAdd(arguments.right, right);\n"
    "}\n";

static Device *device;
static void *module, *kernel;
static unsigned *right;

static void succeeds(Error *error) {
  if (error) fail_msg("%s", error->message);
}

static void fails(Error *error, const char *text) {
  assert_true(error && strstr(error->message, text));
  error_free(error);
}

static Error *launch(int blocks, int threads, int shared_bytes) {
  return device->backend->launch(device, kernel,
                                 (Launch){blocks, threads, shared_bytes, LAUNCH_PLAIN}, &right);
}

static int load_kernel(void **state) {
  Text image = {0};
  succeeds(device_open_cuda(0, &device));
  Build build = {
      .target = TARGET_DEVICE, .architecture = device->info.architecture, .source = source};
  succeeds(compiler_for(TARGET_DEVICE)->compile(&build, &image));
  succeeds(device->backend->load(device, image.data, &module));
  succeeds(device->backend->find_kernel(device, module, "check", &kernel));
  succeeds(device_allocate(device, MEMORY_PINNED, sizeof *right, (void **)&right));
  text_free(&image);
  return 0;
}

static void intrinsics_give_what_cuda_does(void **state) {
  *right = 0;
  succeeds(launch(100, 96, 0));
  assert_int_equal(*right, 9600);
}

static void a_launch_may_overlap(void **state) {
  *right = 0;
  succeeds(device->backend->launch(device, kernel, (Launch){3, 64, 0, LAUNCH_OVERLAPPING}, &right));
  assert_int_equal(*right, 192);
}

static void launches_past_the_limits_are_refused(void **state) {
  int shared = device->info.shared_per_block;
  succeeds(launch(1, 1024, shared));
  fails(launch(1, 1024 + 32, shared), "more than the device has");
  fails(launch(1, 1024, shared + 1), "more than the device has");
  fails(launch(0, 32, 0), "nothing");
}

static void nothing_can_be_timed(void **state) {
  void *event = NULL;
  double seconds = 0;
  succeeds(device->backend->event_create(device, &event));
  succeeds(device->backend->event_record(device, event));
  fails(device->backend->event_seconds(device, event, event, &seconds), "does not support");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(intrinsics_give_what_cuda_does),
      cmocka_unit_test(a_launch_may_overlap),
      cmocka_unit_test(launches_past_the_limits_are_refused),
      cmocka_unit_test(nothing_can_be_timed),
  };
  return cmocka_run_group_tests(tests, load_kernel, NULL);
}
