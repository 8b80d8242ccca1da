#include "kernels/expr/iterator.h"

#include "kernels/support/integers.h"

static const struct {
  const char *name;
  int words;
} kinds[ITERATOR_KIND_COUNT] = {
    [ITERATOR_BUFFER] = {"Buffer", 2},
    [ITERATOR_COUNTING] = {"Counting", 2},
    [ITERATOR_COUNTING_FLOATS] = {"CountingFloats", 2},
    [ITERATOR_COUNTING_BEYOND] = {"CountingBeyond", 3},
    [ITERATOR_CONSTANT] = {"Constant", 1},
    [ITERATOR_RANDOM] = {"Random", 3},
    [ITERATOR_LOW_ENTROPY] = {"LowEntropy", 4},
    [ITERATOR_BERNOULLI] = {"Bernoulli", 2},
    [ITERATOR_NORMAL] = {"Normal", 3},
    [ITERATOR_ZIPF] = {"Zipf", 4},
    [ITERATOR_SHUFFLE] = {"Shuffle", 3},
    [ITERATOR_DISCARD] = {"Discard", 1},
    [ITERATOR_SLICE] = {"Slice", 1},
    [ITERATOR_STRIDED] = {"Strided", 2},
    [ITERATOR_PERMUTATION] = {"Permutation", 1},
    [ITERATOR_ZIP] = {"Zip", 0},
    [ITERATOR_TRANSFORM] = {"Transform", 0},
    [ITERATOR_TRANSFORM_OUTPUT] = {"TransformOutput", 0},
    [ITERATOR_RANGES] = {"Ranges", 1},
    [ITERATOR_LISTED_RANGES] = {"ListedRanges", 1},
    [ITERATOR_REPEATED_RANGES] = {"RepeatedRanges", 0},
    [ITERATOR_COMPUTED_RANGES] = {"ComputedRanges", 0},
};

const char *iterator_struct_name(IteratorKind kind) { return kinds[kind].name; }
int iterator_word_count(IteratorKind kind) { return kinds[kind].words; }

Iterator iterator_buffer(Type type, void *address, int64_t length) {
  return (Iterator){.kind = ITERATOR_BUFFER,
                    .type = type,
                    .length = length,
                    .words = {{.pointer = address}, {.integer = length}}};
}

int iterator_stored_size(const Iterator *iterator) {
  int size = iterator->kind == ITERATOR_BUFFER ? type_size(iterator->type) : 0;
  for (int i = 0; i < iterator->part_count; i++) size += iterator_stored_size(iterator->parts[i]);
  return size;
}

int iterator_widest(const Iterator *iterator) {
  if (iterator->kind == ITERATOR_BUFFER) return type_size(iterator->type);
  int widest = type_widest_field(iterator->type);
  for (int i = 0; i < iterator->part_count; i++)
    widest = (int)max_of(widest, iterator_widest(iterator->parts[i]));
  return widest;
}

int iterator_skew(const Iterator *iterator) {
  enum { LINE = 128 };
  if (iterator->kind == ITERATOR_BUFFER)
    return (int)(iterator->words[0].bits % LINE) / type_size(iterator->type);
  if (iterator->part_count == 0) return 0;
  uint64_t first = iterator->kind == ITERATOR_SLICE ? iterator->words[0].bits : 0;
  return (int)((first + (uint64_t)iterator_skew(iterator->parts[0])) % LINE);
}
