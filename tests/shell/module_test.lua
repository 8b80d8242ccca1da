-- gpush.so in the stock Lua interpreter, in a foreign host, and in the wrong Lua.
local t = require "check"
local command = require "command"

local function stock_lua(code)
  local find_module = ("package.cpath = %q"):format(command.module)
  return command.run {command.stock_lua, "-E", "-e", find_module, "-e", code}
end

local function inspect_module(tool, ...)
  local words = {tool, ...}
  table.insert(words, command.module)
  local result = command.run(words)
  if result.status == 127 then t.skip("needs " .. tool) end
  t.is(result.status, 0)
  return result.out
end

t.case("require sets no globals", function()
  command.prints(stock_lua [[
    setmetatable(_G, {__newindex = function(_, name) error("set the global " .. name) end})
    print(type(require("gpush").buffer))
  ]], "function\n")
end)

t.case("the module works with no shell around it", function()
  command.prints(stock_lua [[
    local gpu = require "gpush"
    print(table.unpack(gpu.sequence(gpu.buffer("i32", 6)):select("x % 2 == 1"):totable()))
  ]], "1\t3\t5\n")
end)

t.case("a user's globals do not break the module's own Lua", function()
  command.prints(stock_lua [[
    local gpu, print = require "gpush", print
    type, select, pairs, math, string = "i32", 1, {}, nil, nil
    print(#gpu.timeit(os.clock, {timeout = 0.01}).samples > 0)
  ]], "true\n")
end)

-- The host writes the result file as it closes its state.
local function check_tour(run_file)
  local folder <close> = command.folder()
  local tour <close> = command.file(([[
    local names = {}
    for name in pairs(require "gpush") do names[#names + 1] = name end
    table.sort(names)
    print(table.concat(names, " "))
    gpu = require "gpush"
    gpu.configure {json = %q, axis = {"T=i32", "Elements=4096", "Impl=gpush"}, timeout = 0.01}
    dofile "examples/csr_to_coo.lua"
    dofile "scripts/sweep_select.lua"
  ]]):format(folder.path .. "/out.json"))
  local names = {}
  for name in pairs(gpu) do names[#names + 1] = name end
  table.sort(names)
  command.ends(run_file(tour.path), 0, "out", table.concat(names, " ") .. "\n",
    "{0, 0, 2, 2, 2, 3}", "| Keep")
  local rows = gpu.results(folder.path .. "/out.json").rows
  t.is(#rows, 3)
  for _, row in ipairs(rows) do assert(row.time.median > 0) end
end

t.case("stock Lua has the whole API, and runs a sweep", function()
  check_tour(function(path) return stock_lua(("dofile %q"):format(path)) end)
end)

local function foreign(program, words)
  if command.run {"sh", "-c", "command -v " .. program}.status ~= 0 then
    t.skip("needs " .. program)
  end
  -- These hosts do not free all that they allocate.
  local line = {"env", "LUA_CPATH=" .. command.module, "ASAN_OPTIONS=detect_leaks=0"}
  line[#line + 1] = os.getenv("GPUSH_TEST_PRELOAD")
  line[#line + 1], line.input = program, words.input
  return command.run(table.move(words, 1, #words, #line + 1, line))
end

t.case("gringo has the whole API, and runs a sweep", function()
  check_tour(function(path)
    return foreign("gringo", {"--text", input = ("#script (lua) dofile %q #end."):format(path)})
  end)
end)

t.case("gringo's own callbacks use gpush, and catch its errors", function()
  command.prints(foreign("gringo", {"--text", input = [[
    #script (lua)
    local gpu = require "gpush"
    function total(n) return gpu.counting():take(n.number + 1):reduce() end
    function refused() return pcall(gpu.buffer, "i33", 1) and 0 or 1 end
    #end.
    answer(@total(100), @refused()).
  ]]}), "answer(5050,1).\n")
end)

for _, host in ipairs {{"lua5.1", "Lua 5.1"}, {"lua5.2", "Lua 5.2"}, {"lua5.3", "Lua 5.3"},
  {"luajit", "Lua 5.1 or LuaJIT"}} do
  t.case(host[1] .. " is told that gpush needs Lua 5.4", function()
    command.ends(foreign(host[1], {"-e", "print(pcall(require, 'gpush'))"}), 0, "out",
      "false\tgpush needs Lua 5.4, and this program has " .. host[2])
  end)
end

t.case("the module exports only the functions of gpush.h", function()
  local names = {}
  for name in inspect_module("nm", "-D", "--defined-only"):gmatch("(%S+)\n") do
    table.insert(names, name)
  end
  table.sort(names)
  t.is(names, {"gpush_end_buffer", "gpush_get_buffer", "gpush_get_device", "gpush_get_dlpack",
    "gpush_push_buffer", "gpush_push_dlpack", "gpush_sync", "gpush_version", "luaopen_gpush"})
end)

t.case("the module cannot exit, handle a signal, fork or change the environment", function()
  local imports = inspect_module("nm", "-D", "--undefined-only")
  assert(imports:find(" getenv@"), imports)
  for name in ("exit _exit signal sigaction fork system popen setenv putenv unsetenv setlocale "
    .. "chdir umask strtok rand"):gmatch("%S+") do
    assert(not imports:find(" " .. name .. "[@\n]"), name)
  end
end)

t.case("the module links neither Lua, Readline nor CUDA", function()
  local headers = inspect_module("objdump", "-p")
  assert(headers:match("NEEDED%s+libc%.so"), headers)
  for _, name in ipairs {"lua", "readline", "cuda", "nvrtc"} do
    t.is(headers:match("NEEDED%s+(lib" .. name .. "%S*)"), nil)
  end
end)
