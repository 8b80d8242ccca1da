#include "kernels/backend/tensor.h"

#include <inttypes.h>

enum { ALIGNMENT = 16, MAX_BOX = 256 };
#define MAX_EXTENT (INT64_C(1) << 32)
#define STRIDE_BYTES_LIMIT (INT64_C(1) << 40)

/* 0 for no size, and 1 to 3 for `smallest` and its next two doublings. */
static int size_number(int64_t bytes, int64_t smallest) {
  for (int number = 1; number <= 3; number++)
    if (bytes == smallest << (number - 1)) return number;
  return bytes == 0 ? 0 : -1;
}

int tensor_swizzle_number(const Tensor *tensor) { return size_number(tensor->swizzle, 32); }
int tensor_promotion_number(const Tensor *tensor) { return size_number(tensor->l2_promotion, 64); }

static Error *check_extents(const Tensor *tensor) {
  for (int i = 0; i < tensor->rank; i++) {
    if (tensor->shape[i] < 1 || tensor->shape[i] > MAX_EXTENT)
      return error_new("shape[%d] must be from 1 to 2^32, got %" PRId64, i + 1, tensor->shape[i]);
    if (tensor->box[i] < 1 || tensor->box[i] > MAX_BOX)
      return error_new("box[%d] must be from 1 to %d, got %" PRId64, i + 1, MAX_BOX,
                       tensor->box[i]);
  }
  return NULL;
}

static Error *check_box_row(const Tensor *tensor) {
  int last = tensor->rank - 1;
  int64_t bytes = tensor->box[last] * type_size(tensor->type);
  if (bytes % ALIGNMENT != 0)
    return error_new("box[%d], the innermost dimension, must span a multiple of %d bytes, got "
                     "%" PRId64 " items of %s",
                     last + 1, ALIGNMENT, tensor->box[last], type_name(tensor->type).text);
  if (tensor->swizzle && bytes > tensor->swizzle)
    return error_new("box[%d], the innermost dimension, must span at most the swizzle's %" PRId64
                     " bytes, got %" PRId64 " bytes",
                     last + 1, tensor->swizzle, bytes);
  return NULL;
}

/* Goes outwards, so a dense stride is computed from a product that has been checked. */
static Error *check_strides(Tensor *tensor) {
  int size = type_size(tensor->type), last = tensor->rank - 1;
  int64_t *strides = tensor->strides;
  if (!tensor->has_strides) strides[last] = 1;
  if (strides[last] != 1)
    return error_new("strides[%d], the innermost, must be 1, got %" PRId64, last + 1,
                     strides[last]);
  for (int i = last - 1; i >= 0; i--) {
    bool overflows = !tensor->has_strides &&
                     __builtin_mul_overflow(strides[i + 1], tensor->shape[i + 1], &strides[i]);
    if (overflows || strides[i] < 0 || strides[i] >= STRIDE_BYTES_LIMIT / size)
      return error_new("the stride of dimension %d must be from 0 to under 2^40 bytes", i + 1);
    if (strides[i] * size % ALIGNMENT != 0)
      return error_new("the stride of dimension %d must be a multiple of %d bytes, got %" PRId64
                       " items of %s%s",
                       i + 1, ALIGNMENT, strides[i], type_name(tensor->type).text,
                       tensor->has_strides ? "" : "; pad the rows, and give strides");
  }
  return NULL;
}

/* The driver cannot check this, and a copy past the buffer would fault or spoil other memory. */
static Error *check_span(const Tensor *tensor, int64_t *length) {
  Wide span = 1;
  for (int i = 0; i < tensor->rank; i++)
    span += (Wide)(tensor->shape[i] - 1) * (Wide)tensor->strides[i];
  if (span > (Wide)*length)
    return error_new("the tensor spans %.0f items, and the buffer has %" PRId64, (double)span,
                     *length);
  *length = (int64_t)span;
  return NULL;
}

Error *tensor_check(Tensor *tensor, int64_t *length) {
  if (tensor->type.tuple || scalar_is_wide(tensor->type.fields[0]))
    return error_new("the buffer's items must be scalars of up to 64 bits, got %s; use :view()",
                     type_name(tensor->type).text);
  if ((uintptr_t)tensor->address % ALIGNMENT != 0)
    return error_new("the buffer must be aligned to %d bytes, got one at %p", ALIGNMENT,
                     tensor->address);
  if (tensor_swizzle_number(tensor) < 0)
    return error_new("swizzle must be 0, 32, 64 or 128 bytes, got %" PRId64, tensor->swizzle);
  if (tensor_promotion_number(tensor) < 0)
    return error_new("l2_promotion must be 0, 64, 128 or 256 bytes, got %" PRId64,
                     tensor->l2_promotion);
  TRY(check_extents(tensor));
  TRY(check_box_row(tensor));
  TRY(check_strides(tensor));
  return check_span(tensor, length);
}

Error *tensor_encode(Device *device, const Tensor *tensor, void *descriptor) {
  const DeviceInfo *info = &device->info;
  if (info->architecture < HOPPER)
    return error_of_kind(ERROR_UNSUPPORTED, "tensor maps need sm_%d or later, and %s is sm_%d",
                         HOPPER, info->name, info->architecture);
  int64_t bytes = type_size(tensor->type);
  for (int i = 0; i < tensor->rank; i++) bytes *= tensor->box[i];
  if (bytes > info->shared_per_block)
    return error_new("the box must fit in a block's %d bytes of shared memory, got %" PRId64
                     " bytes",
                     info->shared_per_block, bytes);
  return device->backend->encode_tensor(device, tensor, descriptor);
}
