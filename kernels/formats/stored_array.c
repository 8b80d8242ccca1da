#include "kernels/formats/stored_array.h"

void shape_add_axis(Shape *shape, int64_t extent) {
  if (__builtin_mul_overflow(shape->length, extent, &shape->length)) shape->length = INT64_MAX;
  if (extent > 1 && shape->axis_count < MAX_AXES) shape->extents[shape->axis_count++] = extent;
}

/* The indices count up like an odometer, first axis first, so no item needs a division. */
void shape_c_positions(const Shape *shape, int64_t first, int64_t count, int64_t *positions) {
  int64_t indices[MAX_AXES], strides[MAX_AXES], stride = shape->length, position = 0;
  for (int axis = 0; axis < shape->axis_count; axis++) {
    strides[axis] = stride /= shape->extents[axis];
    indices[axis] = first % shape->extents[axis];
    first /= shape->extents[axis];
    position += indices[axis] * stride;
  }
  for (int64_t i = 0; i < count; i++) {
    positions[i] = position;
    for (int axis = 0; axis < shape->axis_count; axis++) {
      position += strides[axis];
      if (++indices[axis] < shape->extents[axis]) break;
      position -= indices[axis] * strides[axis];
      indices[axis] = 0;
    }
  }
}
