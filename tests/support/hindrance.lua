-- Runs gpush on a machine that seems to lack some files, or whose disk seems full.
local command = require "command"

local hindrance = {}

-- A library to preload. Paths that contain $HIDDEN seem missing, and writes to paths that contain
-- $FULL fail. If $FULL_AFTER is set, writes fail only once the file of that name exists.
local SOURCE = [[
#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define NEXT(name) ((decltype(&name))dlsym(RTLD_NEXT, #name))

static bool holds(const char *path, const char *variable) {
  return path && getenv(variable) && strstr(path, getenv(variable));
}

extern "C" void *dlopen(const char *path, int flags) {
  return NEXT(dlopen)(holds(path, "HIDDEN") ? "/hidden/by/the/test" : path, flags);
}

extern "C" char *realpath(const char *path, char *real) {
  return NEXT(realpath)(holds(path, "HIDDEN") ? "/hidden/by/the/test" : path, real);
}

extern "C" char *__realpath_chk(const char *path, char *real, size_t) {
  return realpath(path, real);
}

static ssize_t refuse(void *, const char *, size_t) { return errno = ENOSPC, 0; }
static int finish(void *descriptor) { return close((long)descriptor); }

extern "C" FILE *fdopen(int descriptor, const char *mode) {
  char link[64], path[4096] = "";
  snprintf(link, sizeof link, "/proc/self/fd/%d", descriptor);
  bool has_begun = !getenv("FULL_AFTER") || access(getenv("FULL_AFTER"), F_OK) == 0;
  if (has_begun && readlink(link, path, sizeof path - 1) > 0 && holds(path, "FULL"))
    return fopencookie((void *)(long)descriptor, mode, {nullptr, refuse, nullptr, finish});
  return NEXT(fdopen)(descriptor, mode);
}
]]

-- Builds the library in a temporary folder, and returns that folder, for a <close> variable. Its
-- function `gpush` is command.gpush with the library preloaded.
function hindrance.new()
  local folder = command.folder()
  local library = folder.path .. "/hindrance.so"
  command.prints(command.run {
    "c++", "-U_FORTIFY_SOURCE", "-shared", "-fPIC", "-xc++", "-o", library, "-", "-ldl",
    input = SOURCE,
  }, "")
  function folder.gpush(words)
    table.insert(words.env, "LD_PRELOAD=" .. library)
    table.insert(words.env,
      "ASAN_OPTIONS=verify_asan_link_order=0:" .. (os.getenv("ASAN_OPTIONS") or ""))
    return command.gpush(words)
  end
  return folder
end

-- Checks the exit status, and that each text appears exactly once in stdout and stderr together.
function hindrance.says_once(result, status, ...)
  command.ends(result, status, "err")
  local all = (result.out .. result.err):gsub("%s+", " ")
  for _, text in ipairs {...} do
    local count = select(2, all:gsub(text:gsub("%p", "%%%0"), ""))
    if count ~= 1 then
      error(("want %q once, got it %d times in: %s"):format(text, count, all), 2)
    end
  end
end

-- "timed", "failed" or "skipped" for each state in a result file.
function hindrance.outcomes(path)
  local list = {}
  for i, row in ipairs(require("gpush").results(path).rows) do
    list[i] = row.time and "timed" or row.error and "failed" or "skipped"
  end
  return list
end

return hindrance
