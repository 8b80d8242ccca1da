#include "kernels/jit/gpu_code.h"

#define PARTS_OF(code)                                                                             \
  { (code)->cubin, (code)->ptx, (code)->log, (code)->name, (code)->symbols }

enum { PART_COUNT = sizeof(GpuCode) / sizeof(Text) };

Error *gpu_code_pack(const GpuCode *code, Text *image) {
  const Text parts[PART_COUNT] = PARTS_OF(code);
  return text_pack(parts, PART_COUNT, image);
}

Error *gpu_code_unpack(const Text *image, GpuCode *code) {
  Text parts[PART_COUNT] = PARTS_OF(code);
  Error *error = text_unpack(image, parts, PART_COUNT);
  *code = (GpuCode){parts[0], parts[1], parts[2], parts[3], parts[4]};
  return error;
}

void gpu_code_take_cubin(GpuCode *code, Text *cubin) {
  *cubin = code->cubin;
  code->cubin = (Text){0};
  gpu_code_free(code);
}

void gpu_code_free(GpuCode *code) {
  Text parts[PART_COUNT] = PARTS_OF(code);
  for (int i = 0; i < PART_COUNT; i++) text_free(&parts[i]);
  *code = (GpuCode){0};
}
