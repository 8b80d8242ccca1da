-- The strategy of gpu.bench: every point of the space, one compare group after another.
local import = ...
local arguments = import "util/arguments"
local axes = import "report/axes"
local format = import "util/format"
local lists = import "util/lists"
local shard = import "sweep/shard"

local grid = {}

-- The most points on which `where` is called. That takes some seconds.
local MAX_POINTS = 10000000

local function refuse(results, count)
  arguments.raise("bench", "'%s' has %s states, and a sweep may have %d; split it, drop values, " ..
    "or search it with gpu.tune", results.name, count, axes.MAX_STATES)
end

local function list_states(results, space)
  if space.where and space.size > MAX_POINTS then
    arguments.raise("bench", "'%s' has %s states before where, and may have %d; drop values, or " ..
      "search it with gpu.tune", results.name, format.value(space.size), MAX_POINTS)
  elseif not space.where and space.size > axes.MAX_STATES then
    refuse(results, format.value(space.size))
  end
  for point in space:points() do
    if space:has(point) then space:add_row(results, point) end
    if #results.rows > axes.MAX_STATES then refuse(results, "more than " .. axes.MAX_STATES) end
  end
  if #results.rows == 0 then
    arguments.raise("bench", "where refuses all %d states of '%s'", space.size, results.name)
  end
  results.size = #results.rows
  results.groups =
    lists.group(results.rows, function(row) return results.places[row.params].group end)
end

---Gives the results a row for each state of this process's shard.
---@param results gpush.Results
---@param space gpush.Space
---@return gpush.Strategy
function grid.strategy(results, space)
  list_states(results, space)
  shard.narrow(results)
  local given = 0
  return {caller = "bench", total = #results.rows, next = function()
    given = given + 1
    return results.groups[given]
  end}
end

return grid
