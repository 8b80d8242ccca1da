/* The Lua side of a buffer or an iterator. Its user values hold its parts and then its function,
 * which keeps them alive. call.h turns it into a tree for one call. */
#pragma once

#include "bindings/core/instance.h"

#define BUFFER_NAME "gpush.buffer"
#define ITERATOR_NAME "gpush.iterator"

/* The most nodes in one iterator. It also bounds every walk over one. */
enum { HANDLE_MAX_NODES = 120 };

typedef struct Handle {
  IteratorKind kind;
  Type type; /* No fields if it is worked out at each use. */
  Word words[ITERATOR_MAX_WORDS];
  int part_count, node_count;
  bool readable, writable;

  /* While there is a counter, the real length is there and `length` is only its limit. */
  int64_t length;
  int64_t *counter;
  bool may_overrun; /* Unchecked work filled it, so a count beyond the limit has gone unreported. */
  bool length_is_lost; /* It was finalized with its length still on the device. */

  /* Without a length, how many items come before a position in some part would pass 2^63. */
  int64_t max_length;

  struct Handle *complement; /* While it is set, its length is still to be taken off this one's. */

  /* For buffers. A view's base is its user value. */
  struct Handle *base, *owner;
  void *allocation; /* What an owner releases. Its items may start a little further on. */
  int64_t owned_bytes;
  /* For an owner of a host's memory (loan.h): gives it back. */
  void (*give_back)(lua_State *L, struct Handle *owner);
  MemoryKind memory;
  bool freed, has_views;
  bool lent_to_side_stream;
  uint64_t live_at; /* The state's count of frees when this was last seen to be live. */
} Handle;

/* Pushes an iterator over the `part_count` handles from index `first_part` on. It is readable and
 * writable if they all are. */
Handle *handle_push(lua_State *L, IteratorKind kind, int64_t length, int first_part,
                    int part_count);

/* Gives the handle at the top of the stack the function at `index`. */
void handle_set_function(lua_State *L, int index);

/* Makes the handle at the top of the stack, which has no function, shorter by the length of the one
 * at `index`, once that is known. */
void handle_complement(lua_State *L, int index);

/* NULL if the value is no buffer or iterator. */
Handle *handle_test(lua_State *L, int index);

/* These raise an error for what has been freed. An input may be a Lua list, which is uploaded and
 * replaced, in its place on the stack, by a buffer. */
Handle *handle_check(lua_State *L, int index, const char *what);
Handle *handle_check_input(lua_State *L, int index, const char *what);
Handle *handle_check_output(lua_State *L, int index, const char *what);
Handle *handle_check_any(lua_State *L, int index, const char *what); /* An input or an output. */

/* For a buffer: whether it, or one that it is a view of, has been freed. */
bool handle_is_freed(lua_State *L, Handle *handle);
void handle_check_live(lua_State *L, Handle *handle);

/* May be UNBOUNDED. Waits for the device if the length is still there. */
int64_t handle_length(lua_State *L, Handle *handle);
int64_t handle_bounded_length(lua_State *L, Handle *handle, const char *what);

/* Its length, or its reach if it has none. */
int64_t handle_max_length(lua_State *L, Handle *handle);

/* For an unbounded one: raises an error unless it reaches `count` items from `first` on. */
void handle_check_max_length(lua_State *L, const Handle *handle, int64_t first, int64_t count);

/* Lets go of a buffer's memory. Idempotent. */
void handle_release(lua_State *L, Handle *handle);

/* Also lets go of its length, which a complement may need for as long as the handle exists. */
void handle_finalize(lua_State *L, Handle *handle);
