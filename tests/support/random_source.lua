-- Writes random device functions. Each expression has one kind of value, so that the device and Lua
-- must agree on it. Guards ensure that Lua raises no error and that every loop ends.
local oracle = require "oracle"

local random_source = {}

local function pick(list) return list[math.random(#list)] end

-- A form's $i, $f, $b and $m are expressions: integer, float, boolean, and "maybe", which is an
-- integer, a boolean or nil. $I, $F and $s are constants: integer, float, and small.
local ARITHMETIC = {
  "($i + $i)", "($i - $i)", "($i * $i)", "(- $i)", "(~ $i)", "($i & $i)", "($i | $i)", "($i ~ $i)",
  "($i + $s)", "($i - $s)", "($i * $s)", "($i & $I)", "($i << $s)", "($i >> $s)", "($s << $i)",
  "($i >> $i)", "($i // $d)", "($i % $d)", "math.fmod($i, $d)", "($i // ($i | 1))",
  "($i % ($i | 1))", "math.fmod($i, $i | 1)", "math.abs($i)", "math.min($i, $i)",
  "math.max($i, $i)", "gpu.i8($i)", "gpu.u16($i)", "gpu.i32($i)", "gpu.u32($i)",
  "($c and $i or $i)",
}

local FORMS = {
  c = {"($i < $i)", "($i <= $i)", "($i == $i)", "($i ~= $I)", "($i > $s)", "($i >= $I)"},
  i = {
    "($b and $i or $i)", "number_or($m, $i)", "gpu.i32($f)", "gpu.i64($f)", "gpu.u8($b)",
    "math.floor(gpu.i16($f) / 3)", "(math.tointeger($f) or $i)", "list[$i % #list]",
    "rows[$i & 3][1]", "math.max(swap($i, $i))", "(swap($i, $i))", "sum(swap($i, $i))",
    "sum($i, swap($i, $i))", "ones($i)", "twice(ones, $i)", "p.inner:scale($i)",
    table.unpack(ARITHMETIC),
  },
  f = {
    "($f + $f)", "($f - $i)", "($i * $f)", "($i / $i)", "($f / $f)", "($f // $f)", "($f % $f)",
    "($i % $f)", "($f + $s)", "(- $f)", "($f ^ 2)", "math.sqrt($f)", "math.abs($f)",
    "math.min($f, $f)", "math.max($f, $f)", "gpu.f64($i)", "($b and $f or $f)", "rows[$i & 3][2]",
  },
  b = {
    "$c", "$c", "$c", "($f < $f)", "($i <= $f)", "($f < $i)", "($i == $f)", "($f >= $s)",
    "($i < $F)", "(not $b)", "(not $m)", "($b and $b)", "($b or $b)", "($b and $b or $b)",
    "($b == $b)", "($m == $m)", "($m ~= nil)", "($m == false)", "($m == $i)", "($f ~= $m)",
  },
  m = {
    "nil", "$i", "$b", "($b and $i)", "($b and $i or nil)", "($m or $m)", "($m and $m)",
    "($m and $i or $m)", "math.tointeger($f)", "(if_odd($i))",
  },
}

local CONSTANTS = {
  I = function() return pick(oracle.integers) end,
  F = function() return pick(oracle.floats) end,
  s = function() return math.random(4) == 1 and math.random(-66, 66) or math.random(-3, 9) end,
  d = function() return pick {1, -1, 2, 3, -3, 8, -8, 10, 256, 1 << 31, 1 << 32, -(1 << 31)} end,
}
local CONSTANTS_BY_KIND = {
  i = {"$I", "$s", "$s"},
  f = {"$F", "0.25", "-3.0"},
  b = {"true", "false"},
  m = {"nil", "false", "$s"},
}

local function new_scope(outer)
  return setmetatable({outer = outer, depth = outer.depth + 1, names = {}}, {__index = outer})
end

-- A function may read what it captures, but assign only its own variables.
local function visible(scope, kind, to_assign)
  local found = {}
  while scope do
    for _, entry in ipairs(scope.names) do
      if entry.kind == kind and not (to_assign and entry.fixed) then
        table.insert(found, entry.name)
      end
    end
    scope = not (to_assign and rawget(scope, "results")) and rawget(scope, "outer")
  end
  return found
end

local function fresh_name(scope, prefix)
  scope.counter.names = scope.counter.names + 1
  return prefix .. scope.counter.names
end

local function declare(scope, kind, name, fixed)
  name = name or fresh_name(scope, kind)
  table.insert(scope.names, {name = name, kind = kind, fixed = fixed})
  return name
end

local expand

local function leaf(scope, kind)
  local names = visible(scope, kind)
  if #names > 0 and math.random(5) > 1 then return pick(names) end
  return expand(scope, pick(CONSTANTS_BY_KIND[kind]), 0)
end

local function expression(scope, kind, depth)
  if CONSTANTS[kind] then return oracle.literal(CONSTANTS[kind]()) end
  if kind ~= "c" and (depth <= 0 or math.random(5) == 1) then return leaf(scope, kind) end
  return expand(scope, pick(scope.forms[kind]), depth - 1)
end

function expand(scope, form, depth)
  return (form:gsub("%$(%a)", function(kind) return expression(scope, kind, depth or 2) end))
end

local statements = {}
local SIMPLE = {"declaration", "assignment", "assignment", "accumulation", "accumulation", "swap",
  "narrowing", "exit", "call"}
local ANY = {"choice", "choice", "integer_for", "edge_for", "float_for", "while_loop",
  "repeat_loop", "goto_loop", "local_function", table.unpack(SIMPLE)}

local function block(scope, count)
  local lines = {}
  for i = 1, count or math.random(3) do
    lines[i] = statements[pick(scope.depth > 3 and SIMPLE or ANY)](scope)
  end
  return table.concat(lines, "\n")
end

local function any_kind() return pick {"i", "i", "f", "b", "m"} end

function statements.declaration(scope)
  local kind = any_kind()
  local value = expand(scope, "$" .. kind)
  return ("local %s = %s"):format(declare(scope, kind), value)
end

function statements.assignment(scope)
  local kind = any_kind()
  local names = visible(scope, kind, true)
  if #names == 0 then return statements.declaration(scope) end
  return expand(scope, pick(names) .. " = $" .. kind)
end

-- Mixes a value into the result. Without this statement, most of what a function computes would
-- never reach its results.
function statements.accumulation(scope)
  return expand(scope, pick {"hash = hash * 31 + $i", "hash = hash * 3 + ($b and 1 or 2)"})
end

function statements.swap(scope)
  local names = visible(scope, any_kind(), true)
  if #names < 2 then return statements.declaration(scope) end
  local a = table.remove(names, math.random(#names))
  local b = pick(names)
  return pick {("%s, %s = %s, %s"):format(a, b, b, a), ("%s, %s = swap(%s, %s)"):format(a, b, a, b)}
end

function statements.narrowing(scope)
  local form = pick {
    "if V and V ~= true then hash = hash * 5 + V end",
    "if V == nil or V == true or V == false then V = $i end hash = hash ~ V",
    "if not V or true == V then hash = hash + 1 elseif V < $i then hash = hash - V end",
  }
  local value, use = expand(scope, "$m"), expand(scope, form)
  local name = declare(scope, "m")
  return ("local %s = %s %s"):format(name, value, (use:gsub("V", name)))
end

function statements.exit(scope)
  local ways = {"return " .. scope.results}
  if scope.label then ways = {ways[1], "break", "break", "goto " .. scope.label} end
  return expand(scope, ("if $c and $b then %s end"):format(pick(ways)))
end

function statements.choice(scope)
  local text = expand(scope, pick {"if $b then\n", "if $m then\n"}) .. block(new_scope(scope))
  for _ = 1, math.random(0, 2) do
    text = text .. expand(scope, "\nelseif $b then\n") .. block(new_scope(scope))
  end
  if math.random(2) == 1 then text = text .. "\nelse\n" .. block(new_scope(scope)) end
  return text .. "\nend"
end

-- `head` and `tail` may use N, a new name, which is a variable of `kind` if there is one.
local function loop(scope, head, tail, kind)
  local inner, name = new_scope(scope), fresh_name(scope, "n")
  head, tail = expand(scope, head, 1), expand(scope, tail, 1)
  inner.label = fresh_name(scope, "continue")
  if kind then declare(inner, kind, name) end
  return ("%s do\n%s\nend ::%s:: %s"):format(head:gsub("N", name), block(inner), inner.label,
    (tail:gsub("N", name)))
end

function statements.integer_for(scope)
  return loop(scope, pick {
    "for N = 1, $i % 5 do", "for N = $i % 7, 0, -2 do", "for N = $i % 3, $i % 9 / 2 do",
    "for N = $i % 4, $i % 4, $i % 5 - 2 | 1 do", "for N = 3, $i % 9 / -4, -1 do",
  }, "end", "i")
end

-- The start, limit and step are arbitrary, so a separate counter bounds the iterations.
function statements.edge_for(scope)
  local range = pick {{"$i, $i, $i | 1", "i"}, {"$i, $f, $d", "i"}, {"$f, $f, $d", "f"},
    {"$i, $i, 0.5", "f"}}
  local head = "local left = 3 for N = %s do left = left - 1 if left < 0 then break end"
  return "do " .. loop(scope, head:format(range[1]), "end", range[2]) .. " end"
end

function statements.float_for(scope)
  return loop(scope, pick {"for N = 0.5, $i % 4 do", "for N = 1, $i % 2, -0.3 do"}, "end", "f")
end

function statements.while_loop(scope)
  return loop(scope, pick {
    "local N = 0 while N < 4 and $b do N = N + 1",
    "local N = $i & 15 while N > 0 do N = N >> 1",
    "local N = 0 while true do N = N + 1 if N > 3 then break end",
  }, "end")
end

function statements.repeat_loop(scope)
  return loop(scope, "local N = 0 repeat N = N + 1 local done = N > 2", "until done or $b")
end

-- A loop with two entry points.
function statements.goto_loop(scope)
  local name = fresh_name(scope, "n")
  local form = "do local N = 0 if $c then goto midN end ::topN:: do\n%s\nend ::midN:: do\n%s\nend "
    .. "N = N + 1 if N < 3 and $c then goto topN end end"
  local before, between, after = form:gsub("N", name):match("(.*)%%s(.*)%%s(.*)")
  return expand(scope, before) .. block(new_scope(scope), 1) .. between
    .. block(new_scope(scope), 1) .. expand(scope, after)
end

function statements.local_function(scope)
  local inner = new_scope(scope)
  inner.label, inner.results = false, "hash, $f, $m"
  local head = ("(%s, %s, %s) local hash = hash\n"):format(
    declare(inner, "i"), declare(inner, "f"), declare(inner, "m"))
  local body = block(inner) .. expand(inner, "\nreturn hash ~ $i, $f, $m end\n")
  return "local function " .. declare(scope, "function") .. head .. body .. statements.call(scope)
end

function statements.call(scope)
  local functions = visible(scope, "function")
  if #functions == 0 then return statements.accumulation(scope) end
  local call = pick(functions) .. expand(scope, pick {"($i, $f, $m)", "($i, $f)"})
  local integer = declare(scope, "i")
  return ("local %s, %s, %s = %s hash = hash + %s"):format(
    integer, declare(scope, "f"), declare(scope, "m"), call, integer)
end

local function outer_scope(forms, names)
  local scope = {depth = 0, names = {}, counter = {names = 0}, forms = forms}
  for kind, list in pairs(names) do
    for _, name in ipairs(list) do declare(scope, kind, name, true) end
  end
  return scope
end

-- The items that the functions take.
random_source.TYPES = {"i8", "u8", "i16", "u16", "i32", "u32", "i64", "f64"}
local PARAMETERS = "s8, w8, s16, w16, s32, w32, s64, real"
local INTEGERS = {"s8", "w8", "s16", "w16", "s32", "w32", "s64", "k"}

-- Integer expressions on narrow items, which try the translator's reasoning about ranges.
function random_source.expressions(count)
  local scope = outer_scope({i = ARITHMETIC, c = FORMS.c}, {i = INTEGERS})
  local list = {}
  for i = 1, count do list[i] = expand(scope, pick {"$i", "$i", "$i", "$c"}, math.random(2, 4)) end
  return ("return function(%s) return %s end"):format(PARAMETERS, table.concat(list, ",\n")), list
end

local HELPERS = [[
local function swap(a, b) return b, a end
local function if_odd(n) if n & 1 == 1 then return n end end
local function number_or(v, other) if v and v ~= true then return v end return other end
local function sum(first, ...) local a, b = ... return first + a + (b or 0) end
local function twice(f, ...) return f(f(...)) end
local function ones(n)
  local count = 0
  for bit = 0, 4 do count = count + (n >> bit & 1) end
  return count
end
local p = {limit = k, inner = {factor = 3}}
function p.inner:scale(n) return n * self.factor end
]]

-- Reads the globals k (an integer), q (a float), flag, list (of integers) and rows (four tuples of
-- an integer and a float).
function random_source.program()
  local scope = new_scope(outer_scope(FORMS, {
    i = {"p.limit", table.unpack(INTEGERS)}, f = {"real", "q"}, b = {"flag"}, m = {"p.absent"},
  }))
  scope.results = "hash, a, b, u, v, yes, number_or(maybe, -1), not maybe"
  for _, variable in ipairs {"i a", "i b", "f u", "f v", "b yes", "m maybe"} do
    declare(scope, variable:match("(%a) (%a+)"))
  end
  return table.concat({
    HELPERS, ("return function(%s)"):format(PARAMETERS),
    "local hash, a, b, u, v, yes, maybe = 0, s8, w32, real, 1.5, s16 > 0",
    block(scope, math.random(4, 8)), "return " .. scope.results, "end",
  }, "\n")
end

return random_source
