/* The runner and the workspace, through an algorithm of two passes in place: a scan of all items,
 * and then a scan of the first half. The back end is wrapped, to count calls and to run out of
 * memory. */
#include "kernels/runtime/plan.h"
#include "kernels/runtime/runner.h"
#include "kernels/runtime/tiling.h"
#include "tests/unit/helpers.h"

enum { IN, OPERATOR, INIT, OUT };
enum { LENGTH = 100 * 256, LARGE_SCRATCH = 32 << 20 };

static Engine engine;
static const Backend *real_backend;
static Backend wrapped_backend;
static Iterator buffer;
static int64_t items[LENGTH];

static int64_t scratch_bytes;
static int allocations, launches, failing_launch;
static bool memory_is_full, is_full_until_release;

static Error *wrapped_allocate(Device *device, MemoryKind kind, int64_t bytes, void **address) {
  allocations++;
  if (memory_is_full || is_full_until_release)
    return error_of_kind(ERROR_NO_MEMORY, "out of memory");
  return real_backend->allocate(device, kind, bytes, address);
}

static void wrapped_release(Device *device, MemoryKind kind, void *address) {
  is_full_until_release = false;
  real_backend->release(device, kind, address);
}

/* A real launch asks for memory back if the driver runs out. The job's workspace must stay. */
static Error *wrapped_launch(Device *device, void *kernel, Launch launch, void *arguments) {
  assert_false(device_reclaim(device));
  if (++launches == failing_launch) return error_of_kind(ERROR_NO_MEMORY, "no memory for stacks");
  return real_backend->launch(device, kernel, launch, arguments);
}

static void plan_two_passes(Plan *plan, const Job *job) {
  Tiling tiling = {64, 2, 2};
  Program *program = plan_program(plan, job, "scan");
  DECLARE_TILING(program, "", tiling);
  program_constant(program, "STARTS_AT_ZERO", false);
  program_constant(program, "EXCLUSIVE", false);
  program_constant(program, "SHARED_BYTES", 64);
  program_constant(program, "BLOCKS_PER_SM", 1);
  program_integer(program, "prefetch_distance", 1);
  plan_scratch(plan, scratch_bytes);
  for (int64_t length = job->length; length >= job->length / 2; length /= 2) {
    int64_t tiles = tiling_count(tiling, length);
    PlanStep *step =
        plan_launch(plan, program, "scan_tiles", (Launch){tiles, tiling.threads, 64, LAUNCH_PLAIN});
    step_integer(step, "length", length);
    step_look_back(plan, step, tiles, sizeof(int64_t));
  }
}

static const Algorithm two_passes = {
    "two_passes",
    "algorithms/scan",
    .operands = {[IN] = {MAIN_INPUT},
                 [OPERATOR] = {FOLD_OPERATOR},
                 [INIT] = {FOLD_INIT},
                 [OUT] = {OUT_OPTION("out"), .length = LENGTH_SAME}},
    .aliasing = ALIAS_SAME_POSITION,
    .implementations = {[TARGET_DEVICE] = plan_two_passes},
};

static void *address(void) { return buffer.words[0].pointer; }

/* Runs the algorithm on ones, and downloads what it leaves. */
static Error *run(void) {
  for (int i = 0; i < LENGTH; i++) items[i] = 1;
  assert_works(device_upload(engine.device, address(), items, sizeof items));
  Job job = {&engine, TARGET_DEVICE, .algorithm = &two_passes, .total = buffer.type};
  job.operands[IN].items = &buffer;
  job.operands[OUT] = (OperandValue){.items = &buffer, .written = buffer.type};
  allocations = launches = 0;
  Error *error = runner_run(&job);
  assert_works(device_download(engine.device, items, address(), sizeof items));
  return error;
}

static void assert_runs_right(void) {
  assert_works(run());
  for (int64_t i = 0; i < LENGTH; i++)
    assert_int_equal(items[i], i < LENGTH / 2 ? (i + 1) * (i + 2) / 2 : i + 1);
}

