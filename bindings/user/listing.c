#include "bindings/user/listing.h"

static int push_text(lua_State *L) {
  const Text *text = lua_touserdata(L, 1);
  lua_pushlstring(L, text_string(text), text->length);
  return 1;
}

/* The string is made in protected mode, so that a lack of memory does not leak the text. */
int listing_push(lua_State *L, const Recipe *recipe, const Module *module, TranscriptForm form) {
  Text text = {0};
  Error *error = listing_of_kernel(recipe, module, form, &text);
  lua_pushcfunction(L, push_text);
  lua_pushlightuserdata(L, &text);
  int status = error ? LUA_OK : lua_pcall(L, 1, 1, 0);
  text_free(&text);
  raise_on_error(L, error);
  return status == LUA_OK ? 1 : lua_error(L);
}
