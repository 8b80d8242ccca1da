// Fits gpush's iterators and functions to CUB and Thrust. A plain buffer becomes a raw pointer, so
// CUB takes the same fast paths as it does when called from C++.
#pragma once

#include "cub/entry.cuh"

#include <cuda/std/iterator>

// Stands for one item of a writable iterator.
template <class Inner, class Value> struct Proxy {
  Inner inner;
  Guard guard;
  i64 position;
  INLINE operator Value() const { return convert<Value>(get(inner, position, guard)); }
  INLINE const Proxy &operator=(Value item) const {
    return put(inner, position, item, guard), *this;
  }
  INLINE const Proxy &operator=(const Proxy &other) const { return *this = Value(other); }
};

template <class Inner, class Value, bool WRITABLE> struct Cursor {
  using value_type = Value;
  using reference = Either<WRITABLE, Proxy<Inner, Value>, Value>;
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
      return convert<Value>(get(inner, position + offset, guard));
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

// Whether C++'s implicit conversion gives the same value as gpush's convert().
template <class From, class To>
constexpr bool converts_plainly = (is_integer<From> && is_number<To>) ||
                                  (is_float<From> && is_float<To>);

// T may be any type here, such as the pointers that a batched copy gives CUB.
template <class T> constexpr bool converts_plainly<T, T> = true;

template <class It> constexpr bool is_buffer = is_same<It, Buffer<typename It::Item>>;

// An input iterator for CUB, whose items convert to Value.
template <class Value, class In> INLINE auto reader_of(const In &in, Guard guard) {
  if constexpr (is_buffer<In> && converts_plainly<typename In::Item, Value>)
    return (const typename In::Item *)in.data;
  else
    return Cursor<In, Value, false>{in, guard, 0};
}

template <class In> INLINE auto reader(const In &in, Guard guard) {
  return reader_of<typename In::Item>(in, guard);
}

// An output iterator for CUB, which takes items of type Value.
template <class Value, class Out> INLINE auto writer(const Out &out, Guard guard) {
  if constexpr (is_buffer<Out> && converts_plainly<Value, typename Out::Item>)
    return out.data;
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
  INLINE Result operator()(Parameters... items) const {
    return convert<Result>(call(function, guard, items...));
  }
};

template <class Result, class... Parameters, class Function>
Functor<Function, Result, Parameters...> functor(const Function &function, Guard guard) {
  return {function, guard};
}
