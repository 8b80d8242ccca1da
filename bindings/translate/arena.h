/* The memory of one translation. Lua's collector owns it, so nothing leaks when a Lua error ends
 * the translation. */
#pragma once

#include "bindings/core/arguments.h"

typedef struct Arena {
  lua_State *L;
  int anchor; /* The stack index of the table that keeps the blocks alive. */
  char *next;
  size_t left, total;
} Arena;

/* Pushes the anchor, which must stay on the stack for as long as the memory is used. */
void arena_begin(Arena *arena, lua_State *L);

/* Allocates zeroed memory. */
void *arena_allocate(Arena *arena, size_t count, size_t size);

/* Allocates a block without zeroing it, so that pages which are never used cost nothing. */
void *arena_reserve(Arena *arena, size_t bytes);

const char *arena_string(Arena *arena, const char *text, size_t length);
