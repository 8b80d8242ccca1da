/* What a file's header says about one array. */
#pragma once

#include "kernels/formats/layout.h"

/* Each axis that is kept has at least two items, so a length of 63 bits has fewer axes. */
enum { MAX_AXES = 63 };

typedef struct Shape {
  int64_t length; /* The number of items. It saturates at INT64_MAX. */
  int axis_count; /* Axes of one item are dropped, since they do not affect the order. */
  int64_t extents[MAX_AXES];
} Shape;

typedef struct StoredArray {
  Layout layout;
  Shape shape;
  bool is_fortran; /* The first axis varies fastest, and that order differs from C's. */
} StoredArray;

/* The shape with no axes, which has one item. */
#define SHAPE_OF_SCALAR ((Shape){.length = 1})

/* Appends an axis. `extent` is not negative. */
void shape_add_axis(Shape *shape, int64_t extent);

/* For `count` items in Fortran order, from `first` on, gives each one's position in C order. */
void shape_c_positions(const Shape *shape, int64_t first, int64_t count, int64_t *positions);
