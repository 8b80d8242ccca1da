// argmin and argmax with segments, by the reduction of items with their positions that
// cub::DeviceSegmentedReduce::ArgMin makes. ArgMin itself takes only numbers, does not skip NaN,
// and gives an empty segment the position 1.
#include "algorithms/segmented_reduce/best_fold.cuh"
#include "algorithms/segmented_reduce/reduce_segments_cub.cuh"
#include "cub/identity.cuh"

using CubCandidate = CandidateAt<NumItems>;
constexpr NumItems NO_POSITION = highest<NumItems>;

struct Candidates {
  using Item = CubCandidate;
  In in;
  INLINE CubCandidate get(i64 i, Guard &guard) const { return {in.get(i, guard), NumItems(i)}; }
};

struct BestOutput {
  using Item = CubCandidate;
  Arguments arguments;
  INLINE void put(i64 i, CubCandidate best, Guard &) const {
    Fold(arguments).store(i, unchecked_segment(arguments, i),
                          {{best.item, best.position}, best.position != NO_POSITION});
  }
};

static void run(const Arguments &arguments, const Context &context) {
  reduce_segments(arguments, context, reader(Candidates{arguments.in}, context.guard),
                  writer<CubCandidate>(BestOutput{arguments}, context.guard), Better{},
                  CubCandidate{identity<false, IS_MIN>(Item{}), NO_POSITION});
}
