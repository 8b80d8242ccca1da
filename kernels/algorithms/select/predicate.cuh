// The choice of items by a predicate, for select and partition.
#pragma once

#include "algorithms/select/compact.cuh"

// A test names one of the program's predicates, and says how to call it on any one item. This is
// the test by `keep`.
struct KeepTest {
  using Predicate = Keep;
  static INLINE const Keep &predicate(const Arguments &arguments) { return arguments.keep; }
  static INLINE bool passes(const Arguments &arguments, Guard &guard, Item item) {
    return convert<bool>(arguments.keep(guard, item));
  }
};

// A test's answers, as an input. A vector whose reads were not preloaded goes through this.
template <class Test> struct Answers {
  using Item = flag;
  const Arguments &arguments;
  INLINE flag get(i64 i, Guard &guard) const {
    return convert<flag>(Test::passes(arguments, guard, arguments.in.get(i, guard)));
  }
};

// Chooses the items of a thread tile that pass a test. A predicate divides by a captured value by
// multiplying with its reciprocal, if the value has one (prelude/division.cuh). Testing for the
// reciprocals once, here, removes the test from every division. If a divisor has none, the slow
// path runs before the load, while registers are still free.
template <class Test> struct Chooser {
  using Predicate = typename Test::Predicate;
  using Table = ByteTable<bool, Predicate>;
  KeepMasks<Own> from_slow_path;
  Preloaded<Predicate, Own> preloaded;

  static INLINE void prepare(const Arguments &arguments) {
    if constexpr (Predicate::IS_TABULATED)
      Table::of_block().template fill<Item>(Test::predicate(arguments), guard_for(arguments));
  }

  static INLINE Chooser before_load(const Arguments &arguments, Own own) {
    bool is_quick = Test::predicate(arguments).divides_quickly();
    return {is_quick ? KeepMasks<Own>{} : choose_slowly(arguments, own), {}};
  }

  INLINE void after_load(const Arguments &arguments, Own own, const Items &items) {
    preloaded.load(Test::predicate(arguments), own,
                   [&](int v, int k) { return items.operand(v, k); });
  }

  // The answers for the `skipped` items are of no use, and a predicate that is not safe on any item
  // is not called on them. The slow path also reports the faults that the fast one has noted.
  INLINE KeepMasks<Own> choose(const Arguments &arguments, Own own, const Items &items,
                               const KeepMasks<Own> &skipped = {}) const {
    if (!Test::predicate(arguments).divides_quickly()) return from_slow_path;
    Guard guard = guard_for(arguments).deferring();
    KeepMasks<Own> keep;
    if constexpr (Predicate::IS_TABULATED)
      keep = choose_from_table(items, guard);
    else
      keep = choose_quickly(arguments, own, items, skipped, guard);
    keep = without_padding(own, keep);
    if (guard.has_fault) choose_slowly(arguments, own);
    return keep;
  }

  template <class Bytes>
  static INLINE KeepMasks<Own> choose_from_table(const Bytes &items, Guard &guard) {
    auto &table = Table::of_block();
    table.note_faults(items, guard);
    KeepMasks<Own> keep = {};
    FOR_EACH_ITEM(v, k, Own) keep.masks[v] += table.results[items.vectors[v].bits(k)] << k;
    return keep;
  }

  INLINE KeepMasks<Own> choose_quickly(const Arguments &arguments, Own own, const Items &items,
                                       const KeepMasks<Own> &skipped, Guard &guard) const {
    const Predicate &predicate = Test::predicate(arguments);
    auto item = [&](int v, int k) { return items.operand(v, k); };
    VectorMask quick = quick_vectors(predicate, preloaded, item);
    KeepMasks<Own> keep;
    FOR_EACH_VECTOR(v, Own) {
      auto passes = [&](int k) {
        if (!Predicate::IS_SAFE_ON_ANY_ITEM && skipped.masks[v] >> k & 1) return false;
        return convert<bool>(apply(predicate, preloaded, own, v, k, item(v, k), guard));
      };
      in_best_form(
          quick >> v & 1, guard, [&] { keep.masks[v] = mask_where<Own>(passes); },
          [&](auto) {
            Answers<Test> all = {arguments};
            auto answers = get_singly<VECTOR_ITEMS>(all, own.position(v, 0), own.count(v), guard);
            keep.masks[v] = mask_where<Own>([&](int k) { return answers.at(k); });
          });
    }
    return keep;
  }

  static INLINE KeepMasks<Own> choose_slowly(const Arguments &arguments, Own own) {
    KeepMasks<Own> keep;
    FOR_EACH_VECTOR(v, Own) {
      keep.masks[v] = choose_one_by_one(arguments, own.position(v, 0), own.count(v));
    }
    return keep;
  }

  // It reads the items from the input again, so that its loop need not be unrolled.
  static OUTLINED u32 choose_one_by_one(const Arguments &arguments, i64 first, int count) {
    u32 mask = 0;
#pragma unroll 1
    for (int k = 0; k < count; k++) {
      Guard guard = guard_for(arguments);
      mask |= u32(Test::passes(arguments, guard, get(arguments.in, first + k, guard))) << k;
    }
    return mask;
  }
};

// The steps of a select by the predicate `keep`.
struct Filter : Selection {
  INLINE void prepare() const { Chooser<KeepTest>::prepare(arguments); }

  struct Loaded {
    Chooser<KeepTest> chooser;
    Items items;
  };
  INLINE Loaded load(Own own) const {
    Loaded loaded = {Chooser<KeepTest>::before_load(arguments, own), Selection::load(own).items};
    loaded.chooser.after_load(arguments, own, loaded.items);
    return loaded;
  }

  INLINE KeepMasks<Own> choose(Own own, const Loaded &loaded) const {
    return loaded.chooser.choose(arguments, own, loaded.items);
  }
};
