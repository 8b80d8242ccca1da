/* A handle is the Lua userdata of a buffer or an iterator: one node of an iterator tree. Its user
 * values keep its parts and its function alive. bindings/calls/call.h turns handles into the plain
 * trees of one call. */
#pragma once

#include "bindings/handles/pending_count.h"

#define BUFFER_NAME "gpush.buffer"
#define ITERATOR_NAME "gpush.iterator"

/* The most nodes in one iterator. This also bounds every recursion over one. */
enum { HANDLE_MAX_NODES = 120 };

typedef struct Handle {
  IteratorKind kind;
  Type type; /* Has no fields if it is worked out at each use, as a transform's type is. */
  Word words[ITERATOR_MAX_WORDS];
  int part_count, node_count;
  bool readable, writable;
  bool was_output; /* An algorithm has stored items through it, so reading it computes nothing. */

  int64_t length;        /* Only an upper bound while `pending` is set: use handle_length. */
  PendingCount *pending; /* The count that decides the length, until that is first asked for. */
  bool is_rest;          /* The length is the upper bound minus the count, not the count. */

  /* For an unbounded handle: how many items it has before a position in some part passes 2^63, or
   * a counting part overflows. */
  int64_t max_length;
} Handle;

/* Pushes an iterator whose parts are the `part_count` handles from index `first_part` on. It is
 * readable if they all are, and likewise writable. */
Handle *handle_push(lua_State *L, IteratorKind kind, int64_t length, int first_part,
                    int part_count);

/* Pushes a zeroed userdata of `size` bytes that starts with the handle of a buffer. */
void *handle_push_buffer(lua_State *L, size_t size, Type type, int64_t length);

/* Gives the handle at the top of the stack the function at `index`. */
void handle_set_function(lua_State *L, int index);

/* Makes the length of the handle at the top of the stack depend on the PendingCount at `index`. */
void handle_set_count(lua_State *L, int index, bool is_rest);

/* NULL if the value is no buffer or iterator. */
Handle *handle_test(lua_State *L, int index);

/* May be UNBOUNDED. Waits for the device if the length depends on a pending count. */
int64_t handle_length(lua_State *L, Handle *handle);

/* The same, but raises an error for an unbounded handle. */
int64_t handle_bounded_length(lua_State *L, Handle *handle, const char *what);

/* The length, or `max_length` if the handle is unbounded. */
int64_t handle_max_length(lua_State *L, Handle *handle);

/* For an unbounded handle: raises an error unless it has `count` items from `first` on. */
void handle_check_max_length(lua_State *L, const Handle *handle, int64_t first, int64_t count);
