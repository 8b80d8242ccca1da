/* What a function captures. Each probe is one move from the function to something that it reads:
 * an upvalue, a field of that, and so on. A translation holds for as long as its probes find the
 * same sorts of things, and following them again yields the values for the next launch. */
#pragma once

#include "bindings/core/arguments.h"
#include "kernels/support/digest.h"

typedef enum ValueKind {
  KIND_NIL,
  KIND_BOOLEAN,
  KIND_INTEGER,
  KIND_FLOAT,
  KIND_TABLE,
  KIND_FUNCTION,
  KIND_BUILTIN, /* `detail` is its number in library.h. */
  KIND_INPUT,   /* `detail` is whether it is bounded. */
  KIND_OTHER,   /* `detail` is its Lua type. */
} ValueKind;

/* All that a translation may depend on. */
typedef struct ProbeResult {
  ValueKind kind;
  int detail;
  Digest code; /* Of a function. */
  Type item;   /* Of an input. */
} ProbeResult;

typedef enum Move { MOVE_NONE, MOVE_UPVALUE, MOVE_FIELD, MOVE_LENGTH } Move;

/* Probe 0 is the function itself. A field's key is in a Lua table, under the probe's number. */
typedef struct Probe {
  Move move;
  int parent;
  int upvalue;
  ProbeResult result;
  int slot; /* Among the captured values, or among the inputs. */
} Probe;

/* Pushes what the probe leads to from the value at `parent`. A field's key is at the top of the
 * stack, and is popped. */
void probe_follow(lua_State *L, const Probe *probe, int parent);

/* Classifies the value at `index`, and stores a scalar's value. The caller fills in the `item` of
 * an input, which only a call can work out. */
ProbeResult probe_examine(lua_State *L, int index, Word *value);

bool probe_result_equal(const ProbeResult *a, const ProbeResult *b);

static inline bool kind_is_scalar(ValueKind kind) {
  return kind >= KIND_BOOLEAN && kind <= KIND_FLOAT;
}
