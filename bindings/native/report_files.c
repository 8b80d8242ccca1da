/* Puts reports on disk: the embedded Lua's module "report_files". `check` and a draft's methods
 * give a message if they fail, and otherwise nothing. */
#include "bindings/core/api.h"
#include "bindings/core/embedded.h"
#include "kernels/support/atomic_file.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define DRAFT "gpush.draft"

static Error *make_folder_of(const char *path) {
  const char *slash = strrchr(path, '/');
  if (!slash || slash == path) return NULL;
  Path folder;
  TRY(path_format(&folder, "%.*s", (int)(slash - path), path));
  return folder_make_public(folder.text);
}

static Error *open_draft(AtomicFile *draft, const char *path) {
  TRY(make_folder_of(path));
  return atomic_file_open(draft, path);
}

/* A full disk can still make an empty file. A device is offered no bytes, which /dev/full too
 * refuses. */
static Error *try_writing(AtomicFile *draft) {
  static const char block[4096];
  size_t length = draft->temporary.text[0] ? sizeof block : 0;
  if (write(fileno(draft->file), block, length) >= 0) return NULL;
  return file_error("write", draft->target.text);
}

/* A pipe is not opened: its reader would take the closing for the end of the report. */
static Error *try_draft(AtomicFile *draft, const char *path) {
  struct stat status;
  if (stat(path, &status) == 0 && S_ISFIFO(status.st_mode))
    return access(path, W_OK) == 0 ? NULL : file_error("write", path);
  TRY(open_draft(draft, path));
  return try_writing(draft);
}

static int push_failure(lua_State *L, Error *error) {
  if (!error) return 0;
  lua_pushstring(L, error->message);
  error_free(error);
  return 1;
}

/* check(path): makes the missing folders, and leaves the file as it is. */
static int check(lua_State *L) {
  AtomicFile draft = {0};
  Error *error = try_draft(&draft, luaL_checkstring(L, 1));
  atomic_file_close(&draft);
  return push_failure(L, error);
}

static AtomicFile *check_draft(lua_State *L) { return luaL_checkudata(L, 1, DRAFT); }

static int open_file(lua_State *L) {
  return push_failure(L, open_draft(check_draft(L), luaL_checkstring(L, 2)));
}

static int write_text(lua_State *L) {
  size_t length = 0;
  const char *text = luaL_checklstring(L, 2, &length);
  return push_failure(L, atomic_file_write(check_draft(L), text, length));
}

static int commit(lua_State *L) { return push_failure(L, atomic_file_commit(check_draft(L))); }

static int close_draft(lua_State *L) {
  atomic_file_close(check_draft(L));
  return 0;
}

/* draft(): call its open(path), write(text) and commit() in that order, until one fails. */
static int new_draft(lua_State *L) {
  static const luaL_Reg methods[] = {{"open", open_file},   {"write", write_text},
                                     {"commit", commit},    {"__close", close_draft},
                                     {"__gc", close_draft}, {NULL, NULL}};
  *(AtomicFile *)lua_newuserdatauv(L, sizeof(AtomicFile), 0) = (AtomicFile){0};
  if (luaL_newmetatable(L, DRAFT)) {
    luaL_setfuncs(L, methods, 0);
    lua_pushvalue(L, -1);
    lua_setfield(L, -2, "__index");
  }
  lua_setmetatable(L, -2);
  return 1;
}

/* Gives the path of a new one, or nil and a message. */
static int temporary_folder(lua_State *L) {
  Path path;
  Error *error = folder_make_temporary(&path);
  lua_pushstring(L, error ? NULL : path.text);
  return 1 + push_failure(L, error);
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
  static const luaL_Reg functions[] = {{"check", check},
                                       {"draft", new_draft},
                                       {"temporary_folder", temporary_folder},
                                       {"is_stream", is_stream},
                                       {"exists", exists},
                                       {"formats", formats},
                                       {NULL, NULL}};
  luaL_newlib(L, functions);
  return 1;
}
