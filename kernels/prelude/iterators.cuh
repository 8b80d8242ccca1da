// The iterators. A readable iterator has get(i, guard), and a writable one has put(i, item, guard).
// Callers keep `i` in bounds. Members are in the order that kernels/expr/iterator.h gives.
#pragma once

#include "prelude/arithmetic.cuh"
#include "prelude/random.cuh"

template <class T> struct Buffer {
  using Item = T;
  T *data;
  i64 length;
  INLINE T get(i64 i, Guard &) const { return data[i]; }
  INLINE void put(i64 i, T item, Guard &) const { data[i] = item; }
};

template <class T, class Number> struct Progression {
  using Item = T;
  Number start, step;
  INLINE T get(i64 i, Guard &) const {
    using N = Either<is_wide<T> && is_integer<Number>, i128, Number>;
    return convert<T>(lua::add<N>(start, lua::multiply<N>(N(i), step)));
  }
};
template <class T> using Counting = Progression<T, i64>;
template <class T> using CountingFloats = Progression<T, f64>;

// Counts exactly as far as i64 reaches, and goes on in f64.
template <class T> struct CountingBeyond {
  using Item = T;
  i64 start, step, exact_length;
  INLINE T get(i64 i, Guard &guard) const {
    if (i < exact_length) return Counting<T>{start, step}.get(i, guard);
    return CountingFloats<T>{f64(start), f64(step)}.get(i, guard);
  }
};

template <class T> struct Constant {
  using Item = T;
  alignas(8) Either<is_wide<T>, WideWords, T> value;
  INLINE T get(i64, Guard &) const { return value; }
};

template <class T, class Source> struct Slice {
  using Item = T;
  i64 first;
  Source source;
  INLINE T get(i64 i, Guard &guard) const { return source.get(lua::add(first, i), guard); }
  INLINE void put(i64 i, T item, Guard &guard) const {
    source.put(lua::add(first, i), item, guard);
  }
};

// Every step-th item of the source. A step of -1 reverses it.
template <class T, class Source> struct Strided {
  using Item = T;
  i64 first, step;
  Source source;
  INLINE i64 place(i64 i) const { return lua::add(first, lua::multiply(i, step)); }
  INLINE T get(i64 i, Guard &guard) const { return source.get(place(i), guard); }
  INLINE void put(i64 i, T item, Guard &guard) const { source.put(place(i), item, guard); }
};

template <class T, class Source, class Indices> struct Permutation {
  using Item = T;
  i64 extent;
  Source source;
  Indices indices;

  // Reads index `i` into `place`. Returns false if that lies outside the source.
  INLINE bool find(i64 i, i64 &place, Guard &guard) const {
    auto index = indices.get(i, guard);
    place = lua::to_integer(guard, index);
    return guard.in_bounds(place, extent);
  }
  INLINE T get(i64 i, Guard &guard) const {
    i64 place;
    return find(i, place, guard) ? source.get(place, guard) : T{};
  }
  INLINE void put(i64 i, T item, Guard &guard) const {
    i64 place;
    if (find(i, place, guard)) source.put(place, item, guard);
  }
};

template <class T> struct Discard {
  using Item = T;
  u64 unused;
  INLINE void put(i64, T, Guard &) const {}
};

template <class T, class Destination, class Function> struct TransformOutput {
  using Item = T;
  Destination destination;
  Function function;
  INLINE void put(i64 i, T item, Guard &guard) const {
    destination.put(i, convert<typename Destination::Item>(function(guard, item)), guard);
  }
};

template <class T, class First, class... Rest> struct Parts {
  First first;
  Parts<T, Rest...> rest;
};
template <class T, class Last> struct Parts<T, Last> { Last first; };

