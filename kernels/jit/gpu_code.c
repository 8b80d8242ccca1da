#include "kernels/jit/gpu_code.h"

#define PARTS_OF(code)                                                                             \
  { &(code)->cubin, &(code)->ptx, &(code)->log, &(code)->name, &(code)->symbols }

enum { PART_COUNT = sizeof(GpuCode) / sizeof(Text) };

/* An image is the parts, and then their lengths. */
Error *gpu_code_pack(const GpuCode *code, Text *image) {
  const Text *parts[PART_COUNT] = PARTS_OF(code);
  for (int i = 0; i < PART_COUNT; i++) text_join(image, parts[i]);
  for (int i = 0; i < PART_COUNT; i++) text_append(image, &parts[i]->length, sizeof(size_t));
  return text_status(image);
}

Error *gpu_code_unpack(const Text *image, GpuCode *code) {
  Text *parts[PART_COUNT] = PARTS_OF(code);
  size_t lengths[PART_COUNT];
  memcpy(lengths, image->data + image->length - sizeof lengths, sizeof lengths);
  const char *part = image->data;
  for (int i = 0; i < PART_COUNT; part += lengths[i++]) {
    text_append(parts[i], part, lengths[i]);
    TRY(text_status(parts[i]));
  }
  return NULL;
}

void gpu_code_free(GpuCode *code) {
  Text *parts[PART_COUNT] = PARTS_OF(code);
  for (int i = 0; i < PART_COUNT; i++) text_free(parts[i]);
}
