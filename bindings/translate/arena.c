#include "bindings/translate/arena.h"

#include <string.h>

enum { BLOCK_BYTES = 1 << 16, ALIGNMENT = 8, MAX_BYTES = 1 << 27 };

void arena_begin(Arena *arena, lua_State *L) {
  lua_newtable(L);
  *arena = (Arena){.L = L, .anchor = lua_gettop(L)};
}

void *arena_reserve(Arena *arena, size_t bytes) {
  lua_State *L = arena->L;
  arena->total += bytes;
  if (arena->total > MAX_BYTES) raise_error(L, "the function is too large to translate");
  void *block = lua_newuserdatauv(L, bytes, 0);
  lua_rawseti(L, arena->anchor, (lua_Integer)lua_rawlen(L, arena->anchor) + 1);
  return block;
}

void *arena_allocate(Arena *arena, size_t count, size_t size) {
  size_t bytes = (count * size / ALIGNMENT + 1) * ALIGNMENT;
  if (bytes > arena->left) {
    arena->left = bytes > BLOCK_BYTES ? bytes : BLOCK_BYTES;
    arena->next = arena_reserve(arena, arena->left);
  }
  void *memory = memset(arena->next, 0, bytes);
  arena->next += bytes;
  arena->left -= bytes;
  return memory;
}

const char *arena_string(Arena *arena, const char *text, size_t length) {
  return memcpy(arena_allocate(arena, length + 1, 1), text, length);
}
