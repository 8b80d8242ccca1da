// Fits gpush's iterators and functions to CUB and Thrust. A plain buffer becomes a raw pointer, so
// CUB takes the same fast paths as it does when called from C++. CUB sees every item as its
// CubType.
#pragma once

#include "cub/entry.cuh"
#include "cub/types.cuh"

#include <cub/version.cuh>
#include <cuda/std/iterator>

static_assert(CUB_VERSION >= 300000, "a CCCL older than 3.0 is first on the include path");

// The type of a length. CUB makes its offsets of this type, and is faster with 32 bits.
using NumItems = Either<LENGTH_FITS_INT, int, int64_t>;

// Stands for one item of a writable iterator.
template <class Inner, class Value> struct Proxy {
  Inner inner;
  Guard guard;
  i64 position;
  INLINE operator CubType<Value>() const {
    return to_cub(convert<Value>(get(inner, position, guard)));
  }
  INLINE const Proxy &operator=(CubType<Value> item) const {
    return put(inner, position, from_cub<Value>(item), guard), *this;
  }
  INLINE const Proxy &operator=(const Proxy &other) const {
    return *this = other.operator CubType<Value>();
  }
};

template <class Inner, class Value, bool WRITABLE> struct Cursor {
  using value_type = CubType<Value>;
  using reference = Either<WRITABLE, Proxy<Inner, Value>, value_type>;
  using pointer = void;
  using difference_type = ptrdiff_t;
  using iterator_category = std::random_access_iterator_tag;
  Inner inner;
  Guard guard;
  i64 position;

  INLINE reference operator[](i64 offset) const {
    if constexpr (WRITABLE)
      return {inner, guard, position + offset};
    else
      return to_cub(convert<Value>(get(inner, position + offset, guard)));
  }
  INLINE reference operator*() const { return (*this)[0]; }
  INLINE Cursor operator+(i64 offset) const { return {inner, guard, position + offset}; }
  INLINE Cursor operator-(i64 offset) const { return *this + -offset; }
  INLINE Cursor &operator+=(i64 offset) { return position += offset, *this; }
  INLINE Cursor &operator-=(i64 offset) { return *this += -offset; }
  INLINE Cursor &operator++() { return *this += 1; }
  INLINE Cursor &operator--() { return *this -= 1; }
  INLINE Cursor operator++(int) { return ++*this - 1; }
  INLINE ptrdiff_t operator-(const Cursor &other) const { return position - other.position; }
  INLINE bool operator==(const Cursor &other) const { return position == other.position; }
  INLINE bool operator!=(const Cursor &other) const { return position != other.position; }
  INLINE bool operator<(const Cursor &other) const { return position < other.position; }
};

template <class It> constexpr bool is_buffer = is_same<It, Buffer<typename It::Item>>;

// An input iterator for CUB, whose items convert to Value.
template <class Value, class In> INLINE auto reader_of(const In &in, Guard guard) {
  if constexpr (is_buffer<In> && converts_plainly<typename In::Item, Value>)
    return (const CubType<typename In::Item> *)in.data;
  else
    return Cursor<In, Value, false>{in, guard, 0};
}

template <class In> INLINE auto reader(const In &in, Guard guard) {
  return reader_of<typename In::Item>(in, guard);
}

// An input iterator for CUB, whose items have exactly the type Value.
template <class Value, class In> INLINE auto reader_as(const In &in, Guard guard) {
  if constexpr (is_same<typename In::Item, Value>)
    return reader(in, guard);
  else
    return Cursor<In, Value, false>{in, guard, 0};
}

// An output iterator for CUB, which takes items of type Value.
template <class Value, class Out> INLINE auto writer(const Out &out, Guard guard) {
  if constexpr (is_buffer<Out> && converts_plainly<Value, typename Out::Item>)
    return (CubType<typename Out::Item> *)out.data;
  else
    return Cursor<Out, Value, true>{out, guard, 0};
}

// An output that may be too short for what is selected.
template <class Out> struct Limited {
  using Item = typename Out::Item;
  Out out;
  i64 capacity;
  INLINE void put(i64 i, Item item, Guard &guard) const {
    if (i < capacity)
      out.put(i, item, guard);
    else
      guard.fail(FAULT_SHORT_OUTPUT, i + 1, capacity);
  }
};

template <class Value, class Out> auto limited_writer(const Out &out, i64 capacity, Guard guard) {
  if constexpr (CHECK_BOUNDS)
    return writer<Value>(Limited<Out>{out, capacity}, guard);
  else
    return writer<Value>(out, guard);
}

// A device function as a functor for CUB. Its parameter types are fixed, not deduced, so that a
// Proxy converts to them.
template <class Function, class Result, class... Parameters> struct Functor {
  Function function;
  Guard guard;
  INLINE CubType<Result> operator()(CubType<Parameters>... items) const {
    return to_cub(convert<Result>(call(function, guard, from_cub<Parameters>(items)...)));
  }
};

template <class Result, class... Parameters, class Function>
Functor<Function, Result, Parameters...> functor(const Function &function, Guard guard) {
  return {function, guard};
}
