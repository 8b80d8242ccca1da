-- Functions that are valid Lua but probably mistakes get a warning or an error. Others get none.
local command = require "command"
local gpu = require "gpush"
local t = require "check"

-- Runs a script that has the items `b`. Gives its warnings, without their prefix, and its output.
local function warnings(script)
  local result = command.gpush {"-e", 'local b = gpu.buffer("i32", {1, 2, 3}) ' .. script}
  command.ends(result, 0, "err")
  local found = {}
  for text in result.err:gmatch("gpush: warning: %(command line%):([^\n]*)") do
    table.insert(found, text)
  end
  return found, result.out
end

-- Checks that the warnings start with these texts.
local function warns(script, ...)
  local found = warnings(script)
  for i, start in ipairs {...} do found[i] = found[i] and found[i]:sub(1, #start) end
  t.is(found, {...})
end

t.case("a comparison with a captured nil warns, and keeps Lua's result", function()
  local found, out = warnings 'local limit = 2; print(b:select("x ~= limit"))'
  t.is(out, "i32[3] {1, 2, 3}\n")
  t.is(found, {"1: select: 'limit' is nil, so == with it is always false and ~= always true; " ..
    "a string sees globals, never locals"})
end)

t.case("the warning names whatever is nil", function()
  warns([[local p, unset = {kept = 2}, nil
    local function same(u, v) return u == v end
    b:select(function(v) return v == p.keep end)
    b:select(function(v) return unset == v or v == p[2] end)
    b:transform(function(v) local k = p.other; return same(v, k) end):collect()
    b:select("x ~= y")
    b:unique {equal = function(u, _, v) return u == v end}]],
    "3: select: 'keep' is nil", "4: select: 'unset' is nil", "4: select: '[2]' is nil",
    "5: collect: 'other' is nil", "6: select: 'y' is nil", "7: unique: argument 3 is nil")
end)

t.case("functions with the same code get their own names", function()
  warns([[local m, n; local f, g = function(v) return v == m end, function(v) return v == n end
    b:select(f)
    b:select(g)]], "2: select: 'm'", "3: select: 'n'")
end)

t.case("each place warns once", function()
  warns([[for _, x in ipairs {b, b, b:view "u32", b} do x:select("x ~= limit") end
    b:select("x ~= limit")
    limit = 2; b:select("x ~= limit")]], "1: select: 'limit'", "2: select: 'limit'")
end)

t.case("tests of optional values do not warn", function()
  warns [[local p, initial = {}, nil
    b:select(function(v) return p.limit == nil or v ~= p.limit end)
    b:select(function(v) return p.fast ~= false and nil == p.slow and v ~= (p.limit or 2) end)
    b:select(function(v, extra) return extra == nil and v > 1 end)
    b:select(function(v)
      local previous = initial
      for i = 1, v do
        if previous == i then return true end
        previous = i * i
      end
      return false
    end)]]
end)

local function pairs_of() return gpu.buffer("(i32,i32)", {{2, 0}, {2, 1}, {1, 0}}) end

t.case("a comparator of tuples must read the right item", function()
  local x = pairs_of()
  local function refuses(body) t.fails("reads no field of the right item", body) end
  t.fails("the right (i32,i32) starts at argument 3, which a string calls z",
    function() x:sort("x < y") end)
  refuses(function() x:sort("y > 0") end)
  refuses(function() x:sort(function(a, b, _, _) return math.abs(a) > math.abs(b) end) end)
  refuses(function() x:zip(x):sort("x < z") end)
  refuses(function() x:unique {equal = "x == y"} end)
  refuses(function() x:run_lengths {equal = "(x > 1) == (y > 1)"} end)
  refuses(function() gpu.unique({{1, true}, {1, true}}, {equal = "x == y"}) end)
  t.is(x, pairs_of())
  t.is(x:unique {equal = "x == z"}, {{2, 0}, {1, 0}})
  t.is(x:unique {equal = "true"}, {{2, 0}})
  t.is(x:unique {equal = function(_, _, _, is_head) return is_head == 0 end}, {{2, 0}, {2, 1}})
  t.is(gpu.zip({1, 1, 2}):unique {equal = "x == y"}, {{1}, {2}})
end)

t.case("right comparators of tuples sort", function()
  t.is(pairs_of():sort("x < z"), {{1, 0}, {2, 0}, {2, 1}})
  t.is(pairs_of():sort("false"), pairs_of())
end)

t.case("a test of one field of the left item warns", function()
  local found, out = warnings 'print(b:zip {1, 0, 1}:unique {equal = "y == 0"})'
  t.is(out, "(i32,i64)[2] {{1, 1}, {2, 0}}\n")
  t.is(#found, 1)
  assert(found[1]:find("equal reads no field of the right item", 1, true), found[1])
end)

t.case("an operator on tuples may keep the left item, but not combine its fields", function()
  local x = pairs_of()
  local function refuses(body) t.fails("the operator reads no field of the right item", body) end
  refuses(function() x:reduce("math.min(x, y), math.max(x, y)") end)
  refuses(function() x:inclusive_scan("x + y, 0") end)
  refuses(function() gpu.reduce({{true, false}}, "x and y, x or y") end)
  t.is(x:reduce("x, y"), {2, 0})
  t.is(x:reduce(function(_, _, c, d) return c, d end), {1, 0})
  t.is({gpu.reduce({4, 5, 6}, "x"), gpu.reduce({4, 5, 6}, "y")}, {4, 6})
end)
