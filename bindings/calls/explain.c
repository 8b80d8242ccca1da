/* gpu.explain: the source, PTX or SASS of what a function launches. */
#include "bindings/core/api.h"
#include "bindings/core/instance.h"

static int run_and_push_transcript(lua_State *L) {
  const Transcript *transcript = lua_touserdata(L, 1);
  lua_call(L, 0, 0);
  lua_pushstring(L, text_string(&transcript->text));
  return 1;
}

static TranscriptForm read_form(lua_State *L) {
  static const char *const names[] = {"source", "ptx", "sass", NULL};
  static const TranscriptForm forms[] = {TRANSCRIPT_SOURCE, TRANSCRIPT_PTX, TRANSCRIPT_SASS};
  int index = push_option(L, 2, "as");
  TranscriptForm form = forms[index ? check_choice(L, index, "form", names) : 0];
  bool is_whole = boolean_option(L, 2, "whole", false);
  if (form == TRANSCRIPT_SOURCE) return is_whole ? TRANSCRIPT_WHOLE_SOURCE : form;
  if (is_whole) raise_error(L, "the option whole is only for as = \"source\"");
  instance_gpu_engine(L);
  return form;
}

/* The work runs in protected mode, so that after an error the cache no longer points to
 * `transcript`. */
static int explain(lua_State *L) {
  expect_options(L, 1, 1, (const char *[]){"as", "whole", NULL});
  if (!lua_isfunction(L, 1)) raise_expected(L, 1, "the work", "a function");
  Transcript transcript = {.form = read_form(L)};
  Cache *cache = &instance_engine(L)->cache;
  if (cache->transcript) raise_error(L, "cannot be called by work that is being explained");
  lua_pushcfunction(L, run_and_push_transcript);
  lua_pushlightuserdata(L, &transcript);
  lua_pushvalue(L, 1);
  cache->transcript = &transcript;
  int status = lua_pcall(L, 2, 1, 0);
  cache->transcript = NULL;
  Error *error = transcript.error ? transcript.error : text_status(&transcript.text);
  transcript.error = NULL;
  transcript_free(&transcript);
  if (status != LUA_OK) {
    error_free(error);
    return lua_error(L);
  }
  raise_on_error(L, error);
  if (lua_rawlen(L, -1) == 0)
    raise_error(L, "the work launched nothing; an iterator runs only when something reads it, as "
                   ":collect() does");
  return 1;
}

const luaL_Reg explain_functions[] = {{"explain", explain}, {NULL, NULL}};
