-- Makes the label by which measure/in_hand.lua knows a state.
local import = ...
local format = import "util/format"
local internals = import "internals"
local lists = import "util/lists"
local states = import "report/states"
local union = import "results/union"

---@param results gpush.Results
---@param row gpush.Row
---@return gpush.Label
return function(results, row)
  local values = lists.map(results.axes, function(axis)
    return format.exact(states.value(axis, row))
  end)
  return {
    token = internals.digest(union.benchmark_key(results) .. table.concat(values, "\0")),
    title = format.line(states.title(results, row)), number = results.number, inner_sweeps = 0,
  }
end
