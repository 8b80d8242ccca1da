// One stable pass over a digit, as in Adinets and Merrill's onesweep: each tile is ordered in
// shared memory, and learns where its items of each digit go by a look-back over the tiles before
// it.
#pragma once

#include "algorithms/radix_sort/stage_by_digit.cuh"
#include "algorithms/radix_sort/survey.cuh"

// A tile has a status for each digit:
//
//   | the pass's parity: 1 bit | is an inclusive prefix: 1 bit | a count, or a position |
//
// Every pass rewrites every status, so one with the other parity reads as "not published yet".
struct Statuses {
  static constexpr Position PARITY = ~(~Position(0) >> 1), INCLUSIVE = PARITY >> 1;
  Position *words;
  Position parity;

  INLINE Position *of(int tile) const { return words + i64(tile) * RADIX + threadIdx.x; }

  INLINE Position inclusive(Position prefix) const { return parity | INCLUSIVE | prefix; }

  // Where a tile's first item of this thread's digit goes. Several statuses are read at once, since
  // tiles are published faster than one load after another could follow them.
  INLINE Position look_back(int tile) const {
    constexpr int BATCH = 4;
    for (Position sum = 0;;) {
      Position batch[BATCH];
#pragma unroll
      for (int j = 0; j < BATCH; j++) batch[j] = load_relaxed(of(larger(tile - 1 - j, 0)));
#pragma unroll
      for (int j = 0; j < BATCH; j++) {
        if ((batch[j] & PARITY) != parity) {
          back_off();
          break;
        }
        sum += batch[j] & (INCLUSIVE - 1), tile--;
        if (batch[j] & INCLUSIVE) return sum;
      }
    }
  }
};

// The passes that are yet to be made, and the digit of the next one.
INLINE u32 passes_left() { return state().route.passes ^ state().passes_made; }
INLINE Digit pass_digit() { return {__ffs(passes_left()) - 1, __ffs(state().route.passes) - 1}; }

INLINE Statuses pass_statuses(const Arguments &arguments) {
  return {(Position *)arguments.statuses, __popc(state().passes_made) % 2 ? 0 : Statuses::PARITY};
}

// If the output is not what is being read, an odd number of passes starts by writing to it.
INLINE Location pass_destination(const Arguments &arguments) {
  bool starts_odd = state().location == INPUT && !arguments.overlaps && __popc(passes_left()) % 2;
  return state().location == SPARE || starts_odd ? OUTPUT : SPARE;
}

INLINE Span tile_span(const Arguments &arguments, Position tile) {
  Position first = state().span.first + tile * Position(arguments.tile_items);
  return {first, smaller(first + Position(arguments.tile_items), state().span.end)};
}

// Writes the staged tile to the pass's destination. Each position is tested because the keys may
// not be those that the survey saw: a permutation with repeated indices loses keys as an output,
// and an endless loop's result varies.
INLINE void scatter_tile(const Arguments &arguments, int count) {
  StagedTile &tile = shared().tile;
  RelativeBits relative;
  int place = pass_digit().place;
  Position end = state().span.end;
  with_writer(arguments, pass_destination(arguments), [&](auto put_item) {
#pragma unroll 4
    for (int slot = threadIdx.x; slot < count; slot += THREADS) {
      Key key = tile.keys[slot];
      Position position = shared().header.per_digit[byte_of(relative(key), place)] + slot;
      if (position < end) put_item(position, key, tile.values[HAS_VALUES ? slot : 0]);
    }
  });
}

// A block claims a tile when it is about to start on it. The tiles before that one have then
// started too, so its look-back waits less than if the tiles were dealt out in advance.
INLINE int claim_tile(const Arguments &arguments) {
  if (tile_span(arguments, gridDim.x).first >= state().span.end) return gridDim.x;
  return gridDim.x + atomicAdd(latest_survey(arguments).tiles_claimed + pass_digit().place, 1u);
}

// Stages a tile, looks back, and scatters it. Returns the block's next tile. For tile 0,
// `per_digit` must hold where the span's first item of each digit goes.
INLINE int move_tile(const Arguments &arguments, int tile) {
  Position &own_digit = shared().header.per_digit[threadIdx.x % RADIX];
  Statuses statuses = pass_statuses(arguments);
  Position addend =
      tile == 0 && threadIdx.x < RADIX ? statuses.inclusive(own_digit) : statuses.parity;
  DigitSlots slots = stage_by_digit(arguments, state().location, tile_span(arguments, tile),
                                    pass_digit(), {statuses.of(tile), addend});
  prefetch_span(arguments, state().location, tile_span(arguments, tile + gridDim.x));
  if (threadIdx.x < RADIX) {
    statuses = pass_statuses(arguments);
    Position start = tile == 0 ? own_digit : statuses.look_back(tile);
    store_relaxed(statuses.of(tile), statuses.inclusive(start + slots.count));
    own_digit = start - slots.first;
  }
  __syncthreads();
  if (threadIdx.x == THREADS - 1) shared().header.next_tile = claim_tile(arguments);
  scatter_tile(arguments, tile_span(arguments, tile).length());
  __syncthreads();
  return shared().header.next_tile;
}

// `histogram` has the span's count of each digit.
INLINE void make_pass(const Arguments &arguments, const Position *histogram) {
  if (blockIdx.x == 0) {
    Position before =
        block_sum().of_earlier_threads(threadIdx.x < RADIX ? histogram[threadIdx.x] : 0);
    if (threadIdx.x < RADIX) shared().header.per_digit[threadIdx.x] = state().span.first + before;
  }
  for (int tile = blockIdx.x; tile_span(arguments, tile).first < state().span.end;)
    tile = move_tile(arguments, tile);
  update_state([&](State &next) {
    next.location = pass_destination(arguments);
    next.passes_made |= 1u << pass_digit().place;
  });
}
