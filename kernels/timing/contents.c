#include "kernels/timing/contents.h"

#include "kernels/support/digest.h"
#include "kernels/support/integers.h"

#include <string.h>

enum { THREADS = 256, LOADS = 8, BLOCK_BYTES = THREADS * LOADS * 8, BLOCKS_PER_SM = 8 };

/* The arguments of either kernel. */
typedef struct Task {
  Span span;
  const uint64_t *blank;
  int mark_step;
  Contents *summary;
} Task;

/* Repeats the lane at `bytes` to fill a word. */
static uint64_t repeated(const void *bytes, int lane_bytes) {
  uint64_t word = 0;
  for (int at = 0; at < 8; at += lane_bytes) memcpy((char *)&word + at, bytes, (size_t)lane_bytes);
  return word;
}

static void describe(Task task, Program *program) {
  program_begin(program, TARGET_DEVICE, "timing", "contents");
  program_constant(program, "CHECK_BOUNDS", false);
  program_constant(program, "REPORT_FAULTS", false);
  program_constant(program, "THREADS", THREADS);
  program_constant(program, "LOADS", LOADS);
  program_pointer(program, "u8 *", "address", task.span.address);
  program_integer(program, "bytes", task.span.bytes);
  program_integer(program, "lane_bytes", task.span.lane_bytes);
  program_integer(program, "has_blank", task.blank != NULL);
  program_integer(program, "blank", task.blank ? (int64_t)*task.blank : 0);
  program_integer(program, "mark_step", task.mark_step);
  program_pointer(program, "void *", "summary", task.summary);
}

static Error *launch(const ContentKernels *kernels, void *kernel, Task task) {
  Device *device = kernels->engine->device;
  int64_t blocks =
      min_of(task.span.bytes / BLOCK_BYTES + 1, (int64_t)device->info.sm_count * BLOCKS_PER_SM);
  Program program;
  Arguments arguments;
  describe(task, &program);
  TRY(program_arguments(&program, &arguments));
  return device->backend->launch(device, kernel, (Launch){blocks, THREADS, 0, LAUNCH_PLAIN},
                                 arguments.words);
}

Error *contents_prepare(ContentKernels *kernels) {
  Device *device = kernels->engine->device;
  if (!kernels->summaries)
    TRY(device_allocate(device, MEMORY_DEVICE, MAX_QUEUED_SUMMARIES * (int64_t)sizeof(Contents),
                        (void **)&kernels->summaries));
  if (kernels->poison || !device->info.is_gpu) return NULL;
  Program program;
  Module *module = NULL;
  describe((Task){0}, &program);
  TRY(cache_find(&kernels->cache, device, &program, &module));
  TRY(module_kernel(module, device, "summarize", &kernels->summarize));
  return module_kernel(module, device, "poison", &kernels->poison);
}

void contents_close(ContentKernels *kernels) {
  Device *device = kernels->engine ? kernels->engine->device : NULL;
  if (!device) return;
  cache_clear(&kernels->cache, device);
  device_release(device, MEMORY_DEVICE, kernels->summaries);
  *kernels = (ContentKernels){0};
}

/* The high bit of each lane of `word` that is 0. */
static uint64_t zero_lanes(uint64_t word, uint64_t high_bits) {
  return ~(((word & ~high_bits) + ~high_bits) | word) & high_bits;
}

static Contents summarize_on_host(Span span, const uint64_t *blank) {
  uint64_t high_bit = 1ULL << (8 * span.lane_bytes - 1), word = 0;
  uint64_t high_bits = repeated(&high_bit, span.lane_bytes);
  Contents summary = {.blank = blank ? *blank : repeated(span.address, span.lane_bytes)};
  Digest digest = digest_extend((Digest){0}, span.address, (size_t)span.bytes);
  memcpy(&summary.digest, &digest, sizeof summary.digest);
  int64_t at = 0;
  for (; at + 8 <= span.bytes; at += 8) {
    memcpy(&word, span.address + at, sizeof word);
    for (uint64_t found = zero_lanes(word ^ summary.blank, high_bits); found; found &= found - 1)
      summary.blanks++;
  }
  for (; at < span.bytes; at += span.lane_bytes)
    summary.blanks += repeated(span.address + at, span.lane_bytes) == summary.blank;
  return summary;
}

Error *contents_summarize(ContentKernels *kernels, Span span, const uint64_t *blank) {
  Device *device = kernels->engine->device;
  Contents *summary = kernels->summaries + kernels->queued;
  if (device->info.is_gpu) {
    if (kernels->queued == 0)
      TRY(device->backend->set_bytes(device, summary, 0, MAX_QUEUED_SUMMARIES * sizeof *summary));
    TRY(launch(kernels, kernels->summarize, (Task){span, blank, 0, summary}));
  } else {
    *summary = summarize_on_host(span, blank);
  }
  kernels->queued++;
  return NULL;
}

Error *contents_fetch(ContentKernels *kernels, Contents *summaries) {
  int64_t bytes = kernels->queued * (int64_t)sizeof *summaries;
  kernels->queued = 0;
  return device_download_unobserved(kernels->engine->device, summaries, kernels->summaries, bytes);
}

static void poison_on_host(Span span, uint64_t blank, int mark_step) {
  int64_t at = 0, last = span.bytes - span.lane_bytes;
  for (; at + 8 <= span.bytes; at += 8) memcpy(span.address + at, &blank, sizeof blank);
  memcpy(span.address + at, &blank, (size_t)(span.bytes - at));
  if (mark_step == 0) return;
  for (at = 0; at < last; at += (int64_t)mark_step * span.lane_bytes) span.address[at] ^= 1;
  span.address[last] ^= 1;
}

Error *contents_poison(ContentKernels *kernels, Span span, uint64_t blank, int mark_step) {
  if (kernels->engine->device->info.is_gpu)
    return launch(kernels, kernels->poison, (Task){span, &blank, mark_step, NULL});
  poison_on_host(span, blank, mark_step);
  return NULL;
}
