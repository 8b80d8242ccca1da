// Reads a thread tile through any iterator, in two steps. load_tile issues all the loads, and gives
// a lazy tile, which holds what they read as it lay in memory. `operand` then computes one item.
//
// So a tile costs only the registers of the memory that it reads. Positions from a counting
// iterator, the tuples of a zip and the 64-bit results of a function exist one item at a time.
//
// Buffers use wide loads, all in flight at once. Slices, zips, transforms and a permutation's
// indices pass the request on, which keeps the loads wide. Other iterators go item by item.
#pragma once

#include "device/apply.cuh"
#include "device/byte_table.cuh"

// Each kind of iterator has an overload of load_part, and a struct for what that returns. All get a
// deferring guard. `quick_vectors` says where all of a part's functions may use their quick forms
// (kernels/expr/function.h).

template <class T, class Own> struct LoadedPart {
  ThreadItems<T, Own> items;
  INLINE auto operand(int v, int k, Guard &) const { return items.operand(v, k); }
  INLINE VectorMask quick_vectors(Guard &) const { return ALL_VECTORS; }
};

// `item(v, k)` is not called for padding.
template <class T, class Own, class Item>
INLINE LoadedPart<T, Own> load_singly(Own own, Guard &guard, Item item) {
  ThreadItems<T, Own> items = {};
  FOR_EACH_ITEM(v, k, Own) {
    guard.trips = 0;
    items.set(v, k, own.has(v, k) ? item(v, k) : T{});
  }
  return {items};
}

template <class In, class Own> INLINE auto load_part(const In &in, Own own, Guard &guard) {
  return load_singly<typename In::Item>(
      own, guard, [&](int v, int k) { return in.get(own.position(v, k), guard); });
}

template <class T, class Own>
INLINE LoadedPart<T, Own> load_part(const Buffer<T> &buffer, Own own, Guard &) {
  return {get_vectors(buffer, own)};
}

// A whole thread tile of a reversed buffer is a thread tile of the buffer, mirrored.
template <class T, class Own>
INLINE LoadedPart<T, Own> load_part(const Strided<T, Buffer<T>> &in, Own own, Guard &guard) {
  if (in.step == -1 && own.has_all())
    return {mirrored(get_vectors(in.source, own.moved_to(in.place(own.first + Own::SPAN - 1))))};
  const T *from = in.source.data + (own.remaining > 0 ? in.place(own.first) : 0);
  return load_singly<T>(own, guard,
                        [&](int v, int k) { return from[(v * Own::STRIDE + k) * in.step]; });
}

template <class T, class Source, class Own>
INLINE auto load_part(const Slice<T, Source> &slice, Own own, Guard &guard) {
  return load_part(slice.source, own.moved_to(lua::add(slice.first, own.first)), guard);
}

template <class T, class Source, class Indices, class Own>
INLINE LoadedPart<T, Own> load_part(const Permutation<T, Source, Indices> &in, Own own,
                                    Guard &guard) {
  auto indices = load_part(in.indices, own, guard);
  return load_singly<T>(own, guard, [&](int v, int k) {
    i64 place = lua::to_integer(guard, indices.operand(v, k, guard));
    return guard.in_bounds(place, in.extent) ? in.source.get(place, guard) : T{};
  });
}

// An iterator that reads no memory and cannot fault, so that padding needs no test.
template <class In, class Own> struct ComputedPart {
  In in;
  Own own;
  INLINE auto operand(int v, int k, Guard &guard) const {
    return in.get(own.position(v, k), guard);
  }
  INLINE VectorMask quick_vectors(Guard &) const { return ALL_VECTORS; }
};

// A counting iterator that rises by one, and is a multiple of VECTOR_ITEMS at the start of each
// vector. The compiler then knows the low bits of each item, so it computes `i // 32` once for a
// vector, and folds `i & 1` to a constant.
template <class T, class Own> struct AlignedCounterPart {
  u64 first;
  INLINE T operand(int v, int k, Guard &) const {
    return convert<T>(i64(((first & -Own::VECTOR_ITEMS) + v * Own::STRIDE) | k));
  }
  INLINE VectorMask quick_vectors(Guard &) const { return ALL_VECTORS; }
};

template <class T, class Number, class Own>
INLINE auto load_part(const Progression<T, Number> &in, Own own, Guard &) {
  if constexpr (HAS_ALIGNED_COUNTERS && is_integer<Number> && !is_wide<T>)
    return AlignedCounterPart<T, Own>{u64(in.start) + own.first};
  else
    return ComputedPart<Progression<T, Number>, Own>{in, own};
}

