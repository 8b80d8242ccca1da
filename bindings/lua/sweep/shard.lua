-- Applies the setting `shard`: of every N groups in a row, each of N shards gets one.
local import = ...
local lists = import "util/lists"
local settings = import "config/settings"

local shard = {}

-- The order rotates from one round to the next, and from one benchmark to the next. Otherwise a
-- shard could get all the large sizes of an axis with N values.
local function owner(group, benchmark, count)
  return (group + group // count + benchmark) % count
end

---Drops the groups that belong to other shards. A sweep inside a state runs whole.
---@param results gpush.Results
function shard.narrow(results)
  local own = settings.given.shard
  if not own or results.within then return end
  local groups, is_own = {}, {}
  for i, rows in ipairs(results.groups) do
    if owner(i - 1, results.number, own.count) == own.index then
      groups[#groups + 1] = rows
      for _, row in ipairs(rows) do is_own[row] = true end
    end
  end
  results.groups = groups
  results.rows = lists.filter(results.rows, function(row) return is_own[row] end)
end

return shard
