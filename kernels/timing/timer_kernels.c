#include "kernels/timing/timer_kernels.h"

#include "kernels/backend/stream.h"

enum { THREADS = 256, LOADS = 4, BLOCK_BYTES = THREADS * LOADS * 16 };

/* Long enough for any sane amount of queueing, and well short of a display driver's watchdog. */
enum { GATE_LIMIT_NANOSECONDS = 500 * 1000 * 1000 };

enum { CLOCK_NANOSECONDS = 8000 };

static int64_t flush_blocks(const Device *device) {
  return 2 * device->info.l2_bytes / BLOCK_BYTES + 1;
}

static void describe(const TimerKernels *kernels, Program *program) {
  program_begin(program, TARGET_DEVICE, "timing", "timer");
  program_constant(program, "CHECK_BOUNDS", false);
  program_constant(program, "REPORT_FAULTS", false);
  program_constant(program, "THREADS", THREADS);
  program_constant(program, "LOADS", LOADS);
  program_constant(program, "CLOCK_NANOSECONDS", CLOCK_NANOSECONDS);
  program_pointer(program, "uint4 *", "flush_buffer", kernels->flush_buffer);
  program_pointer(program, "volatile u32 *", "open", (void *)&kernels->gate->open);
  program_pointer(program, "volatile u32 *", "gave_up", (void *)&kernels->gate->gave_up);
  program_pointer(program, "volatile u64 *", "clock", (void *)kernels->gate->clock);
  program_integer(program, "time_limit", GATE_LIMIT_NANOSECONDS);
}

static Error *launch(const TimerKernels *kernels, void *kernel, Launch shape) {
  Device *device = kernels->engine->device;
  Program program;
  Arguments arguments;
  describe(kernels, &program);
  TRY(program_arguments(&program, &arguments));
  return device->backend->launch(device, kernel, shape, arguments.words);
}

static Error *launch_gate(const TimerKernels *kernels) {
  return launch(kernels, kernels->hold_gate, (Launch){1, 1, 0, LAUNCH_PLAIN});
}

/* A kernel's first launch may wait for the queue, so the gate's and the clock's kernels are
 * launched once here, with the gate open. */
static Error *load_kernels(TimerKernels *kernels) {
  Device *device = kernels->engine->device;
  Program program;
  Module *module = NULL;
  describe(kernels, &program);
  TRY(cache_find(&kernels->cache, device, &program, &module));
  TRY(module_kernel(module, device, "read_flush_buffer", &kernels->read_flush_buffer));
  TRY(module_kernel(module, device, "hold_gate", &kernels->hold_gate));
  TRY(module_kernel(module, device, "read_clock", &kernels->read_clock));
  TRY(module_kernel(module, device, "do_nothing", &kernels->do_nothing));
  kernels->gate->open = 1;
  TRY(launch_gate(kernels));
  TRY(timer_kernels_read_clock(kernels));
  TRY(device_wait(device));
  kernels->gate_has_run = true;
  return NULL;
}

static Error *allocate_flush_buffer(Device *device, int64_t bytes, void **flush_buffer) {
  Error *error = device_allocate(device, MEMORY_DEVICE, bytes, flush_buffer);
  if (!error || error->kind != ERROR_NO_MEMORY) return error;
  error_free(error);
  return error_of_kind(ERROR_NO_MEMORY,
                       "out of memory on %s: the timer needs %lld bytes to evict the L2 cache; "
                       "free some buffers, or use flush = \"none\"",
                       device->info.name, (long long)bytes);
}

static Error *make_flush_buffer(TimerKernels *kernels) {
  Device *device = kernels->engine->device;
  int64_t bytes = flush_blocks(device) * BLOCK_BYTES;
  void *flush_buffer = NULL;
  TRY(allocate_flush_buffer(device, bytes, &flush_buffer));
  Error *error = device_set_bytes(device, flush_buffer, 0, bytes);
  if (error)
    device_release(device, MEMORY_DEVICE, flush_buffer);
  else
    kernels->flush_buffer = flush_buffer;
  return error;
}

Error *timer_kernels_prepare(TimerKernels *kernels, Engine *engine, Flush flush) {
  kernels->engine = engine;
  if (!kernels->gate)
    TRY(device_allocate(engine->device, MEMORY_PINNED, sizeof(Gate), (void **)&kernels->gate));
  if (!kernels->gate_has_run) TRY(load_kernels(kernels));
  return kernels->flush_buffer || flush == FLUSH_NONE ? NULL : make_flush_buffer(kernels);
}

void timer_kernels_close(TimerKernels *kernels) {
  Device *device = kernels->engine ? kernels->engine->device : NULL;
  if (!device) return;
  error_free(device_wait(device));
  cache_clear(&kernels->cache, device);
  device_release(device, MEMORY_DEVICE, kernels->flush_buffer);
  device_release(device, MEMORY_PINNED, kernels->gate);
  *kernels = (TimerKernels){0};
}

Error *timer_kernels_pad_queue(TimerKernels *kernels) {
  return launch(kernels, kernels->do_nothing, (Launch){1, 1, 0, LAUNCH_PLAIN});
}

/* Only a user's code pins data. Work that is queued after unpinning waits for every running kernel,
 * and so would wait for ever beside a persistent one. */
static void unpin_l2(Device *device) {
  bool has_users_code = device->activity.foreign || device->activity.user_launches;
  if (has_users_code && !device->is_unsettled && !streams_are_busy(device))
    device->backend->unpin_l2(device);
}

Error *timer_kernels_evict_l2(TimerKernels *kernels, Flush flush) {
  if (flush != FLUSH_NONE) unpin_l2(kernels->engine->device);
  return timer_kernels_evict_unpinned(kernels, flush);
}

Error *timer_kernels_evict_unpinned(TimerKernels *kernels, Flush flush) {
  Device *device = kernels->engine->device;
  if (flush == FLUSH_NONE) return NULL;
  if (flush == FLUSH_WRITE)
    return device_set_bytes(device, kernels->flush_buffer, 0, device->info.l2_bytes);
  return launch(kernels, kernels->read_flush_buffer,
                (Launch){flush_blocks(device), THREADS, 0, LAUNCH_PLAIN});
}

Error *timer_kernels_close_gate(TimerKernels *kernels) {
  kernels->gate->open = 0;
  kernels->gate->gave_up = 0;
  kernels->engine->device->gate = &kernels->gate->open;
  return launch_gate(kernels);
}

bool timer_kernels_gate_gave_up(const TimerKernels *kernels) { return kernels->gate->gave_up != 0; }

Error *timer_kernels_read_clock(TimerKernels *kernels) {
  return launch(kernels, kernels->read_clock, (Launch){1, 1, 0, LAUNCH_PLAIN});
}

/* A reading that took much too long was interrupted, and may have ended on another SM. */
double timer_kernels_hertz(const TimerKernels *kernels) {
  double nanoseconds = (double)kernels->gate->clock[0], cycles = (double)kernels->gate->clock[1];
  bool valid = nanoseconds >= CLOCK_NANOSECONDS && nanoseconds < 2 * CLOCK_NANOSECONDS;
  return valid ? 1e9 * cycles / nanoseconds : 0;
}