template <class T, class Own> INLINE auto load_part(const Constant<T> &in, Own own, Guard &) {
  return ComputedPart<Constant<T>, Own>{in, own};
}

// The fields of two operands as one tuple. Unlike the zip's own type, it keeps narrow integers in
// the i32 to which they were unpacked.
template <class A, class B> struct Joined {
  static constexpr int FIELDS = field_count<A>() + field_count<B>();
  A a;
  B b;
  template <int K> INLINE auto &at(Index<K>) {
    if constexpr (K < field_count<A>())
      return field<K>(a);
    else
      return field<K - field_count<A>()>(b);
  }
};

template <class First, class Rest> struct ZippedParts {
  First first;
  Rest rest;
  INLINE auto operand(int v, int k, Guard &guard) const {
    auto a = first.operand(v, k, guard);
    auto b = rest.operand(v, k, guard);
    return Joined<decltype(a), decltype(b)>{a, b};
  }
  INLINE VectorMask quick_vectors(Guard &guard) const {
    return first.quick_vectors(guard) & rest.quick_vectors(guard);
  }
};

// A buffer in a zip whose items the function uses only on some paths, as in `x == 3 and y or 0`. It
// is loaded after the other parts, and only in the vectors where the function uses it. If few items
// pass the test, most of its memory is never read.
template <class T, class Own> struct LatePart : LoadedPart<T, Own> { Buffer<T> buffer; };

template <class Part, class Own> INLINE void load_late(Part &, Own, VectorMask) {}

template <class T, class Own>
INLINE void load_late(LatePart<T, Own> &part, Own own, VectorMask used) {
  part.items = get_vectors(part.buffer, own, used);
}

template <class First, class Rest, class Own>
INLINE void load_late(ZippedParts<First, Rest> &parts, Own own, VectorMask used) {
  load_late(parts.first, own, used);
  load_late(parts.rest, own, used);
}

// Part i is left for load_late if bit i of LATE is set.
template <u32 LATE, class T, class First, class... Rest, class Own>
INLINE auto load_zipped(const Parts<T, First, Rest...> &parts, Own own, Guard &guard) {
  auto first = [&] {
    if constexpr (LATE & 1)
      return LatePart<typename First::Item, Own>{{}, parts.first};
    else
      return load_part(parts.first, own, guard);
  }();
  if constexpr (sizeof...(Rest) == 0) {
    return first;
  } else {
    auto rest = load_zipped<LATE / 2>(parts.rest, own, guard);
    return ZippedParts<decltype(first), decltype(rest)>{first, rest};
  }
}

template <class T, class... Sources, class Own>
INLINE auto load_part(const Zip<T, Sources...> &zip, Own own, Guard &guard) {
  return load_zipped<0>(zip.parts, own, guard);
}

// Loads what a function is called on. To learn where it uses its late parts, it is called once with
// zeros in their place. The compiler keeps only its tests.
template <class Source, class Function, class Own>
INLINE auto load_arguments(const Source &in, const Function &function, Own own, Guard &guard) {
  if constexpr (Function::LATE_PARTS == 0) {
    return load_part(in, own, guard);
  } else {
    auto source = load_zipped<Function::LATE_PARTS>(in.parts, own, guard);
    VectorMask used = 0;
    FOR_EACH_VECTOR(v, Own) {
      Guard trial = guard.deferring();
#pragma unroll
      for (int k = 0; k < Own::VECTOR_ITEMS; k++) function(trial, source.operand(v, k, trial));
      used |= VectorMask(trial.uses_late_part) << v;
    }
    load_late(source, own, used);
    return source;
  }
}

template <class T, class Source, class Function, class Own> struct TransformedPart {
  HeldFunction<Function> function;
  Own own;
  Source source;
  Preloaded<Function, Own> preloaded;

  INLINE auto operand(int v, int k, Guard &guard) const {
    if constexpr (Function::IS_TABULATED)
      return ByteTable<T, Function>::of_block().results[source.items.vectors[v].bits(k)];
    else
      return convert<T>(apply(*function, preloaded, own, v, k, source.operand(v, k, guard), guard));
  }
  INLINE VectorMask quick_vectors(Guard &guard) const {
    auto argument = [&](int v, int k) { return source.operand(v, k, guard); };
    return source.quick_vectors(guard) & ::quick_vectors(*function, preloaded, argument);
  }
};

