-- gpush.so in the stock Lua interpreter.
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

t.case("the module exports only luaopen_gpush", function()
  local names = {}
  for name in inspect_module("nm", "-D", "--defined-only"):gmatch("(%S+)\n") do
    table.insert(names, name)
  end
  t.is(names, {"luaopen_gpush"})
end)

t.case("the module links neither Lua, Readline nor CUDA", function()
  local headers = inspect_module("objdump", "-p")
  assert(headers:match("NEEDED%s+libc%.so"), headers)
  for _, name in ipairs {"lua", "readline", "cuda", "nvrtc"} do
    t.is(headers:match("NEEDED%s+(lib" .. name .. "%S*)"), nil)
  end
end)
