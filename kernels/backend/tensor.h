/* What a tensor map describes: an array in global memory, and the box of it that the tensor memory
 * accelerator (TMA) moves to or from shared memory at a time. */
#pragma once

#include "kernels/backend/backend.h"
#include "kernels/expr/type.h"

enum { TENSOR_MAX_RANK = 5 };

/* The lists are in items, and have the outermost dimension first, as NumPy's do. */
struct Tensor {
  void *address;
  Type type;
  int rank;
  int64_t shape[TENSOR_MAX_RANK], box[TENSOR_MAX_RANK], strides[TENSOR_MAX_RANK];
  bool has_strides;              /* Otherwise the tensor is dense, and tensor_check sets them. */
  int64_t swizzle, l2_promotion; /* In bytes, or 0 for none. */
};

/* Checks each of the driver's rules, since the driver says only "invalid argument". `length` is the
 * number of items at the address; it is set to the number that the tensor spans. */
Error *tensor_check(Tensor *tensor, int64_t *length);

/* Writes the TENSOR_MAP_BYTES of a checked tensor's descriptor, if the device can use it. */
Error *tensor_encode(Device *device, const Tensor *tensor, void *descriptor);

/* The driver's numbers for the two sizes, or -1 for a size that it lacks. */
int tensor_swizzle_number(const Tensor *tensor);
int tensor_promotion_number(const Tensor *tensor);
