#include "kernels/user/routine.h"

#include "kernels/backend/stream.h"
#include "kernels/support/integers.h"
#include "kernels/user/kernel_build.h"
#include "kernels/user/listing.h"

/* The default stack of a thread. Before it launches a kernel that needs more, the driver waits for
 * all running kernels and then grows the stacks. */
enum { DEFAULT_STACK_BYTES = 1024 };

static Error *find_module(const Recipe *recipe, Engine *engine, Module **module) {
  Assembled assembled = {0};
  Error *error = recipe_assemble(recipe, &assembled);
  if (!error)
    error = cache_find_build(&engine->cache, engine->device, assembled_build(&assembled), module);
  assembled_free(&assembled);
  return error;
}

static Error *inspect_kernel(Routine *routine, Device *device, Module *module) {
  TRY(recipe_keep_results(&routine->recipe, &module->code));
  routine->demands = launch_demands(module);
  TRY(module_kernel(module, device, module_symbol(module, 0), &routine->kernel));
  TRY(routine->recipe.is_prebuilt
          ? contract_read(&routine->recipe, module, device, routine->kernel, &routine->signature,
                          &routine->contract)
          : signature_from_symbol(routine_name(routine), module_symbol(module, 1),
                                  &routine->signature));
  return device->backend->describe_kernel(device, routine->kernel, &routine->facts);
}

static Error *inspect_native(Routine *routine, const Module *module) {
  GpushNativeCall call = {0};
  module->entry(&call, NULL);
  return signature_from_codes(routine_name(routine), call.codes, call.code_count,
                              &routine->signature);
}

Error *routine_prepare(Routine *routine, Engine *engine) {
  if (routine->module && routine->cache_clears == engine->cache.clears) return NULL;
  Module *module = NULL;
  TRY(find_module(&routine->recipe, engine, &module));
  TRY(routine->recipe.target == TARGET_DEVICE ? inspect_kernel(routine, engine->device, module)
                                              : inspect_native(routine, module));
  routine->module = module;
  routine->cache_clears = engine->cache.clears;
  routine->was_called = false;
  return NULL;
}

/* A type's size is a multiple of its alignment, so the size's lowest bit is alignment enough. */
Error *routine_place_arguments(const Routine *routine, RoutineArguments *arguments) {
  int64_t offset = 0;
  for (int i = 0; i < routine->signature.count; i++) {
    int size = parameter_size(&routine->signature.parameters[i]);
    int64_t alignment = min_of(max_of(size & -size, 1), GPUSH_MAX_ALIGNMENT);
    offset = round_up(offset, alignment);
    if (offset + size > (int64_t)sizeof arguments->bytes)
      return error_new("the parameters of %s can have at most %d bytes", routine_name(routine),
                       GPUSH_MAX_BYTES);
    arguments->addresses[i] = arguments->bytes + offset;
    offset += size;
  }
  return NULL;
}

/* A first call may load code or grow the device's stacks. Both wait for queued work, so the timer's
 * gate must be open. */
static void begin_call(Routine *routine, Engine *engine) {
  if (!routine->was_called) device_open_gate(engine->device);
  routine->was_called = true;
  listing_transcribe(&routine->recipe, routine->module, &engine->cache, engine->device);
}

static UserKernel kernel_of(const Routine *routine) {
  return (UserKernel){routine_name(routine), text_string(&routine->recipe.text), routine->kernel,
                      routine->facts, routine->demands};
}

Error *routine_occupancy(const Routine *routine, const DeviceInfo *info, Grid grid,
                         Occupancy *occupancy) {
  UserKernel kernel = kernel_of(routine);
  if (grid.shared_bytes == 0) grid.shared_bytes = routine->contract.shared_bytes;
  TRY(launch_check_block(&kernel, info, grid));
  BlockResources block = {kernel.facts.registers,
                          grid.threads[0] * grid.threads[1] * grid.threads[2],
                          kernel.facts.shared_bytes + grid.shared_bytes};
  return occupancy_of(info, block, occupancy);
}

Error *routine_check_launch(const Routine *routine, Device *device, Grid grid) {
  UserKernel kernel = kernel_of(routine);
  return launch_check(&kernel, device, grid);
}

Error *routine_launch(Routine *routine, Engine *engine, Grid grid, Stream *side,
                      RoutineArguments *arguments) {
  Device *device = engine->device;
  TRY(contract_apply(&routine->contract, routine_name(routine), &grid,
                     arguments->addresses + routine->signature.count));
  TRY(routine_check_launch(routine, device, grid));
  if (grid.blocks[0] == 0 || grid.blocks[1] == 0 || grid.blocks[2] == 0) return NULL;
  if (!routine->was_called && routine->facts.local_bytes > DEFAULT_STACK_BYTES) {
    device_open_gate(device);
    TRY(streams_allow_load(device));
  }
  begin_call(routine, engine);
  if (side) return stream_launch(device, side, routine->kernel, grid, arguments->addresses);
  device->activity.queued++;
  device->activity.user_launches++;
  return device->backend->launch_grid(device, NULL, routine->kernel, grid, arguments->addresses);
}

Error *routine_call(Routine *routine, Engine *engine, RoutineArguments *arguments, void *result) {
  Device *device = engine->device;
  void *stream = NULL;
  begin_call(routine, engine);
  TRY(device->backend->enter(device, &stream));
  if (routine->signature.takes_stream) arguments->addresses[routine->signature.count] = &stream;
  device->activity.queued++;
  device->activity.foreign++;
  GpushNativeCall call = {.arguments = arguments->addresses, .result = result};
  const char *failure = routine->module->entry(&call, NULL);
  if (!failure) return NULL;
  /* A fault on the device explains the failure better than the function's own message. */
  Error *error = error_new("%s failed: %s", routine_name(routine), failure);
  Error *fault = device_wait(device);
  if (!fault) return error;
  error_free(error);
  return fault;
}
