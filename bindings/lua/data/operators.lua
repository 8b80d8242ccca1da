-- Turns arithmetic on buffers and iterators into the one transform that it spells. For
-- `a * 2 + b` that is a zip of `a` and `b`, transformed by a function that captures the 2:
--
--   local k1 = ...
--   return function(x1, x2) local t1 = x1 * k1; local t2 = t1 + x2; return t2 end
--
-- With one function the translator sees the whole expression, and an input that appears twice is
-- read once. bindings/data/operators.c has checked the operands.
local import = ...
local arguments = import "util/arguments"
local gpu = import "gpush"

local operators = {}

-- A zip has at most 32 parts, and a Lua function at most 200 locals.
local MAX_INPUTS, MAX_OPERATORS = 32, 160

---An operator with its operands. An operand is a number, an input or another term.
---@class gpush.Term
---@field symbol string
---@field left any
---@field right any Nil for a unary operator.

---@type table<any, gpush.Term> The term of each iterator that an operator has made.
local terms = setmetatable({}, {__mode = "k"})

---@type table<string, function> Compiled chunks, by their source.
local chunks = setmetatable({}, {__mode = "v"})

---Returns the variable that holds an operand, after adding what it needs to the function.
---@param operand any
---@param parts {numbers: number[], inputs: any[], lines: string[], names: table<any, string>}
---@return string
local function variable_for(operand, parts)
  if math.type(operand) then
    table.insert(parts.numbers, operand)
    return "k" .. #parts.numbers
  elseif parts.names[operand] then
    return parts.names[operand]
  elseif type(operand) == "userdata" then
    table.insert(parts.inputs, operand)
    parts.names[operand] = "x" .. #parts.inputs
  else
    local left = variable_for(operand.left, parts)
    local value = operand.right and left .. operand.symbol .. variable_for(operand.right, parts)
    local name = "t" .. #parts.lines + 1
    table.insert(parts.lines, ("local %s = %s"):format(name, value or operand.symbol .. left))
    parts.names[operand] = name
  end
  return parts.names[operand]
end

---@param prefix string
---@param count integer
---@return string list Such as "x1, x2".
local function numbered(prefix, count)
  local names = {}
  for i = 1, count do names[i] = prefix .. i end
  return table.concat(names, ", ")
end

---@param symbol string
---@param left any
---@param right any
---@return any iterator
function operators.apply(symbol, left, right)
  local term = {symbol = symbol, left = terms[left] or left, right = terms[right] or right}
  local parts = {numbers = {}, inputs = {}, lines = {}, names = {}}
  local result = variable_for(term, parts)
  if #parts.inputs > MAX_INPUTS or #parts.lines > MAX_OPERATORS then
    arguments.raise("arithmetic", "an expression can have at most %d inputs and %d operators; " ..
      "collect() a part of it first", MAX_INPUTS, MAX_OPERATORS)
  end
  local source = ("local %s = ... return function(%s) %s return %s end"):format(
    numbered("k", math.max(#parts.numbers, 1)), numbered("x", #parts.inputs),
    table.concat(parts.lines, " "), result)
  local chunk = chunks[source] or assert(load(source, "=arithmetic", "t", {}))
  chunks[source] = chunk

  local input = parts.inputs[2] and gpu.zip(table.unpack(parts.inputs)) or parts.inputs[1]
  local iterator = gpu.transform(input, chunk(table.unpack(parts.numbers)))
  terms[iterator] = term
  return iterator
end

return operators
