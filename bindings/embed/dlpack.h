/* The structs and numbers of DLPack's ABI. They are declared here because distributions still ship
 * a dlpack.h from before version 1. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { DLPACK_MAJOR = 1, DLPACK_READ_ONLY = 1, DLPACK_COMPLEX = 5, DLPACK_FLOAT = 2 };
enum { DLPACK_CPU = 1, DLPACK_CUDA = 2, DLPACK_CUDA_PINNED = 3, DLPACK_CUDA_MANAGED = 13 };

typedef struct DLDevice {
  int32_t device_type, device_id;
} DLDevice;

typedef struct DLDataType {
  uint8_t code, bits;
  uint16_t lanes;
} DLDataType;

typedef struct DLTensor {
  void *data;
  DLDevice device;
  int32_t ndim;
  DLDataType dtype;
  int64_t *shape;
  int64_t *strides; /* In items. NULL means row-major order with no gaps. */
  uint64_t byte_offset;
} DLTensor;

typedef struct DLManagedTensorVersioned {
  uint32_t major, minor;
  void *manager_ctx;
  void (*deleter)(struct DLManagedTensorVersioned *self); /* May be NULL. */
  uint64_t flags;
  DLTensor dl_tensor;
} DLManagedTensorVersioned;

/* The form from before version 1. */
typedef struct DLManagedTensor {
  DLTensor dl_tensor;
  void *manager_ctx;
  void (*deleter)(struct DLManagedTensor *self);
} DLManagedTensor;

/* Whether the items lie in row-major order with no gaps. The stride of an axis of one item means
 * nothing, and no stride of an empty tensor does. */
static inline bool dlpack_is_contiguous(const DLTensor *tensor) {
  bool is_contiguous = true;
  uint64_t stride = 1;
  for (int axis = tensor->strides ? tensor->ndim - 1 : -1; axis >= 0; axis--) {
    is_contiguous &= tensor->shape[axis] == 1 || (uint64_t)tensor->strides[axis] == stride;
    stride *= (uint64_t)tensor->shape[axis];
  }
  return is_contiguous || stride == 0;
}
