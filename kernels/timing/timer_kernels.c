#include "kernels/timing/timer_kernels.h"

#include "kernels/runtime/job.h"

enum { THREADS = 256, LOADS = 4, BLOCK_BYTES = THREADS * LOADS * 16 };

/* Long enough for any sane amount of queueing, and well short of a display driver's watchdog. */
enum { PATIENCE_NANOSECONDS = 500 * 1000 * 1000 };

enum { CLOCK_NANOSECONDS = 8000 };

static int64_t ballast_blocks(const Device *device) {
  return 2 * device->info.l2_bytes / BLOCK_BYTES + 1;
}

static void describe(const Stage *stage, Program *program) {
  job_begin(&(Job){.engine = stage->engine}, program, "timing", "timer");
  program_constant(program, "THREADS", THREADS);
  program_constant(program, "LOADS", LOADS);
  program_constant(program, "CLOCK_NANOSECONDS", CLOCK_NANOSECONDS);
  program_pointer(program, "uint4 *", "ballast", stage->ballast);
  program_pointer(program, "volatile u32 *", "open", (void *)&stage->gate->open);
  program_pointer(program, "volatile u32 *", "gave_up", (void *)&stage->gate->gave_up);
  program_pointer(program, "volatile u64 *", "clock", (void *)stage->gate->clock);
  program_integer(program, "patience", PATIENCE_NANOSECONDS);
}

static Error *launch(const Stage *stage, void *kernel, Launch shape) {
  Device *device = stage->engine->device;
  Program program;
  Arguments arguments;
  describe(stage, &program);
  TRY(program_arguments(&program, &arguments));
  return device->backend->launch(device, kernel, shape, arguments.words);
}

static Error *launch_gate(const Stage *stage) {
  return launch(stage, stage->hold_gate, (Launch){1, 1, 0, false});
}

/* A kernel's first launch may wait for the queue, so these have theirs with the gate open. */
static Error *load_kernels(Stage *stage) {
  Device *device = stage->engine->device;
  Program program;
  Module *module = NULL;
  describe(stage, &program);
  TRY(cache_find(&stage->cache, device, &program, &module));
  TRY(module_kernel(module, device, "read_ballast", &stage->read_ballast));
  TRY(module_kernel(module, device, "hold_gate", &stage->hold_gate));
  TRY(module_kernel(module, device, "read_clock", &stage->read_clock));
  stage->gate->open = 1;
  TRY(launch_gate(stage));
  TRY(stage_read_clock(stage));
  TRY(device_wait(device));
  stage->gate_has_run = true;
  return NULL;
}

static Error *allocate_ballast(Device *device, int64_t bytes, void **ballast) {
  Error *error = device_allocate(device, MEMORY_DEVICE, bytes, ballast);
  if (!error || error->kind != ERROR_NO_MEMORY) return error;
  error_free(error);
  return error_of_kind(ERROR_NO_MEMORY,
                       "out of memory on %s: the timer needs %lld bytes to evict the L2 cache; "
                       "free some buffers, or use flush = \"none\"",
                       device->info.name, (long long)bytes);
}

static Error *make_ballast(Stage *stage) {
  Device *device = stage->engine->device;
  int64_t bytes = ballast_blocks(device) * BLOCK_BYTES;
  void *ballast = NULL;
  TRY(allocate_ballast(device, bytes, &ballast));
  Error *error = device_set_bytes(device, ballast, 0, bytes);
  if (error)
    device_release(device, MEMORY_DEVICE, ballast);
  else
    stage->ballast = ballast;
  return error;
}

Error *stage_prepare(Stage *stage, Engine *engine, Flush flush) {
  stage->engine = engine;
  if (!stage->gate)
    TRY(device_allocate(engine->device, MEMORY_PINNED, sizeof(Gate), (void **)&stage->gate));
  if (!stage->gate_has_run) TRY(load_kernels(stage));
  return stage->ballast || flush == FLUSH_NONE ? NULL : make_ballast(stage);
}

void stage_close(Stage *stage) {
  Device *device = stage->engine ? stage->engine->device : NULL;
  if (!device) return;
  error_free(device_wait(device));
  cache_clear(&stage->cache, device);
  device_release(device, MEMORY_DEVICE, stage->ballast);
  device_release(device, MEMORY_PINNED, stage->gate);
  *stage = (Stage){0};
}

Error *stage_evict(Stage *stage, Flush flush) {
  Device *device = stage->engine->device;
  if (flush == FLUSH_NONE) return NULL;
  if (flush == FLUSH_WRITE)
    return device_set_bytes(device, stage->ballast, 0, device->info.l2_bytes);
  return launch(stage, stage->read_ballast, (Launch){ballast_blocks(device), THREADS, 0, false});
}

Error *stage_close_gate(Stage *stage) {
  stage->gate->open = 0;
  stage->gate->gave_up = 0;
  stage->engine->device->gate = &stage->gate->open;
  return launch_gate(stage);
}

bool stage_gate_gave_up(const Stage *stage) { return stage->gate->gave_up != 0; }

Error *stage_read_clock(Stage *stage) {
  return launch(stage, stage->read_clock, (Launch){1, 1, 0, false});
}

/* A reading that took much too long was interrupted, and may have ended on another SM. */
double stage_hertz(const Stage *stage) {
  double nanoseconds = (double)stage->gate->clock[0], cycles = (double)stage->gate->clock[1];
  bool valid = nanoseconds >= CLOCK_NANOSECONDS && nanoseconds < 2 * CLOCK_NANOSECONDS;
  return valid ? 1e9 * cycles / nanoseconds : 0;
}
