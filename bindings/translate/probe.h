/* What a function captures. Each probe is one move from the function to something that it reads:
 * an upvalue, a field of that, and so on. A translation holds for as long as its probes find the
 * same sorts of things, and following them again yields the values for the next launch. */
#pragma once

#include "bindings/calls/call.h"

typedef enum Sort {
  SORT_NIL,
  SORT_BOOLEAN,
  SORT_INTEGER,
  SORT_FLOAT,
  SORT_TABLE,
  SORT_FUNCTION,
  SORT_BUILTIN, /* `detail` is its number in library.h. */
  SORT_INPUT,   /* `detail` is whether it is bounded. */
  SORT_OTHER,   /* `detail` is its Lua type. */
} Sort;

/* All that a translation may depend on. */
typedef struct Finding {
  Sort sort;
  int detail;
  Digest code; /* Of a function. */
  Type item;   /* Of an input. */
} Finding;

typedef enum Move { MOVE_NONE, MOVE_UPVALUE, MOVE_FIELD, MOVE_LENGTH } Move;

/* Probe 0 is the function itself. A field's key is in a Lua table, under the probe's number. */
typedef struct Probe {
  Move move;
  int parent;
  int upvalue;
  Finding finding;
  int slot; /* Among the captured values, or among the inputs. */
} Probe;

/* Pushes what the probe leads to from the value at `parent`. A field's key is at the top of the
 * stack, and is popped. */
void probe_follow(lua_State *L, const Probe *probe, int parent);

/* Looks at the value at `index`. Gives the value of a scalar, or the tree of an input. */
Finding probe_examine(Call *call, int index, Word *value, const Iterator **input);

bool finding_equal(const Finding *a, const Finding *b);

static inline bool sort_is_scalar(Sort sort) { return sort >= SORT_BOOLEAN && sort <= SORT_FLOAT; }