template <class T, class Source, class Function, class Own>
INLINE auto load_part(const Transform<T, Source, Function> &in, Own own, Guard &guard) {
  auto source = load_arguments(in.source, in.function, own, guard);
  TransformedPart<T, decltype(source), Function, Own> part = {in.function, own, source};
  part.preloaded.load(in.function, own, [&](int v, int k) { return source.operand(v, k, guard); });
  if constexpr (Function::IS_TABULATED)
    ByteTable<T, Function>::of_block().note_faults(source.items, guard);
  return part;
}

// Reads some items again, one by one, and so reports any fault that they have.
template <class In> OUTLINED void read_again(const In &in, i64 first, int count, Guard guard) {
#pragma unroll 1
  for (int k = 0; k < count; k++) get(in, first + k, guard);
}

// Reads a vector item by item, with all its loads in flight together.
template <int N, class In>
OUTLINED Vector<typename In::Item, N> get_singly(const In &in, i64 first, int count, Guard guard) {
  Guard deferring = guard.deferring();
  auto part =
      load_singly<typename In::Item>(ThreadTile<N, 1, 0>{first, count}, deferring,
                                     [&](int, int k) { return in.get(first + k, deferring); });
  if (deferring.has_fault) read_again(in, first, count, guard.reporting());
  return part.items.vectors[0];
}

template <class In, class Own> struct LazyTile {
  const In *in;
  Own own;
  mutable Guard guard;
  decltype(load_part(*in, own, guard)) part;
  VectorMask quick_vectors;

  // Item (v, k), in a form that converts to In::Item and that device functions take. Its faults are
  // not reported.
  INLINE auto operand(int v, int k) const { return part.operand(v, k, guard); }

  // Calls `use(k, operand)` for each item of vector v, padding included. Then reports the vector's
  // faults, so its input must not have been overwritten yet.
  template <class Use> INLINE void for_each(int v, Use use) const {
    constexpr int N = Own::VECTOR_ITEMS;
    auto use_all = [&](auto item) {
#pragma unroll
      for (int k = 0; k < N; k++) use(k, item(k));
    };
    in_best_form(
        quick_vectors >> v & 1, guard, [&] { use_all([&](int k) { return operand(v, k); }); },
        [&](auto) {
          auto items = get_singly<N>(*in, own.position(v, 0), own.count(v), guard);
          use_all([&](int k) { return items.at(k); });
        });
    report_faults(v);
  }

  // The same with `use(v, k, operand)`, for the first vector and all others that have items.
  template <class Use> INLINE void for_all(Use use) const {
    FOR_EACH_VECTOR(v, Own) {
      if (v > 0 && !own.has(v, 0)) break;
      for_each(v, [&](int k, auto item) { use(v, k, item); });
    }
  }

  template <class T> INLINE Vector<T, Own::VECTOR_ITEMS> vector(int v) const {
    Vector<T, Own::VECTOR_ITEMS> items = {};
    if constexpr (is_same<decltype(part), LoadedPart<T, Own>>)
      items = part.items.vectors[v], report_faults(v);
    else
      for_each(v, [&](int k, auto item) { items.set(k, convert<T>(item)); });
    return items;
  }

  // Computes all vectors with no branch or store between them, so that the functions' own reads are
  // in flight together. Only for programs without preloads, where `quick_vectors` is all or none.
  template <class T> INLINE ThreadItems<T, Own> all_vectors() const {
    ThreadItems<T, Own> items = {};
    auto compute = [&] { FOR_EACH_ITEM(v, k, Own) items.set(v, k, convert<T>(operand(v, k))); };
    in_best_form(quick_vectors != 0, guard, compute, [](auto) {});
    FOR_EACH_VECTOR(v, Own) report_faults(v);
    return items;
  }

  INLINE void report_faults(int v) const {
    if (guard.has_fault) read_again(*in, own.position(v, 0), own.count(v), guard.reporting());
  }
};

template <class In, class Own>
INLINE LazyTile<In, Own> load_tile(const In &in, Own own, Guard guard) {
  Guard deferring = guard.deferring();
  auto part = load_part(in, own, deferring);
  VectorMask quick = HAS_QUICK_FORMS ? part.quick_vectors(deferring) : 0;
  return {&in, own, deferring, part, quick};
}

template <class In, class Own>
INLINE ThreadItemsOf<In, Own> items_of(const LazyTile<In, Own> &tile) {
  ThreadItemsOf<In, Own> items;
  FOR_EACH_VECTOR(v, Own) items.vectors[v] = tile.template vector<typename In::Item>(v);
  return items;
}

// Both steps at once, for a kernel that holds the items themselves.
template <class In, class Own>
INLINE ThreadItemsOf<In, Own> get_tile(const In &in, Own own, Guard guard) {
  return items_of(load_tile(in, own, guard));
}
