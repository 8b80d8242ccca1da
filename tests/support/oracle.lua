-- Compares device functions with Lua itself, on the values where they are likeliest to differ.
local gpu = require "gpush"
local check = require "check"

local oracle = {}

local MAX_FIELDS = 32
local min, max, huge = math.mininteger, math.maxinteger, math.huge

oracle.integers = {
  0, 1, -1, 2, -2, 3, -7, 31, 32, -32, 63, -63, 64, -64, 65, 127, -128, 128, 255, 256, 32767,
  -32768, 65535, (1 << 24) + 1, (1 << 31) - 1, 1 << 31, -(1 << 31), -(1 << 31) - 1, (1 << 32) - 1,
  1 << 32, -(1 << 32), (1 << 53) - 1, 1 << 53, (1 << 53) + 1, -(1 << 53) - 1, max - 1, max, min,
  min + 1,
}

oracle.floats = {
  0.0, -0.0, 0.5, -0.5, 0.1, 1.0, -1.0, 2.0, -2.5, 3.0, 10.0, 63.0, -64.0, 127.5, 255.0, 2^24,
  2^31 - 1, 2^31 - 0.5, 2^31, -2^31, -2^31 - 1, 2^32 - 1, 2^32, 2^53 - 1, 2^53, 2^53 + 2, -2^53,
  2^63 - 1024, 2^63, -2^63, -2^63 - 2048, 2^64, 2^-149, 2^-1074, -2^-1074, 2^-1022, 1e308, -1e308,
  huge, -huge, 0 / 0,
}

function oracle.filter(list, keep)
  local kept = {}
  for _, value in ipairs(list) do
    if keep(value) then kept[#kept + 1] = value end
  end
  return kept
end

function oracle.map(list, f)
  local mapped = {}
  for i, value in ipairs(list) do mapped[i] = f(value) end
  return mapped
end

-- The edge values that an item of this type can have.
function oracle.edges(type)
  if type:find("^f") then return oracle.map(oracle.floats, gpu[type]) end
  return oracle.filter(oracle.integers, function(value) return gpu[type](value) == value end)
end

-- An input with every pair of the two lists.
function oracle.pairs(left_type, right_type, lefts, rights)
  local xs, ys = {}, {}
  for _, x in ipairs(lefts or oracle.edges(left_type)) do
    for _, y in ipairs(rights or oracle.edges(right_type)) do xs[#xs + 1], ys[#ys + 1] = x, y end
  end
  return gpu.zip(gpu.buffer(left_type, xs), gpu.buffer(right_type, ys))
end

-- Source text that Lua's compiler folds into a constant, wherever it can.
function oracle.literal(value) return ("(%q)"):format(value) end

function oracle.run(input, f) return gpu.transform(input, f):collect():totable() end

local function as_list(item) return type(item) == "table" and item or {item} end

local function is_near(got, want, tolerance)
  if math.type(got) ~= "float" or math.type(want) ~= "float" then return false end
  if want == 0 or math.abs(want) == huge then return false end
  return math.abs(got - want) <= math.max(tolerance * math.abs(want), 2^-1072)
end

local function show(value)
  return math.type(value) == "float" and ("%.17g (a float)"):format(value) or tostring(value)
end

local function compare_item(arguments, got, want, options)
  for field = 1, math.max(#got, #want) do
    local near = options.tolerance and is_near(got[field], want[field], options.tolerance)
    if not near and not pcall(check.is, got[field], want[field]) then
      error(("%s\nof %s: got %s, want %s"):format(
        options.names and options.names[field] or "result " .. field,
        table.concat(oracle.map(arguments, show), ", "), show(got[field]), show(want[field])), 0)
    end
  end
end

-- Options: `model`, to run in Lua in place of `f`; a relative `tolerance`; the results' `names`.
function oracle.agree(input, f, options)
  options = options or {}
  local items, results = input:totable(), oracle.run(input, f)
  assert(#items > 0 and #results == #items, "there must be a result for each of some items")
  for i, item in ipairs(items) do
    local arguments = as_list(item)
    local want = {(options.model or f)(table.unpack(arguments))}
    compare_item(arguments, as_list(results[i]), want, options)
  end
end

-- Runs `source`, which sees `globals` and may see them change.
function oracle.load(source, globals)
  globals = globals or {}
  globals.math, globals.gpu = math, gpu
  return assert(load(source, "=generated", "t", globals))()
end

-- Checks expressions in x, y and z, with as many in each kernel as a tuple holds.
function oracle.expressions(input, expressions, options)
  options = options or {}
  for first = 1, #expressions, MAX_FIELDS do
    local names = table.move(expressions, first, first + MAX_FIELDS - 1, 1, {})
    local source = ("return function(x, y, z) return (%s) end"):format(table.concat(names, "), ("))
    oracle.agree(input, oracle.load(source, options.globals),
      {names = names, tolerance = options.tolerance})
  end
end

-- Operations by the kinds of their operands. The guards avoid what would be an error in Lua.
local ON_NUMBERS = {"A + B", "A - B", "A * B", "A / B", "A < B", "A <= B", "A == B", "A > B",
  "A >= B", "A ~= B"}
local ON_INTEGERS = {"B ~= 0 and A // B or 0", "B ~= 0 and A % B or 0",
  "B ~= 0 and math.fmod(A, B) or 0", "A & B", "A | B", "A ~ B", "A << B", "A >> B",
  "math.ult(A, B)"}
local ON_FLOATS = {"A // B", "A % B", "math.fmod(A, B)"}
local ON_ONE_KIND = {"math.min(A, B)", "math.max(A, B)"}

-- Every exact operation on the operands `a` and `b`, which are source text.
function oracle.operations(a, a_is_float, b, b_is_float)
  local groups = {ON_NUMBERS, (a_is_float or b_is_float) and ON_FLOATS or ON_INTEGERS,
    a_is_float == b_is_float and ON_ONE_KIND or nil}
  local expressions = {}
  for _, group in ipairs(groups) do
    for _, form in ipairs(group) do
      expressions[#expressions + 1] = form:gsub("[AB]", {A = a, B = b})
    end
  end
  return expressions
end

return oracle
