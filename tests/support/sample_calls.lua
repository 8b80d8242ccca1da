-- Derives calls of every algorithm from the algorithm table, so that a test which covers them all
-- needs no list of its own.
local gpu = require "gpush"

local sample_calls = {algorithms = require "import" "algorithms"}

-- These have the source of another algorithm, with one constant changed.
local TWINS = {argmax = true, exclusive_scan = true, upper_bound = true}

-- A title tells the forms of one function apart.
for _, algorithm in ipairs(sample_calls.algorithms) do
  algorithm.title, algorithm.is_twin = algorithm.name, TWINS[algorithm.name]
  for _, operand in ipairs(algorithm.operands) do
    if operand.chooses_form then algorithm.title = algorithm.name .. " with " .. operand.name end
  end
end

-- The arguments of a call, as a list that ends with the options. `value_of(operand)` gives an
-- operand's value, or nil to leave it out.
function sample_calls.arguments(algorithm, value_of)
  local arguments, options, outputs = {}, {}, {}
  for _, operand in ipairs(algorithm.operands) do
    local value
    if operand.kind ~= "count" then value = value_of(operand) end
    if operand.position then
      arguments[operand.position] = value
    elseif operand.option == "out" then
      table.insert(outputs, value)
    elseif operand.option then
      options[operand.option] = value
    end
  end
  options.out = #outputs > 1 and outputs or outputs[1]
  table.insert(arguments, options)
  return arguments
end

-- Whether the algorithm has an operand of this kind.
function sample_calls.takes(algorithm, kind)
  for _, operand in ipairs(algorithm.operands) do
    if operand.kind == kind then return true end
  end
  return false
end

local RANGE = {min = 0, max = 100}

local function yes() return true end

-- Calls an algorithm on `x` with only the operands that it needs, and its flags off. A sequence
-- makes no tuples, so its output has the type of the first field. A histogram counts that field.
function sample_calls.call(algorithm, x, impl)
  if sample_calls.takes(algorithm, "bins") and x.type:find("^%(") then x = x:transform("x") end
  local is_batch = sample_calls.takes(algorithm, "ranges")
  local stored = sample_calls.takes(algorithm, "sequence") and x.type:match("%w+") or x.type
  local arguments = sample_calls.arguments(algorithm, function(operand)
    if operand.kind == "flag" then return false end
    if RANGE[operand.name] then return RANGE[operand.name] end
    if operand.is_optional then return nil end
    if operand.kind == "bins" then return #x * 4 end
    if operand.kind == "predicate" or operand.kind == "comparator" then return yes end
    if operand.kind == "segments" then return {0, #x} end
    if operand.kind == "limit" then return 10 end
    if operand.kind == "value" then return x[0] end
    if operand.kind == "output" then return gpu.buffer(stored, #x) end
    if operand.name == "from" then return gpu.ranges(x, {0}) end
    if operand.name == "to" then return {gpu.buffer(x.type, #x)} end
    if operand.is_scalar then return is_batch and {#x} or gpu.buffer("u8", #x) end
    return x
  end)
  arguments[#arguments].impl = impl
  gpu[algorithm.name](table.unpack(arguments))
end

return sample_calls
