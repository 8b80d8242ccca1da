/* The embedded Lua's module "report_files", which finds and writes result files. `check` and the
 * methods of an atomic file return a message if they fail, and otherwise nothing. */
#include "bindings/core/api.h"
#include "bindings/core/embedded.h"
#include "bindings/core/objects.h"
#include "bindings/native/reason.h"
#include "kernels/support/atomic_file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define ATOMIC_FILE "gpush.atomic_file"

static Error *make_folder_of(const char *path) {
  const char *slash = strrchr(path, '/');
  if (!slash || slash == path) return NULL;
  Path folder;
  TRY(path_format(&folder, "%.*s", (int)(slash - path), path));
  return folder_make_public(folder.text);
}

static Error *open_with_folders(AtomicFile *file, const char *path) {
  TRY(make_folder_of(path));
  return atomic_file_open(file, path);
}

/* Writes a block, since even a full disk can create an empty file. For a device the write has zero
 * bytes, which is harmless and still fails on /dev/full. */
static Error *try_writing(AtomicFile *file) {
  static const char block[4096];
  size_t length = file->temporary.text[0] ? sizeof block : 0;
  if (write(fileno(file->file), block, length) >= 0) return NULL;
  return file_error("write", file->target.text);
}

/* A pipe is not opened, since closing it again would give its reader an end of file. */
static Error *try_file(AtomicFile *file, const char *path) {
  struct stat status;
  if (stat(path, &status) == 0 && S_ISFIFO(status.st_mode))
    return access(path, W_OK) == 0 ? NULL : file_error("write", path);
  TRY(open_with_folders(file, path));
  return try_writing(file);
}

static int push_failure(lua_State *L, Error *error) {
  if (!error) return 0;
  lua_pushstring(L, error->message);
  error_free(error);
  return 1;
}

/* check(path): tests whether the file can be written. Creates missing folders, but does not change
 * the file. */
static int check(lua_State *L) {
  AtomicFile file = {0};
  Error *error = try_file(&file, luaL_checkstring(L, 1));
  atomic_file_close(&file);
  return push_failure(L, error);
}

static AtomicFile *check_file(lua_State *L) { return luaL_checkudata(L, 1, ATOMIC_FILE); }

static int open_file(lua_State *L) {
  return push_failure(L, open_with_folders(check_file(L), luaL_checkstring(L, 2)));
}

static int write_text(lua_State *L) {
  size_t length = 0;
  const char *text = luaL_checklstring(L, 2, &length);
  return push_failure(L, atomic_file_write(check_file(L), text, length));
}

static int commit(lua_State *L) { return push_failure(L, atomic_file_commit(check_file(L))); }

static int close_file(lua_State *L) {
  atomic_file_close(check_file(L));
  return 0;
}

/* atomic_file(): returns a file that replaces its target only when committed. Call open(path),
 * write(text) and commit() in that order, and stop at the first failure. */
static int new_atomic_file(lua_State *L) {
  static const luaL_Reg methods[] = {{"open", open_file},  {"write", write_text},
                                     {"commit", commit},   {"__close", close_file},
                                     {"__gc", close_file}, {NULL, NULL}};
  *(AtomicFile *)lua_newuserdatauv(L, sizeof(AtomicFile), 0) = (AtomicFile){0};
  if (luaL_newmetatable(L, ATOMIC_FILE)) {
    luaL_setfuncs(L, methods, 0);
    lua_pushvalue(L, -1);
    lua_setfield(L, -2, "__index");
  }
  lua_setmetatable(L, -2);
  return 1;
}

/* temporary_folder(): creates a folder, and returns its path, or nil and a message. */
static int temporary_folder(lua_State *L) {
  Path path;
  TRY_OR_GIVE_REASON(L, folder_make_temporary(&path));
  lua_pushstring(L, path.text);
  return 1;
}

static int remove_folder(lua_State *L) {
  folder_remove(luaL_checkstring(L, 1));
  return 0;
}

/* lock(file): locks an open file until it is closed, and keeps it from child processes. Returns
 * false if another process has the lock, or has just removed the file. A file system with no locks
 * counts as free. */
