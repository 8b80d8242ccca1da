// The choice of items by the program's predicate `keep`, for select and partition.
#pragma once

#include "algorithms/select/compact.cuh"

// The predicate's answers, as an input. A vector whose reads were not preloaded goes through this.
struct Answers {
  using Item = flag;
  const Arguments &arguments;
  INLINE flag get(i64 i, Guard &guard) const {
    return convert<flag>(arguments.keep(guard, arguments.in.get(i, guard)));
  }
};

template <class Predicate, class Bytes>
INLINE KeepMasks<Own> choose_from_table(Own own, const Bytes &items, Guard &guard) {
  auto &table = ByteTable<bool, Predicate>::of_block();
  table.note_faults(items, guard);
  KeepMasks<Own> keep = {};
  FOR_EACH_ITEM(v, k, Own) keep.masks[v] += table.results[items.vectors[v].bits(k)] << k;
  return without_padding(own, keep);
}

// The fast path, which gets a deferring guard. Every captured divisor of the predicate must have a
// reciprocal.
template <class Predicate, class Held>
INLINE KeepMasks<Own> choose_by(const Arguments &arguments, Own own, const Held &items,
                                const Preloaded<Predicate, Own> &preloaded, Guard &guard) {
  if constexpr (Predicate::IS_TABULATED) {
    return choose_from_table<Predicate>(own, items, guard);
  } else {
    const Predicate &predicate = arguments.keep;
    auto item = [&](int v, int k) { return items.operand(v, k); };
    VectorMask quick = quick_vectors(predicate, preloaded, item);
    KeepMasks<Own> keep;
    FOR_EACH_VECTOR(v, Own) {
      auto passes = [&](int k) {
        return apply(predicate, preloaded, own, v, k, item(v, k), guard);
      };
      in_best_form(
          quick >> v & 1, guard, [&] { keep.masks[v] = mask_where<Own>(passes); },
          [&](auto) {
            Answers all = {arguments};
            auto answers = get_singly<VECTOR_ITEMS>(all, own.position(v, 0), own.count(v), guard);
            keep.masks[v] = mask_where<Own>([&](int k) { return answers.at(k); });
          });
    }
    return without_padding(own, keep);
  }
}

// The slow path, for one vector. It reads the items from the input again, so that its loop need not
// be unrolled.
static OUTLINED u32 choose_one_by_one(const Arguments &arguments, i64 first, int count) {
  Guard guard = guard_for(arguments);
  u32 mask = 0;
#pragma unroll 1
  for (int k = 0; k < count; k++)
    mask |= u32(holds(arguments.keep, guard, get(arguments.in, first + k, guard))) << k;
  return mask;
}

// The steps of a select by predicate. A predicate divides by a captured value by multiplying with
// its reciprocal, if the value has one (prelude/division.cuh). Testing for the reciprocals once,
// here, removes the test from every division. If a divisor has none, the slow path runs before the
// load, while registers are still free.
struct Filter : Selection {
  struct Loaded {
    KeepMasks<Own> from_slow_path;
    Items items;
    Preloaded<Keep, Own> preloaded;
  };

  template <class Predicate = Keep> INLINE void prepare() const {
    if constexpr (Predicate::IS_TABULATED)
      ByteTable<bool, Predicate>::of_block().template fill<Item>(arguments.keep,
                                                                 guard_for(arguments));
  }

  INLINE KeepMasks<Own> choose_slowly(Own own) const {
    KeepMasks<Own> keep;
    FOR_EACH_VECTOR(v, Own) {
      keep.masks[v] = choose_one_by_one(arguments, own.position(v, 0), own.count(v));
    }
    return keep;
  }

  INLINE Loaded load(Own own) const {
    Loaded loaded = {arguments.keep.divides_quickly() ? KeepMasks<Own>{} : choose_slowly(own),
                     Selection::load(own).items,
                     {}};
    loaded.preloaded.load(arguments.keep, own,
                          [&](int v, int k) { return loaded.items.operand(v, k); });
    return loaded;
  }

  // The slow path also reports the faults that the fast one has noted.
  INLINE KeepMasks<Own> choose(Own own, const Loaded &loaded) const {
    if (!arguments.keep.divides_quickly()) return loaded.from_slow_path;
    Guard guard = guard_for(arguments).deferring();
    auto keep = choose_by(arguments, own, loaded.items, loaded.preloaded, guard);
    if (guard.has_fault) choose_slowly(own);
    return keep;
  }
};
