// Reads and writes one thread's share of a tile through any iterator. Buffers do it with wide
// accesses, all in flight at once; slices, zips and transforms pass the request on, so that those
// survive them; any other iterator goes item by item.
#pragma once

#include "device/vector.cuh"
#include "prelude/iterators.cuh"

#define FOR_EACH_RUN(r, S) _Pragma("unroll") for (int r = 0; r < S::RUNS; r++)
#define FOR_EACH_ITEM(r, k, S) FOR_EACH_RUN(r, S) _Pragma("unroll") for (int k = 0; k < S::RUN; k++)

// RUNS runs of RUN items, which start STRIDE items apart. Those past the input's end are padding.
template <int RUN_, int RUNS_, int STRIDE_> struct Share {
  static constexpr int RUN = RUN_, RUNS = RUNS_, STRIDE = STRIDE_;
  static constexpr int SPAN = (RUNS - 1) * STRIDE + RUN;
  i64 first;
  int left; // Items from `first` to the end, at most SPAN.

  static INLINE Share between(i64 first, i64 end) {
    return {first, int(smaller<i64>(larger<i64>(end - first, 0), SPAN))};
  }
  INLINE i64 position(int r, int k) const { return first + (r * STRIDE + k); }
  INLINE bool has(int r, int k) const { return r * STRIDE + k < left; }
  INLINE bool has_run(int r) const { return has(r, RUN - 1); }
  INLINE bool has_all() const { return left == SPAN; }
  INLINE int count(int r) const { return smaller(larger(left - r * STRIDE, 0), int(RUN)); }
};

template <class T, class S> struct Runs {
  Run<T, S::RUN> runs[S::RUNS];
  INLINE T at(int r, int k) const { return runs[r].at(k); }
  INLINE void set(int r, int k, T item) { runs[r].set(k, item); }
};

template <class In, class S> using RunsOf = Runs<typename In::Item, S>;

// Padding costs nothing to compute where nothing can go wrong, and a test for it would.
template <class Function, class S> INLINE bool may_call(const Function &, S share, int r, int k) {
  return !Function::CAN_FAULT || share.has(r, k);
}

template <class To, class From, class S>
INLINE Runs<To, S> convert_runs(const Runs<From, S> &from) {
  if constexpr (is_same<To, From>) {
    return from;
  } else {
    Runs<To, S> to = {};
    FOR_EACH_ITEM(r, k, S) to.set(r, k, convert<To>(from.at(r, k)));
    return to;
  }
}

template <class In> constexpr bool is_computed = false;
template <class T, class Number> constexpr bool is_computed<Progression<T, Number>> = true;
template <class T> constexpr bool is_computed<Constant<T>> = true;

template <class In, class S> INLINE RunsOf<In, S> get_runs(const In &in, S share, Guard guard) {
  RunsOf<In, S> items = {};
  FOR_EACH_ITEM(r, k, S) {
    if (is_computed<In> || share.has(r, k)) items.set(r, k, get(in, share.position(r, k), guard));
  }
  return items;
}

template <class Out, class T, class S>
INLINE void put_runs(const Out &out, S share, const Runs<T, S> &items, Guard guard) {
  FOR_EACH_ITEM(r, k, S) {
    if (share.has(r, k)) put(out, share.position(r, k), items.at(r, k), guard);
  }
}

// A misaligned packed run comes from the aligned words around it, one more than it has.
template <class T, class S, class Inner>
INLINE void get_shifted_runs(const T *from, Runs<T, S> &items, Inner is_inner) {
  constexpr int WORDS = Run<T, S::RUN>::WORDS;
  u32 offset = u64(from) % 4, words[S::RUNS][WORDS + 1] = {};
  FOR_EACH_RUN(r, S) {
    const u32 *around = (const u32 *)((const u8 *)(from + r * S::STRIDE) - offset);
#pragma unroll
    for (int w = 0; w <= WORDS; w++)
      if (is_inner(r)) words[r][w] = around[w];
  }
  FOR_EACH_RUN(r, S) {
#pragma unroll
    for (int w = 0; w < WORDS; w++)
      items.runs[r].words[w] = __funnelshift_r(words[r][w], words[r][w + 1], offset * 8);
  }
}

// No byte outside the buffer is read: memory that others own has no padding.
template <class T, class S>
INLINE void get_packed_runs(const Buffer<T> &buffer, S share, Runs<T, S> &items) {
  using R = Run<T, S::RUN>;
  const T *from = buffer.data + share.first;
  bool aligned = is_aligned<R>(from);
  int margin = aligned ? 0 : R::PER_WORD;
  int room = int(smaller<i64>(share.left, larger<i64>(buffer.length - margin - share.first, 0)));
  auto is_inner = [&](int r) {
    return r * S::STRIDE + S::RUN <= room && (r > 0 || share.first >= margin);
  };
  if (aligned) {
    FOR_EACH_RUN(r, S) if (is_inner(r)) items.runs[r] = load_aligned<R>(from + r * S::STRIDE);
  } else {
    get_shifted_runs(from, items, is_inner);
  }
  if (is_inner(0) && is_inner(S::RUNS - 1)) return;
  FOR_EACH_RUN(r, S) {
    if (!is_inner(r) && share.has(r, 0))
      items.runs[r] = load_ragged<S::RUN>(from + r * S::STRIDE, share.count(r));
  }
}

