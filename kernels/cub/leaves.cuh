// Takes an iterator apart, for the calls of CUB that apply a function to several inputs. Those load
// raw pointers with wide accesses, which they cannot do through one iterator.
//
// A leaf is a part of the iterator that is read once for each item, in order: what lies below its
// transforms and zips, or the indices of a permutation. So zip(a, b):transform(f) has the leaves a
// and b, and its FromLeaves functor calls f.
#pragma once

#include "cub/adapters.cuh"

#include <cuda/std/tuple>

// How to take apart an iterator of type It. It has COUNT leaves. `leaves` gives them as a tuple
// of iterators for CUB, starting at position `first`. `item` makes the iterator's item from a tuple
// of loaded items, in which this iterator's begin at index K.
template <class It> struct Split {
  static constexpr int COUNT = 1;
  static auto leaves(const It &it, i64 first, Guard guard) {
    return cuda::std::make_tuple(reader(it, guard) + first);
  }
  template <int K, class Loaded> static INLINE auto item(const It &, Loaded loaded, Guard &) {
    return from_cub<typename It::Item>(cuda::std::get<K>(loaded));
  }
};

template <class T> struct Split<Constant<T>> {
  static constexpr int COUNT = 0;
  static auto leaves(const Constant<T> &, i64, Guard) { return cuda::std::tuple<>{}; }
  template <int K, class Loaded> static INLINE T item(const Constant<T> &it, Loaded, Guard &guard) {
    return it.get(0, guard);
  }
};

template <class T, class Source> struct Split<Slice<T, Source>> : Split<Source> {
  using It = Slice<T, Source>;
  static auto leaves(const It &it, i64 first, Guard guard) {
    return Split<Source>::leaves(it.source, lua::add(it.first, first), guard);
  }
  template <int K, class Loaded> static INLINE T item(const It &it, Loaded loaded, Guard &guard) {
    return Split<Source>::template item<K>(it.source, loaded, guard);
  }
};

template <class T, class Source, class Function>
struct Split<Transform<T, Source, Function>> : Split<Source> {
  using It = Transform<T, Source, Function>;
  static auto leaves(const It &it, i64 first, Guard guard) {
    return Split<Source>::leaves(it.source, first, guard);
  }
  template <int K, class Loaded> static INLINE T item(const It &it, Loaded loaded, Guard &guard) {
    auto argument = Split<Source>::template item<K>(it.source, loaded, guard);
    return convert<T>(it.function(guard, argument));
  }
};

template <class T, class Source, class Indices>
struct Split<Permutation<T, Source, Indices>> : Split<Indices> {
  using It = Permutation<T, Source, Indices>;
  static auto leaves(const It &it, i64 first, Guard guard) {
    return Split<Indices>::leaves(it.indices, first, guard);
  }
  template <int K, class Loaded> static INLINE T item(const It &it, Loaded loaded, Guard &guard) {
    auto index = Split<Indices>::template item<K>(it.indices, loaded, guard);
    i64 place = lua::to_integer(guard, index);
    return guard.in_bounds(place, it.extent) ? it.source.get(place, guard) : T{};
  }
};

template <class T, class... Sources> struct Split<Zip<T, Sources...>> {
  using It = Zip<T, Sources...>;
  static constexpr int COUNT = (Split<Sources>::COUNT + ...);
  static auto leaves(const It &it, i64 first, Guard guard) {
    return leaves_of(it.parts, first, guard);
  }
  template <int K, class Loaded> static INLINE T item(const It &it, Loaded loaded, Guard &guard) {
    T zipped{};
    fill_fields<K, 0>(it.parts, loaded, zipped, guard);
    return zipped;
  }

  template <class First, class... Rest>
  static auto leaves_of(const Parts<T, First, Rest...> &parts, i64 first, Guard guard) {
    auto front = Split<First>::leaves(parts.first, first, guard);
    if constexpr (sizeof...(Rest) > 0)
      return cuda::std::tuple_cat(front, leaves_of(parts.rest, first, guard));
    else
      return front;
  }

  template <int K, int FIELD, class Loaded, class First, class... Rest>
  static INLINE void fill_fields(const Parts<T, First, Rest...> &parts, Loaded loaded, T &zipped,
                                 Guard &guard) {
    auto part = Split<First>::template item<K>(parts.first, loaded, guard);
    constexpr int FIELDS = field_count<decltype(part)>();
    convert_fields<FIELD, 0, FIELDS>(zipped, part);
    if constexpr (sizeof...(Rest) > 0)
      fill_fields<K + Split<First>::COUNT, FIELD + FIELDS>(parts.rest, loaded, zipped, guard);
  }
};

template <class It> auto leaves_of(const It &it, Guard guard) {
  return Split<It>::leaves(it, 0, guard);
}

// A functor for CUB. It takes one item of each leaf, and gives the iterator's item as a Result.
template <class Result, class It> struct FromLeaves {
  It it;
  Guard guard;
  template <class... Items> INLINE CubType<Result> operator()(Items... items) const {
    Guard own = guard;
    cuda::std::tuple<Items...> loaded = {items...};
    return to_cub(convert<Result>(Split<It>::template item<0>(it, loaded, own)));
  }
};
