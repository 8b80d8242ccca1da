// run_lengths on the host.
#include "host/appended.hpp"
#include "host/entry.hpp"
#include "prelude/operators.cuh"

HOST_ENTRY {
  Appended<Firsts> firsts = {arguments.firsts, arguments.capacity, guard};
  Appended<Lengths> lengths = {arguments.lengths, arguments.capacity, guard};
  In::Item before{};
  i64 head = 0;
  for (i64 i = 0; i < arguments.length; i++) {
    In::Item item = get(arguments.in, i, guard);
    if (i == 0 || !holds(function_or<SameItems>(arguments), guard, before, item)) {
      if (i > 0) lengths.add(i - head);
      firsts.add(item);
      head = i;
    }
    before = item;
  }
  if (arguments.length > 0) lengths.add(arguments.length - head);
  firsts.finish(arguments.count);
}
