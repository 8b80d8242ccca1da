// A piece is the part of a range that falls in one aligned 16 bytes of the destination. Cutting
// there makes all stores but a range's first and last one wide, however either side is aligned.
#pragma once

#include "device/run.cuh"
#include "prelude/batch.cuh"

// Units that do not divide 16 bytes, or that go anywhere but to memory, go one at a time.
constexpr int PIECE_UNITS = To::IS_MEMORY && 16 % sizeof(Unit) == 0 && sizeof(Unit) == alignof(Unit)
                                ? 16 / sizeof(Unit)
                                : 1;

// A range's cursors, and its length in units. Count is int where the length is known to be short.
template <class Count> struct Stretch {
  i64 from, to;
  Count units;

  // How far into its first piece the range starts.
  template <int N> INLINE int lead() const { return u32(to) / sizeof(Unit) % N; }
  template <int N> INLINE Count piece_count() const {
    return units ? (lead<N>() + units + N - 1) / N : 0;
  }
};

// Its units `low` to `high` belong to the range. Unit 0 would be at `offset` in the range.
template <int N, class Count> struct Piece {
  Run<Unit, N> run;
  i64 to;
  Count offset;
  int low, high;
};

// Reads the one or two aligned 16 bytes that hold the piece; false if they overhang the buffer.
template <class F, class Count, int N>
INLINE bool load_wide(const F &from, Stretch<Count> stretch, Piece<N, Count> &piece) {
  u64 address = stretch.from + piece.offset * i64(sizeof(Unit));
  u32 shift = address % 16;
  const uint4 *chunks = (const uint4 *)(address - shift);
  bool needs_first =
      shift + piece.low * sizeof(Unit)<16, needs_second = shift + piece.high * sizeof(Unit)> 16;
  if (!from.may_read(u64(chunks + !needs_first), u64(chunks + 1 + needs_second), stretch.from,
                     stretch.units * i64(sizeof(Unit))))
    return false;
  uint4 first = {}, second = {};
  if (needs_first) first = chunks[0];
  if (needs_second) second = chunks[1];
  piece.run = bit_cast<Run<Unit, N>>(straddle(first, second, shift));
  return true;
}

template <int N> OUTLINED Run<Unit, N> load_overhanging(const Unit *from, int low, int high) {
  Run<Unit, N> run = {};
#pragma unroll
  for (int k = 0; k < N; k++)
    if (k >= low && k < high) run.set(k, from[k]);
  return run;
}

template <class F> constexpr bool is_repeated = false;
template <class T, class Values> constexpr bool is_repeated<RepeatedRanges<T, Values>> = true;

template <class F, class Count, int N>
INLINE void load_piece(const F &from, Stretch<Count> stretch, Piece<N, Count> &piece, Guard guard) {
  if constexpr (MOVES_BYTES && N > 1) {
    if (!load_wide(from, stretch, piece))
      piece.run =
          load_overhanging<N>((const Unit *)stretch.from + piece.offset, piece.low, piece.high);
  } else if constexpr (is_repeated<F>) {
    Unit unit = read_unit(from, stretch.from, 0, guard);
#pragma unroll
    for (int k = 0; k < N; k++) piece.run.set(k, unit);
  } else {
#pragma unroll
    for (int k = 0; k < N; k++)
      if (k >= piece.low && k < piece.high)
        piece.run.set(k, read_unit(from, stretch.from, piece.offset + k, guard));
  }
}

// An index past the range's pieces gives an empty one.
template <int N, class Count>
INLINE Piece<N, Count> fetch_piece(const Arguments &arguments, Stretch<Count> stretch,
                                   Count index) {
  Piece<N, Count> piece = {{}, stretch.to, index * N - stretch.template lead<N>()};
  piece.low = N == 1 ? 0 : int(larger<Count>(-piece.offset, 0));
  piece.high = N == 1 ? index < stretch.units
                      : int(larger<Count>(smaller<Count>(stretch.units - piece.offset, N), 0));
  if (piece.high > piece.low) load_piece(arguments.from, stretch, piece, guard_for(arguments));
  return piece;
}

// The end of a range of small units still goes by whole words where it can.
template <int N> INLINE void store_ragged(Unit *to, Run<Unit, N> run, int low, int high) {
  constexpr int PER_WORD = Run<Unit, N>::PER_WORD;
#pragma unroll
  for (int first = 0; first < N; first += PER_WORD) {
    bool is_whole = first >= low && first + PER_WORD <= high;
    if (is_whole) *(u32 *)(to + first) = run.words[first / PER_WORD];
#pragma unroll
    for (int k = first; k < first + PER_WORD; k++)
      if (!is_whole && k >= low && k < high) to[k] = run.at(k);
  }
}

template <int N, class Count>
INLINE void store_piece(const Arguments &arguments, const Piece<N, Count> &piece) {
  if (piece.high <= piece.low) return;
  if (N > 1 && piece.high - piece.low == N) {
    store_aligned((Unit *)piece.to + piece.offset, piece.run);
  } else if constexpr (is_packed<Unit, N>) {
    store_ragged((Unit *)piece.to + piece.offset, piece.run, piece.low, piece.high);
  } else {
#pragma unroll
    for (int k = 0; k < N; k++)
      if (k >= piece.low && k < piece.high)
        write_unit(arguments.to, piece.to, piece.offset + k, piece.run.at(k), guard_for(arguments));
  }
}

// `fetch(u)` gives the thread's piece number u. All are loaded before any is stored.
template <int COUNT, class Fetch> INLINE void move_pieces(const Arguments &arguments, Fetch fetch) {
  decltype(fetch(0)) pieces[COUNT];
#pragma unroll
  for (int u = 0; u < COUNT; u++) pieces[u] = fetch(u);
#pragma unroll
  for (int u = 0; u < COUNT; u++) store_piece(arguments, pieces[u]);
}