static void assert_fails_with(ErrorKind kind) {
  Error *error = run();
  assert_int_equal(error ? (int)error->kind : -1, kind);
  error_free(error);
}

static void each_step_has_its_own_arguments_and_epoch(void **state) {
  (void)state;
  assert_runs_right();
  assert_runs_right();
}

static void epochs_start_again_before_a_plan_would_run_out(void **state) {
  (void)state;
  assert_runs_right();
  for (int left = 0; left <= 2; left++) {
    engine.workspace.epoch = (1 << STATUS_EPOCH_BITS) - 1 - left;
    assert_runs_right();
    assert_runs_right();
  }
}

static void a_lack_of_memory_changes_nothing_and_counts_no_traffic(void **state) {
  (void)state;
  assert_runs_right();
  engine.traffic = (Traffic){.counting = true};
  scratch_bytes = LARGE_SCRATCH;
  memory_is_full = true;
  assert_fails_with(ERROR_NO_MEMORY);
  for (int i = 0; i < LENGTH; i++) assert_int_equal(items[i], 1);
  memory_is_full = false;
  assert_runs_right();
  assert_int_equal(engine.traffic.elements, LENGTH);
  assert_int_equal(engine.traffic.bytes, 2 * sizeof items);
}

static void a_launch_that_lacks_memory_may_be_retried_only_if_it_is_the_first(void **state) {
  (void)state;
  failing_launch = 1;
  assert_fails_with(ERROR_NO_MEMORY);
  assert_int_equal(workspace_kept_bytes(&engine.workspace), 0);
  failing_launch = 2;
  assert_fails_with(ERROR_GENERAL);
  failing_launch = 0;
  assert_runs_right();
}

static void a_repeated_job_allocates_nothing(void **state) {
  (void)state;
  scratch_bytes = LARGE_SCRATCH;
  assert_runs_right();
  assert_int_not_equal(allocations, 0);
  for (int round = 0; round < 3; round++) {
    scratch_bytes = round % 2 ? LARGE_SCRATCH : 100;
    assert_runs_right();
    assert_int_equal(allocations, 0);
  }
}

static void kept_scratch_is_given_up_for_an_allocation(void **state) {
  (void)state;
  scratch_bytes = LARGE_SCRATCH;
  assert_runs_right();
  assert_true(workspace_kept_bytes(&engine.workspace) >= LARGE_SCRATCH);
  void *other = NULL;
  is_full_until_release = true;
  assert_works(device_allocate(engine.device, MEMORY_DEVICE, 1000, &other));
  assert_int_equal(workspace_kept_bytes(&engine.workspace), 0);
  device_release(engine.device, MEMORY_DEVICE, other);
  assert_runs_right();
}

static int open_engine(void **state) {
  (void)state;
  Device *device = NULL;
  void *memory = NULL;
  assert_works(device_open_cuda(0, &device));
  real_backend = device->backend;
  wrapped_backend = *real_backend;
  wrapped_backend.allocate = wrapped_allocate;
  wrapped_backend.release = wrapped_release;
  wrapped_backend.launch = wrapped_launch;
  device->backend = &wrapped_backend;
  assert_works(engine_open(&engine, device));
  assert_works(device_allocate(device, MEMORY_DEVICE, sizeof items, &memory));
  buffer = iterator_buffer(type_of(SCALAR_I64), memory, LENGTH);
  scratch_bytes = 0;
  return 0;
}

static int close_engine(void **state) {
  (void)state;
  device_release(engine.device, MEMORY_DEVICE, address());
  engine_close(&engine);
  return 0;
}

#define TEST(function) cmocka_unit_test_setup_teardown(function, open_engine, close_engine)

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(each_step_has_its_own_arguments_and_epoch),
      TEST(epochs_start_again_before_a_plan_would_run_out),
      TEST(a_lack_of_memory_changes_nothing_and_counts_no_traffic),
      TEST(a_launch_that_lacks_memory_may_be_retried_only_if_it_is_the_first),
      TEST(a_repeated_job_allocates_nothing),
      TEST(kept_scratch_is_given_up_for_an_allocation),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