template <class T, class S> INLINE Runs<T, S> get_runs(const Buffer<T> &buffer, S share, Guard) {
  using R = Run<T, S::RUN>;
  const T *from = buffer.data + share.first;
  Runs<T, S> items = {};
  if constexpr (is_packed<T, S::RUN>) {
    get_packed_runs(buffer, share, items);
  } else if (is_aligned<R>(from) && share.has_all()) {
    FOR_EACH_RUN(r, S) items.runs[r] = load_aligned<R>(from + r * S::STRIDE);
  } else {
    FOR_EACH_RUN(r, S)
    items.runs[r] = load_items<S::RUN>(from + r * S::STRIDE, share.left - r * S::STRIDE);
  }
  return items;
}

template <class T, class S>
INLINE void put_runs(const Buffer<T> &buffer, S share, const Runs<T, S> &items, Guard) {
  T *to = buffer.data + share.first;
  bool aligned = is_aligned<Run<T, S::RUN>>(to);
  FOR_EACH_RUN(r, S) {
    if (aligned && share.has_run(r))
      store_aligned(to + r * S::STRIDE, items.runs[r]);
    else
      store_items<S::RUN>(to + r * S::STRIDE, items.runs[r], share.left - r * S::STRIDE);
  }
}

template <class T, class Source, class S>
INLINE Runs<T, S> get_runs(const Slice<T, Source> &slice, S share, Guard guard) {
  return get_runs(slice.source, S{lua::add(slice.first, share.first), share.left}, guard);
}

template <class T, class Source, class S>
INLINE void put_runs(const Slice<T, Source> &slice, S share, const Runs<T, S> &items, Guard guard) {
  put_runs(slice.source, S{lua::add(slice.first, share.first), share.left}, items, guard);
}

template <class To, class Function, class From, class S>
INLINE Runs<To, S> map_runs(const Function &function, S share, const Runs<From, S> &from,
                            Guard guard) {
  Runs<To, S> to = {};
  FOR_EACH_ITEM(r, k, S) {
    if (may_call(function, share, r, k))
      to.set(r, k, convert<To>(call(function, guard, from.runs[r].operand(k))));
  }
  return to;
}

template <class T, class Source, class Function, class S>
INLINE Runs<T, S> get_runs(const Transform<T, Source, Function> &transform, S share, Guard guard) {
  return map_runs<T>(transform.function, share, get_runs(transform.source, share, guard), guard);
}

template <class T, class Destination, class Function, class S>
INLINE void put_runs(const TransformOutput<T, Destination, Function> &out, S share,
                     const Runs<T, S> &items, Guard guard) {
  using Stored = typename Destination::Item;
  put_runs(out.destination, share, map_runs<Stored>(out.function, share, items, guard), guard);
}

// Each part's loads are issued before any is used. A zip's items are built in the plain form of a
// run, whose fields can be written one part at a time.
template <int FIELD, class T, class P, class S>
INLINE void get_zipped(const P &parts, S share, T (&items)[S::RUNS][S::RUN], Guard guard) {
  auto runs = get_runs(parts.first, share, guard);
  constexpr int COUNT = field_count<typename decltype(parts.first)::Item>();
  if constexpr (FIELD + COUNT < T::FIELDS)
    get_zipped<FIELD + COUNT>(parts.rest, share, items, guard);
  FOR_EACH_ITEM(r, k, S) {
    auto part = runs.at(r, k);
    convert_fields<FIELD, 0, COUNT>(items[r][k], part);
  }
}

template <class T, class... Sources, class S>
INLINE Runs<T, S> get_runs(const Zip<T, Sources...> &zip, S share, Guard guard) {
  T zipped[S::RUNS][S::RUN] = {};
  get_zipped<0>(zip.parts, share, zipped, guard);
  Runs<T, S> items = {};
  FOR_EACH_ITEM(r, k, S) items.set(r, k, zipped[r][k]);
  return items;
}

template <int FIELD, class T, class P, class S>
INLINE void put_zipped(const P &parts, S share, const Runs<T, S> &items, Guard guard) {
  using Part = typename decltype(parts.first)::Item;
  constexpr int COUNT = field_count<Part>();
  Runs<Part, S> runs = {};
  FOR_EACH_ITEM(r, k, S) {
    T item = items.at(r, k);
    Part part{};
    convert_fields<0, FIELD, COUNT>(part, item);
    runs.set(r, k, part);
  }
  put_runs(parts.first, share, runs, guard);
  if constexpr (FIELD + COUNT < T::FIELDS)
    put_zipped<FIELD + COUNT>(parts.rest, share, items, guard);
}

template <class T, class... Sources, class S>
INLINE void put_runs(const Zip<T, Sources...> &zip, S share, const Runs<T, S> &items, Guard guard) {
  put_zipped<0>(zip.parts, share, items, guard);
}

// For algorithms: converts to what the output takes.
template <class Out, class T, class S>
INLINE void store_runs(const Out &out, S share, const Runs<T, S> &items, Guard guard) {
  put_runs(out, share, convert_runs<typename Out::Item>(items), guard);
}
