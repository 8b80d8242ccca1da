/* A Call builds the plain iterator trees and closures of one job from Lua's handles and functions.
 * It reads what the functions capture as it is at that moment.
 *
 * A Call lives on the C stack and owns nothing, so a Lua error leaks nothing. It leaves values on
 * the Lua stack that keep alive all that it points to. */
#pragma once

#include "bindings/handles/handle.h"
#include "kernels/runtime/job.h"

enum { CALL_MAX_NODES = 256 };

/* How much of each of a Call's arrays is in use. */
typedef struct CallUsage {
  int nodes, links, closures, values;
} CallUsage;

typedef struct Call {
  lua_State *L;
  Job job;
  int function_depth; /* How deeply functions are nested through the iterators that they capture. */
  int nodes_visited;  /* Nodes made so far, including those that were dropped again. */
  bool writes_new;    /* In an extra run: an output is a buffer that the work has made. */
  CallUsage used;     /* Restoring an earlier value of this drops all that was made since. */
  Iterator nodes[CALL_MAX_NODES];
  Handle *handles[CALL_MAX_NODES];       /* Each node's handle, or NULL. */
  const Iterator *links[CALL_MAX_NODES]; /* The parts of nodes, and the inputs of closures. */
  Closure closures[CALL_MAX_NODES];
  Word values[PROGRAM_MAX_WORDS];
} Call;

/* The options that every algorithm has. */
#define CALL_OPTIONS "impl", "check_bounds"

/* Starts a job with no algorithm yet. `options` is the stack index of the options, which may be
 * nil, or 0 if the function takes none. */
void call_begin(Call *call, lua_State *L, int options);

/* These build the tree of a handle that has been checked. An unbounded handle's node gets its
 * max_length for a length. Some outputs take their type from the items that are `written`. */
const Iterator *call_input(Call *call, int index);
const Iterator *call_output(Call *call, int index, Type written);

/* Checks an argument, which may be a Lua list, and builds its tree. It must be bounded. */
const Iterator *call_bounded_input(Call *call, int index, const char *what);

/* Copies a node, and its list of parts, into the Call. */
const Iterator *call_node(Call *call, Iterator node);

/* These give `length` items of a tree: a slice starts at `first`, and a prefix at 0. */
const Iterator *call_slice(Call *call, const Iterator *source, int64_t first, int64_t length);
const Iterator *call_prefix(Call *call, const Iterator *source, int64_t length);

/* Storage for a closure, and for its `count` inputs or captured values. */
const Iterator **call_links(Call *call, int count);
Word *call_values(Call *call, int count);
const Closure *call_keep_closure(Call *call, Closure closure);

/* Sets and returns the job's site (see instance_site), which a Call looks up only once. */
int call_site(Call *call);

/* Returns the job, ready for the runner. A finalizer or a metamethod may have run while the trees
 * were built, so this checks again that none of their buffers has been freed. */
Job *call_job(Call *call);

/* Tells the watcher, if there is one, what the job is about to read and write. */
void call_watch(Call *call);

/* Calls call_watch, and runs the job. */
void call_run(Call *call);

/* Runs a copy of all of `in` to the front of `out`, as the Call's job. */
void call_copy(Call *call, const Iterator *in, const Iterator *out);

/* The present type of a readable handle's items. */
Type call_item_type(lua_State *L, int index);

/* The type that the Lua value at the index `value` must fit to be stored in the output at `out`. */
Type call_type_to_store(lua_State *L, int value, int out);
