#include "bindings/calls/segments.h"

#include "bindings/core/arguments.h"
#include "kernels/runtime/checks.h"

static OperandValue bind_segment_length(Call *call, int index, int64_t length) {
  int64_t each = 0;
  if (!to_whole(call->L, index, &each) || each < 1)
    raise_expected(call->L, index, "segments", "a whole length of 1 or more, or offsets");
  if (length % each != 0)
    raise_error(call->L, "segments of %I items do not divide the input's %I", (lua_Integer)each,
                (lua_Integer)length);
  Iterator offsets = {ITERATOR_COUNTING, type_of(SCALAR_I64), length / each + 1,
                      .words = {{0}, {each}}};
  return (OperandValue){.items = call_node(call, offsets), .word = {each}};
}

OperandValue bind_segments(Call *call, int index, int64_t length) {
  lua_State *L = call->L;
  if (!lua_istable(L, index) && !lua_isuserdata(L, index))
    return bind_segment_length(call, index, length);
  const Iterator *offsets = call_bounded_input(call, index, "segments");
  if (offsets->length < 1 + (length > 0))
    raise_error(L, "segments needs offsets from 0 to %I, one more than there are segments; got %I",
                (lua_Integer)length, (lua_Integer)offsets->length);
  raise_on_error(L, check_scalars(offsets, "the offsets of segments", false));
  return (OperandValue){.items = offsets};
}
