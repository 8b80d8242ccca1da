/* Puts reports on disk: the embedded Lua's module "report_files". `check` and `replace` give a
 * message if they fail, and otherwise nothing. */
#include "bindings/api.h"
#include "kernels/support/draft.h"
#include "kernels/support/embedded.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

extern const EmbeddedFile lua_sources[];

static Error *make_folder_of(const char *path) {
  const char *slash = strrchr(path, '/');
  if (!slash || slash == path) return NULL;
  Path folder;
  TRY(path_format(&folder, "%.*s", (int)(slash - path), path));
  return folder_make_public(folder.text);
}

static Error *open_draft(Draft *draft, const char *path) {
  TRY(make_folder_of(path));
  return draft_open(draft, path);
}

/* A pipe is not opened: its reader would take the closing for the end of the report. */
static Error *try_draft(Draft *draft, const char *path) {
  struct stat status;
  if (stat(path, &status) != 0 || !S_ISFIFO(status.st_mode)) return open_draft(draft, path);
  return access(path, W_OK) == 0 ? NULL : error_new("cannot write %s: %s", path, strerror(errno));
}

static Error *write_draft(Draft *draft, const char *path, const char *text, size_t length) {
  TRY(open_draft(draft, path));
  TRY(draft_write(draft, text, length));
  return draft_commit(draft);
}

static int finish(lua_State *L, Draft *draft, Error *error) {
  draft_close(draft);
  if (!error) return 0;
  lua_pushstring(L, error->message);
  error_free(error);
  return 1;
}

/* check(path): makes the missing folders, and leaves the file as it is. */
static int check(lua_State *L) {
  Draft draft = {0};
  return finish(L, &draft, try_draft(&draft, luaL_checkstring(L, 1)));
}

/* replace(path, text) */
static int replace(lua_State *L) {
  size_t length = 0;
  const char *path = luaL_checkstring(L, 1), *text = luaL_checklstring(L, 2, &length);
  Draft draft = {0};
  return finish(L, &draft, write_draft(&draft, path, text, length));
}

/* is_stream(path): whether it is a pipe or a device, where what was written cannot be replaced. */
static int is_stream(lua_State *L) {
  struct stat status;
  lua_pushboolean(L, stat(luaL_checkstring(L, 1), &status) == 0 && !S_ISREG(status.st_mode));
  return 1;
}

static int exists(lua_State *L) {
  lua_pushboolean(L, access(luaL_checkstring(L, 1), F_OK) == 0);
  return 1;
}

/* Lists the files of bindings/lua/formats, without their ending. */
static int formats(lua_State *L) {
  static const char folder[] = "formats/";
  lua_newtable(L);
  for (const EmbeddedFile *file = lua_sources; file->name; file++) {
    if (strncmp(file->name, folder, strlen(folder)) != 0) continue;
    const char *name = file->name + strlen(folder);
    lua_pushlstring(L, name, strcspn(name, "."));
    lua_rawseti(L, -2, (lua_Integer)lua_rawlen(L, -2) + 1);
  }
  return 1;
}

int open_report_files(lua_State *L) {
  static const luaL_Reg functions[] = {{"check", check},         {"replace", replace},
                                       {"is_stream", is_stream}, {"exists", exists},
                                       {"formats", formats},     {NULL, NULL}};
  luaL_newlib(L, functions);
  return 1;
}
