local gpu = require "gpush"
local t = require "check"

local function count(text, pattern) return select(2, text:gsub(pattern, "")) end

local function triple() return gpu.buffer("i16", {1, 2}):transform("x * 3"):collect() end

t.case("gives the source of what runs, compiled before or not", function()
  local result
  local source = gpu.explain(function() result = triple() end)
  t.is(result, {3, 6})
  t.is({count(source, "Buffer<i16>"), count(source, "lua::multiply")}, {1, 1})
  t.is(gpu.explain(triple), source)
end)

t.case("gives each program once", function()
  local source = gpu.explain(function() triple():select("x > 3") triple() end)
  t.is(count(source, "struct Arguments"), 2)
end)

t.case("whole = true fills in the included files", function()
  t.is(count(gpu.explain(triple), '#include "') > 0, true)
  t.is(count(gpu.explain(triple, {whole = true}), '#include "'), 0)
end)

t.case("refuses misuse, and works after an error", function()
  t.fails("explain: the work must be a function, got 3", function() gpu.explain(3) end)
  t.fails("the work launched nothing", function() gpu.explain(gpu.counting) end)
  t.fails("being explained", function() gpu.explain(function() gpu.explain(triple) end) end)
  t.fails("on purpose", function() gpu.explain(function() triple() error("on purpose") end) end)
  t.is(count(gpu.explain(triple), "struct Arguments"), 1)
end)
