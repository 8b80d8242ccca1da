-- What cannot run on the device is refused at the call, with its file, line and construct.
local gpu = require "gpush"
local check = require "check"

-- The body of the function is on line 3, and the body of `helper` on line 7.
local FRAME = [[
local count, helper = 0
local function f(x)
  %s
  return x
end
function helper(x)
  %s
end
return f]]

local function globals()
  return setmetatable({
    p = {1, 2, name = "fast"},
    list = gpu.buffer("i32", 4),
    other = gpu.buffer("i32", 4),
    rows = gpu.buffer("(i32,f32)", 4),
    endless = gpu.counting(),
  }, {__index = _G})
end

local function refusal(text, body, helper_body)
  local f = assert(load(FRAME:format(body, helper_body or ""), "@user.lua", "t", globals()))()
  return check.fails(text, function() gpu.buffer("i32", 4):transform(f):collect() end)
end

local function refuses(body, text, line, helper_body)
  check.case(body .. " " .. (helper_body or ""), function()
    local message = refusal(text, body, helper_body)
    check.is(message:match("user%.lua:%d+"), "user.lua:" .. (line or 3))
  end)
end

refuses("local t = {}", "making a table")
refuses("local t = {x, x}", "making a table")
refuses("local s = 'a' .. x", "string concatenation")
refuses("x = x + '1'", "is a string")
refuses("x = #'abc'", "is a string")
refuses("x = ('abc'):len()", "is a string")
refuses("x = p.name == 'fast'", "is a string")
refuses("x = x + p.name", "is a string ('name')")
refuses("count = count + 1", "assignment to a captured name")
refuses("local n = 0; (function() n = 1 end)()", "assignment to a captured name")
refuses("total = x", "assignment to a global")
refuses("p.last = x", "assignment to a field")
refuses("list[x] = 1", "assignment to an item")
refuses("list[0] = 1", "assignment to an item")
refuses("for _, v in ipairs(p) do x = x + v end", "'ipairs'")
refuses("for v in helper do x = x + v end", "'for ... in' loop")
refuses("local v <close> = nil", "<close>")
refuses("goto b ::a:: x = x + 1 ::b:: if x < 9 then goto a end", "goto into the middle of a loop")

refuses("print(x)", "a C function that the device does not have ('print')")
for _, name in ipairs {"type", "random", "ldexp", "frexp"} do
  if math[name] then refuses(("x = math.%s(x, 1)"):format(name), ("have ('%s')"):format(name)) end
end
refuses("x = missing(x)", "what is called is nil ('missing')")
refuses("x = p(x)", "what is called is a table ('p')")
refuses("x = x(1)", "what is called is a number")
refuses("x = list:totable()", "a method of a buffer")
refuses("if x > 0 then x = f(x - 1) end", "recursion")
refuses("local function g(n) if n > 0 then return g(n - 1) end end g(x)", "recursion")
refuses("x = helper(x)", "recursion", 7, "return f(x)")
refuses("x = helper(x)", "making a table", 7, "return {x}")
refuses("x = helper(x)()", "returning a new function", 7, "return function() return x end")

refuses("x = x + missing", "is nil ('missing')")
refuses("x = x < p.missing", "is nil ('missing')")
refuses("x = x + true", "is a boolean")
refuses("x = -(x > 0)", "is a boolean")
refuses("x = (x > 0 and 1 or nil) + 1", "is nil on some paths")
refuses("x = math.tointeger(x / 2) + 1", "is nil on some paths")
refuses("x = (x > 0 and 1) + 1", "is a boolean on some paths and a number on others")
refuses("x = x + list", "is a buffer or an iterator ('list')")
refuses("x = math.sqrt()", "argument 1 of math.sqrt must be a number")
refuses("x = math.max(x, x > 0)", "argument 2 of math.max must be a number")
refuses("x = gpu.u8(nil)", "the argument of a cast")
refuses("for i = 1, missing do end", "a loop's limit must be a number")

refuses("x = p[x]", "put its items in a gpu.buffer")
refuses("for i = 1, 2 do x = x + p[i] end", "put its items in a gpu.buffer")
refuses("x = x.field", "what is indexed is a number")
refuses("x = list.type", "a position in a buffer or an iterator must be a number")
refuses("x = rows[0][x]", "must be a constant from 1 to 2")
refuses("x = rows[0][0]", "must be a constant from 1 to 2")
refuses("x = rows[0] + 1", "is a tuple")
refuses("x = #x", "the operand of # is a number")
refuses("x = #endless", ":take(n)")
refuses("x = list == other", "an operand of == or ~=")
refuses("x = (x > 0 and list or other)[0]", "depends on the path taken")
refuses("local g do local n = x g = function() return n end end x = g()", "outlives its scope")

-- These refusals concern the function as a whole, so they name its first line.
refuses("x = 'text'", "its result 1 is a string", 2)
refuses("x = nil", "its result 1 is nil", 2)
refuses("if x > 0 then return end", "its result 1 is nil on some paths", 2)
refuses("if x > 0 then return x, x end", "its result 2 is nil on some paths", 2)
refuses("if x > 0 then return true end", "a boolean on some paths and a number on others", 2)
refuses("do return end", "returns nothing", 2)
refuses("while true do end", "never returns", 2)
refuses("do return " .. ("x"):rep(33, ",") .. " end", "returns 33 values", 2)

check.case("a function that grows without measure when inlined", function()
  local f = function(x) return x + 1 end
  for _ = 1, 20 do
    local g = f
    f = function(x) return g(g(x)) end
  end
  check.fails("more than 50000 steps", function() gpu.buffer("i32", 1):transform(f):collect() end)
end)

check.case("recursion through ever new functions", function()
  local function make()
    local p = setmetatable({}, {__index = make})
    return function(x) return p.next(x) end
  end
  check.fails("nest more than 64 deep", function() gpu.buffer("i32", 1):select(make()) end)
end)

check.case("a line far into a long function", function()
  local message = refusal("making a table", ("x = x + 1\n"):rep(200) .. ("\n"):rep(300) .. "x = {}")
  check.is(message:match("user%.lua:%d+"), "user.lua:503")
end)

check.case("a predicate must return a boolean", function()
  local x = gpu.buffer("i32", 4)
  check.fails("0 is true in Lua; write x ~= 0", function() x:select("x % 2") end)
  check.fails("boolean", function() x:select("x > 0, x > 1") end)
end)

check.case("a string is named by its text", function()
  local x = gpu.buffer("i32", 4)
  check.fails('"#{x} > 0":1: making a table', function() x:select("#{x} > 0") end)
  check.fails("is no Lua expression", function() x:select("x >") end)
end)

check.case("what is no device function at all", function()
  local x = gpu.buffer("i32", 4)
  check.fails("a function, or an expression", function() x:select(5) end)
  check.fails("a C function that the device does not have", function() x:select(print) end)
end)

check.case("nothing runs before a refusal", function()
  local out = gpu.buffer("i32", {7, 7})
  check.fails("making a table", function()
    gpu.copy(gpu.counting():transform(function(i) return i < 5 and i or #{} end), out)
  end)
  check.is(out, {7, 7})
end)

check.case("an expression in C's spelling is told Lua's", function()
  for _, text in ipairs {"x != 1", "x > 0 && x < 9", "x < 0 || x > 9", "!(x > 0)"} do
    check.fails("; Lua writes ~=, and, or, not", function() gpu.select({1}, text) end)
  end
end)
