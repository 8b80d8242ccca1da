/* One call of an algorithm: turns handles and Lua functions into the plain trees that kernels/
 * takes, reading what the functions capture as it is now.
 *
 * A Call lives on the C stack and owns nothing, so a Lua error leaks nothing. What it points to is
 * kept alive by values that it leaves on the Lua stack. */
#pragma once

#include "bindings/handles/handle.h"
#include "kernels/runtime/job.h"

enum { CALL_MAX_NODES = 256 };

typedef struct CallUsage {
  int nodes, links, closures, values;
} CallUsage;

typedef struct Call {
  lua_State *L;
  Job job;
  int function_depth; /* Functions, within iterators that functions capture. */
  int nodes_visited;  /* Nodes made, with those that were dropped again. */
  CallUsage used;     /* Restoring an earlier value drops what was made since. */
  Iterator nodes[CALL_MAX_NODES];
  Handle *handles[CALL_MAX_NODES];
  const Iterator *links[CALL_MAX_NODES];
  Closure closures[CALL_MAX_NODES];
  Word values[PROGRAM_MAX_WORDS];
} Call;

/* The options that every algorithm has, for its list of known ones. */
#define CALL_OPTIONS "impl", "check_bounds"

/* `options` is the index of a table or of nil, or 0 for the defaults. */
void call_begin(Call *call, lua_State *L, int options);

/* These take a handle that has been checked. An output's type may follow from what is written. The
 * node for an unbounded one has its reach for a length. */
const Iterator *call_input(Call *call, int index);
const Iterator *call_output(Call *call, int index, Type written);

/* Pushes the option `out`, checked, or else a new buffer. Returns its index. */
int call_push_output(Call *call, int options, Type type, int64_t length);

/* Checks an argument, which may be a list, and requires it to be bounded. */
const Iterator *call_bounded_input(Call *call, int index, const char *what);

/* Keeps a node, and its list of parts, for the length of the call. */
const Iterator *call_node(Call *call, Iterator node);

/* Items `first` onward of a tree. */
const Iterator *call_slice(Call *call, const Iterator *source, int64_t first, int64_t length);

/* Room for `count` iterators or captured values, for whoever builds a closure. */
const Iterator **call_links(Call *call, int count);
Word *call_values(Call *call, int count);
const Closure *call_keep_closure(Call *call, Closure closure);

/* The job, for an algorithm that is about to run. Lua code can run while a call is put together,
 * as a finalizer or a metamethod, so this checks once more that no buffer has been freed. */
const Job *call_job(Call *call);

/* The type of a readable handle's items, as it is now. */
Type call_item_type(lua_State *L, int index);
