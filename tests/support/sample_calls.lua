-- Derives calls of every algorithm from the algorithm table, so that a test which covers them all
-- needs no list of its own.
local sample_calls = {algorithms = require "import" "algorithms"}

-- The arguments of a call, as a list that ends with the options. `value_of(operand, number)` gives
-- an operand's value, or nil to leave it out; the main input has the number 1.
function sample_calls.arguments(algorithm, value_of)
  local arguments, options, outputs = {}, {}, {}
  for number, operand in ipairs(algorithm.operands) do
    local value = operand.kind ~= "count" and value_of(operand, number) or nil
    if operand.position then
      arguments[operand.position] = value
    elseif operand.kind == "output" then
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

return sample_calls
