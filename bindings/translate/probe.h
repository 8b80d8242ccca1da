/* Probes record what a function captures. A probe is one access on the path from the function to a
 * value that it reads: an upvalue, a field of that upvalue, and so on. A translation stays valid
 * while its probes give the same results. Following them again also gives the captured values for
 * the next launch. */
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

/* Everything about a captured value that a translation may depend on. */
typedef struct ProbeResult {
  ValueKind kind;
  int detail;
  Digest code; /* The digest of a Lua function's bytecode. */
  Type item;   /* The item type of a buffer or an iterator. */
} ProbeResult;

typedef enum Access { ACCESS_NONE, ACCESS_UPVALUE, ACCESS_FIELD, ACCESS_LENGTH } Access;

/* An access to the value of probe `parent`. Probe 0 is the function itself. A field's key is kept
 * in a Lua table, under the probe's number. */
typedef struct Probe {
  Access access;
  int parent;
  int upvalue;
  ProbeResult result;
  int slot; /* The index among the function's captured values, or among its inputs. */
} Probe;

/* Applies the probe to the value at stack index `parent`, and pushes the result. For a field, it
 * pops the key from the top of the stack. */
void probe_follow(lua_State *L, const Probe *probe, int parent);

/* Classifies the value at `index`, and stores a scalar's value. The caller fills in the `item` of
 * an input, which only a call can work out. */
ProbeResult probe_examine(lua_State *L, int index, Word *value);

bool probe_result_equal(const ProbeResult *a, const ProbeResult *b);

static inline bool kind_is_scalar(ValueKind kind) {
  return kind >= KIND_BOOLEAN && kind <= KIND_FLOAT;
}