static int lock(lua_State *L) {
  int descriptor = fileno(check_open_file(L, 1));
  struct stat status;
  (void)fcntl(descriptor, F_SETFD, FD_CLOEXEC);
  bool is_taken = flock(descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
  lua_pushboolean(L, !is_taken && fstat(descriptor, &status) == 0 && status.st_nlink > 0);
  return 1;
}

/* copy_permissions(from, to): lets only those use `to` who may use the file `from`, if that exists.
 * The owner keeps full use. A failure is ignored, since some file systems have no permissions. */
static int copy_permissions(lua_State *L) {
  const char *from = luaL_checkstring(L, 1), *to = luaL_checkstring(L, 2);
  struct stat model, status;
  if (stat(from, &model) != 0 || stat(to, &status) != 0) return 0;
  mode_t others = model.st_mode & (S_IRWXG | S_IRWXO);
  /* Whoever may read a folder must also be able to enter it. */
  if (S_ISDIR(status.st_mode)) others |= (others & (S_IRGRP | S_IROTH)) >> 2;
  (void)chmod(to, (status.st_mode & (S_IRWXU | S_ISGID)) | others);
  return 0;
}

/* is_stream(path): whether the path is a pipe or a device, which cannot be rewritten. */
static int is_stream(lua_State *L) {
  struct stat status;
  lua_pushboolean(L, stat(luaL_checkstring(L, 1), &status) == 0 && !S_ISREG(status.st_mode));
  return 1;
}

static int exists(lua_State *L) {
  lua_pushboolean(L, access(luaL_checkstring(L, 1), F_OK) == 0);
  return 1;
}

/* target(path): the file to which a symbolic link leads. Any other path is returned as it is. */
static int target(lua_State *L) {
  Path path;
  Error *error = path_format(&path, "%s", luaL_checkstring(L, 1));
  if (!error) error = atomic_file_follow_links(&path);
  lua_pushstring(L, error ? lua_tostring(L, 1) : path.text);
  error_free(error);
  return 1;
}

/* is_same(a, b): whether both paths lead to one regular file. */
static int is_same(lua_State *L) {
  struct stat a, b;
  bool both_exist = stat(luaL_checkstring(L, 1), &a) == 0 && stat(luaL_checkstring(L, 2), &b) == 0;
  lua_pushboolean(L,
                  both_exist && S_ISREG(a.st_mode) && a.st_dev == b.st_dev && a.st_ino == b.st_ino);
  return 1;
}

static int close_folder(lua_State *L) {
  DIR **folder = lua_touserdata(L, 1);
  if (*folder) closedir(*folder);
  *folder = NULL;
  return 0;
}

/* list(path): returns the names in a folder, in no order. Returns nothing if the path is a file,
 * and nil and a message if it cannot be read. */
static int list(lua_State *L) {
  const char *path = luaL_checkstring(L, 1);
  DIR **folder = push_owner(L, sizeof(DIR *), close_folder);
  lua_toclose(L, -1);
  *folder = opendir(path);
  if (!*folder && errno == ENOTDIR) return 0;
  if (!*folder) return give_reason(L, file_error("read", path));
  lua_newtable(L);
  for (const struct dirent *entry = NULL; (entry = readdir(*folder));) {
    lua_pushstring(L, entry->d_name);
    lua_rawseti(L, -2, (lua_Integer)lua_rawlen(L, -2) + 1);
  }
  return 1;
}

/* modified(path): when the file was last written, in seconds since 1970; or nothing. */
static int modified(lua_State *L) {
  struct stat status;
  if (stat(luaL_checkstring(L, 1), &status) != 0) return 0;
  lua_pushinteger(L, status.st_mtime);
  return 1;
}

/* formats(): lists the modules in bindings/lua/formats, by name. */
static int formats(lua_State *L) {
  static const char folder[] = "formats/";
  lua_newtable(L);
  for (const EmbeddedFile *file = lua_sources; file->name; file++) {
    if (!text_starts_with(file->name, folder)) continue;
    const char *name = file->name + strlen(folder);
    lua_pushlstring(L, name, strcspn(name, "."));
    lua_rawseti(L, -2, (lua_Integer)lua_rawlen(L, -2) + 1);
  }
  return 1;
}

int open_report_files(lua_State *L) {
  static const luaL_Reg functions[] = {{"check", check},
                                       {"atomic_file", new_atomic_file},
                                       {"temporary_folder", temporary_folder},
                                       {"remove_folder", remove_folder},
                                       {"lock", lock},
                                       {"copy_permissions", copy_permissions},
                                       {"is_stream", is_stream},
                                       {"exists", exists},
                                       {"target", target},
                                       {"is_same", is_same},
                                       {"list", list},
                                       {"modified", modified},
                                       {"formats", formats},
                                       {NULL, NULL}};
  luaL_newlib(L, functions);
  return 1;
}
