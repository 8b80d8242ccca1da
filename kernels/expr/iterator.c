#include "kernels/expr/iterator.h"

static const struct {
  const char *name;
  int words;
  int items; /* How many of those words are items. */
} kinds[ITERATOR_KIND_COUNT] = {
    [ITERATOR_BUFFER] = {"Buffer", 2, 0},
    [ITERATOR_COUNTING] = {"Counting", 2, 0},
    [ITERATOR_COUNTING_FLOATS] = {"CountingFloats", 2, 0},
    [ITERATOR_COUNTING_BEYOND] = {"CountingBeyond", 3, 0},
    [ITERATOR_CONSTANT] = {"Constant", 1, 1},
    [ITERATOR_RANDOM] = {"Random", 3, 2},
    [ITERATOR_LOW_ENTROPY] = {"LowEntropy", 4, 2},
    [ITERATOR_BERNOULLI] = {"Bernoulli", 2, 0},
    [ITERATOR_NORMAL] = {"Normal", 3, 0},
    [ITERATOR_ZIPF] = {"Zipf", 4, 2},
    [ITERATOR_SHUFFLE] = {"Shuffle", 3, 0},
    [ITERATOR_DISCARD] = {"Discard", 1, 0},
    [ITERATOR_SLICE] = {"Slice", 1, 0},
    [ITERATOR_STRIDED] = {"Strided", 2, 0},
    [ITERATOR_PERMUTATION] = {"Permutation", 1, 0},
    [ITERATOR_ZIP] = {"Zip", 0, 0},
    [ITERATOR_TRANSFORM] = {"Transform", 0, 0},
    [ITERATOR_TRANSFORM_OUTPUT] = {"TransformOutput", 0, 0},
    [ITERATOR_RANGES] = {"Ranges", 1, 0},
    [ITERATOR_LISTED_RANGES] = {"ListedRanges", 1, 0},
    [ITERATOR_REPEATED_RANGES] = {"RepeatedRanges", 0, 0},
    [ITERATOR_COMPUTED_RANGES] = {"ComputedRanges", 0, 0},
};

const char *iterator_struct_name(IteratorKind kind) { return kinds[kind].name; }

int iterator_word_count(const Iterator *iterator) {
  IteratorKind kind = iterator->kind;
  return kinds[kind].words + (scalar_is_wide(iterator->type.fields[0]) ? kinds[kind].items : 0);
}

Iterator iterator_buffer(Type type, void *address, int64_t length) {
  return (Iterator){.kind = ITERATOR_BUFFER,
                    .type = type,
                    .length = length,
                    .words = {{.pointer = address}, {.integer = length}}};
}