template <class T, class... Sources> struct Zip {
  using Item = T;
  Parts<T, Sources...> parts;

  INLINE T get(i64 i, Guard &guard) const {
    T item{};
    get_from<0>(parts, i, item, guard);
    return item;
  }
  INLINE void put(i64 i, T item, Guard &guard) const { put_from<0>(parts, i, item, guard); }

  template <int FIELD, class P>
  static INLINE void get_from(P &parts, i64 i, T &item, Guard &guard) {
    auto part = parts.first.get(i, guard);
    constexpr int COUNT = field_count<decltype(part)>();
    convert_fields<FIELD, 0, COUNT>(item, part);
    if constexpr (FIELD + COUNT < T::FIELDS) get_from<FIELD + COUNT>(parts.rest, i, item, guard);
  }

  template <int FIELD, class P>
  static INLINE void put_from(P &parts, i64 i, T &item, Guard &guard) {
    typename decltype(parts.first)::Item part{};
    constexpr int COUNT = field_count<decltype(part)>();
    convert_fields<0, FIELD, COUNT>(part, item);
    parts.first.put(i, part, guard);
    if constexpr (FIELD + COUNT < T::FIELDS) put_from<FIELD + COUNT>(parts.rest, i, item, guard);
  }
};

template <class T, class Source, class Function> struct Transform {
  using Item = T;
  Source source;
  Function function;
  INLINE T get(i64 i, Guard &guard) const {
    return convert<T>(function(guard, source.get(i, guard)));
  }
};

// Adds a bounds check to an iterator that a function captures, since the function may use any
// index.
template <class Source> struct Checked {
  using Item = typename Source::Item;
  i64 length;
  Source source;
  template <class Position> INLINE Item get(Position i, Guard &guard) const {
    return guard.in_bounds(i, length) ? source.get(i, guard) : Item{};
  }
};

// A bounds check for a captured buffer that is not empty. Its load is unconditional, so the
// compiler can merge neighbouring items' reads of one position, as in `f[i // 2]`.
//
// A bad position is reported, and one inside the buffer is read instead. All types of position use
// the same replacement, since an algorithm that reads its input twice must get the same items.
template <class Source> struct Clamped : Checked<Source> {
  template <class Position> INLINE typename Source::Item get(Position i, Guard &guard) const {
    bool is_inside = guard.in_bounds(i, this->length);
    u32 replacement = u32(smaller<i64>(this->length, 1ll << 31)) - 1;
    if constexpr (CHECK_BOUNDS && is_same<Position, i32>)
      return this->source.get(smaller<u32>(i, replacement), guard);
    else
      return this->source.get(is_inside ? i : Position(replacement), guard);
  }
};

// A function's read of `buffer` at field FIELD of its argument plus `offset`. That is SHIFT items
// from its read number BASE.
template <class Source, class Argument_, int FIELD_, int BASE_, int SHIFT_> struct SequentialRead {
  using Item = typename Source::Item;
  using Argument = Argument_;
  static constexpr int FIELD = FIELD_, BASE = BASE_, SHIFT = SHIFT_;
  Source buffer;
  u64 offset;
};

// How a function makes such reads, unless a kernel has loaded their items for it
// (kernels/device/preload.cuh).
struct ReadNow {
  template <int NUMBER, class In, class Position>
  INLINE auto operator()(Index<NUMBER>, const In &input, Position i, Guard &guard) const {
    return input.get(i, guard);
  }
};

// Algorithms use get, put, call and holds. They take the guard by value, so each item counts its
// own loop trips. put converts the item to the output's type.
template <class In> INLINE typename In::Item get(const In &in, i64 i, Guard guard) {
  return in.get(i, guard);
}

template <class Out, class T> INLINE void put(const Out &out, i64 i, T item, Guard guard) {
  out.put(i, convert<typename Out::Item>(item), guard);
}

template <class Function, class... T>
INLINE auto call(const Function &function, Guard guard, T... items) {
  return function(guard, items...);
}

template <class Function, class... T>
INLINE bool holds(const Function &predicate, Guard guard, T... items) {
  return convert<bool>(predicate(guard, items...));
}
