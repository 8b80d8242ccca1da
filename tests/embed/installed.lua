-- An installed gpush, which .ci/install runs on this file from an empty folder.
local command = require "command"
local t = require "check"

local prefix = command.program:match("^(.*)/bin/gpush$")
local from_deb = prefix == "/usr"
local data = prefix .. "/share/gpush"
local sweep = data .. "/scripts/sweep_select.lua"

local function output(words)
  local result = command.run(words)
  command.ends(result, 0, "out")
  return result.out
end

local function write(path, text) assert(assert(io.open(path, "w")):write(text)):close() end

local files = {}
local listing = from_deb and output {"dpkg", "--listfiles", "gpush"} or output {"find", prefix}
for path in listing:gmatch("[^\n]+") do files[#files + 1] = path:sub(#prefix + 2) end

local function find(pattern)
  for _, file in ipairs(files) do
    if file:find("^" .. pattern .. "$") then return prefix .. "/" .. file end
  end
  error("nothing installed matches " .. pattern, 2)
end

-- Lua and CMake must find the .deb's files without any search path being set.
local function build(source, folder)
  local hint = not from_deb and "-DCMAKE_PREFIX_PATH=" .. prefix or nil
  output {"cmake", "-S", source, "-B", folder, hint}
  output {"cmake", "--build", folder}
end

local function stock_lua(...)
  if from_deb then return command.run {command.stock_lua, "-E", ...} end
  local path = find("lib.*/lua/5%.4/gpush%.so"):gsub("gpush%.so$", "?.so")
  return command.run {"env", "LUA_CPATH=" .. path, command.stock_lua, ...}
end

t.case("all parts are there", function()
  for _, pattern in ipairs {"include/gpush.h", "share/man/man1/gpush.1.*",
    "share/bash%-completion/completions/gpush", "share/gpush/scripts/definitions/gpush.lua",
    "share/gpush/examples/persistent_kernel.cu", "share/doc/gpush/README.md",
    "share/doc/gpush/docs/embedding.md", "share/doc/gpush/docs/CHANGELOG.md"} do
    find(pattern)
  end
end)

t.case("nothing of the tests, the bundle or the build is there", function()
  for _, file in ipairs(files) do
    for _, pattern in ipairs {"_test", "tests", "bundle", "liblua", "%.sh$", "%.a$",
      "^[^/]+%.%a", "scripts/dev/reference"} do
      assert(not file:find(pattern), file)
    end
  end
  for _, file in ipairs {command.program, find "lib.*/libgpush%.so%.0"} do
    t.is(output {"objdump", "-p", file}:match("R[UN]*PATH[^\n]*"), nil)
  end
  local bridge = output {"objdump", "-p", find "lib.*/libbridge%.so"}
  assert(bridge:match("R[UN]*PATH +([^\n]*)"):find("^$ORIGIN[^:]*$"), bridge)
end)

t.case("the select sweep runs", function()
  command.ends(command.gpush {sweep, "--json", "select.json"}, 0, "out", "| Keep")
  local rows = gpu.results("select.json").rows
  t.is(#rows, 27 * #gpu.impls())
  for _, row in ipairs(rows) do assert(row.time.median > 0) end
end)

t.case("stock Lua finds the module, and runs the sweep", function()
  local setup = "gpu = require 'gpush'; gpu.configure {axis = {'T=i32', 'Keep=50'}}"
  command.ends(stock_lua("-e", setup, sweep), 0, "out", "| Keep")
end)

t.case("every ready script finds its parts", function()
  for _, file in ipairs(files) do
    if file:find("^share/gpush/scripts/s[wc][^/]*%.lua$") then
      command.ends(command.gpush {prefix .. "/" .. file, "--list"}, 0, "out")
    end
  end
end)

t.case("the example of a C host builds and runs", function()
  build(data .. "/examples/embed", "embed")
  command.ends(command.run {"embed/embed", data .. "/examples/embed/filter.lua"}, 0, "out",
    gpu.device().name, "C got 3 items of i32")
end)

t.case("a host of 0.1.0 finds the library under the same soname", function()
  local headers = output {"objdump", "-p", find "lib.*/libgpush%.so"}
  t.is(headers:match("SONAME +(%S+)"), "libgpush.so.0")
end)

-- The host declares the functions of 0.1.0 again, so it compiles only while they keep their types.
t.case("a C++ host of 0.1.0 builds, and shares one copy of the library with require", function()
  write("CMakeLists.txt", ([[
    cmake_minimum_required(VERSION 3.18)
    project(host CXX)
    find_package(gpush 0.1 REQUIRED)
    find_package(gpush %s EXACT REQUIRED)
    add_executable(host host.cpp)
    target_compile_options(host PRIVATE -Wall -Wextra -Wpedantic -Werror)
    target_link_libraries(host gpush::gpush)
  ]]):format(gpu.version))
  write("host.cpp", [[
    #include <gpush.h>
    #include <lua.hpp>
    extern "C" {
    const char *gpush_version(void);
    int luaopen_gpush(lua_State *);
    int gpush_get_device(lua_State *, int *, void **);
    int gpush_push_buffer(lua_State *, void *, const char *, int64_t, void (*)(void *), void *);
    int gpush_get_buffer(lua_State *, int, void **, const char **, int64_t *);
    int gpush_end_buffer(lua_State *, int);
    int gpush_sync(lua_State *);
    }
    int main(int, char **argv) {
      lua_State *L = luaL_newstate();
      luaL_openlibs(L);
      int64_t length = 0;
      if (luaL_dostring(L, argv[1]) || gpush_get_buffer(L, -1, nullptr, nullptr, &length))
        puts(lua_tostring(L, -1));
      printf("%s %d\n", gpush_version(), int(length));
      lua_close(L);
    }
  ]])
  build(".", "host")
  local code = ("package.cpath = %q; return require('gpush').buffer('u8', 5)")
    :format(find "lib.*/lua/5%.4/gpush%.so")
  command.prints(command.run {"host/host", code}, gpu.version .. " 5\n")
end)

-- Debian's Python, whose NumPy .ci/install has installed.
local PYTHON = "/usr/bin/python3"

t.case("the Python package passes its tests in a virtual environment", function()
  output {PYTHON, "-m", "venv", "--without-pip", "--system-site-packages", "venv"}
  local python, package = "venv/bin/python", find "lib.*/dist%-packages/gpush"
  local site = output {python, "-c", "import sysconfig; print(sysconfig.get_path('platlib'))"}
  output {"ln", "-s", package, site:match("[^\n]+")}
  assert(output {python, "-c", "import gpush; print(gpush.__file__)"}:find("/venv/", 1, true))
  local tests = debug.getinfo(1, "S").source:match("^@(.*)/") .. "/../python"
  for _, file in ipairs {"crossing_test.py", "measuring_test.py"} do
    command.ends(command.run {python, "-B", "-m", "unittest", "discover", "-s", tests, "-p", file},
      0, "err", "OK")
  end
end)

if from_deb then
  t.case("Debian's Python finds the package", function()
    command.prints(command.run {PYTHON, "-c", "import gpush; print(gpush.__version__)"},
      gpu.version .. "\n")
  end)

  t.case("the .deb has the program's version", function()
    t.is(output {"dpkg-query", "--show", "--showformat=${Version}", "gpush"}, gpu.version)
  end)

  t.case("the .deb depends on what gpush loads and runs", function()
    local depends = output {"dpkg-query", "--show", "--showformat=${Depends}", "gpush"}
    for _, name in ipairs {"libc6", "liblua5.4", "libreadline", "libjansson", "libxxhash", "libzip",
      "g++"} do
      assert(depends:find(name, 1, true), depends)
    end
    assert(not depends:find("cuda") and not depends:find("cmocka"), depends)
  end)
end
