-- The final of a search. The best times of hundreds are partly luck, so their candidates are timed
-- again, interleaved, and only those times choose the winner.
local import = ...
local lists = import "util/lists"
local timer = import "timer"
local tuning = import "report/tuning"

local finals = {MAX_FINALISTS = 10}

local MAX_SLOWDOWN = 1.25

local function leaders(rows)
  local ranked = tuning.ranked(rows)
  return lists.filter(lists.take(ranked, finals.MAX_FINALISTS), function(row)
    return tuning.tier(row) == tuning.tier(ranked[1])
  end)
end

---@param rows gpush.Row[]
---@return gpush.Row[] finalists Empty if no row can win.
function finals.choose(rows)
  local best = leaders(rows)
  return lists.filter(best, function(row)
    return row.time.median <= MAX_SLOWDOWN * best[1].time.median
  end)
end

---Gives a row the results of its repeat, which may be a failure.
---@param row gpush.Row
---@param again gpush.Row
function finals.replace(row, again)
  local first = lists.merge(row)
  for field in pairs(first) do row[field] = nil end
  for field, value in pairs(again) do row[field] = value end
  if not row.time then return end
  row.search_time = first.search_time or first.time.median
  row.unchecked_reason = row.unchecked_reason or first.unchecked_reason
  row.unchecked, row.time.unchecked_reason = row.unchecked_reason and true, row.unchecked_reason
end

---Gives each finalist its standing, unless none of them can win any more.
---@param finalists gpush.Row[]
---@param threshold number The least difference that counts, in percent.
---@return boolean has_winner
function finals.decide(finalists, threshold)
  local best = leaders(finalists)
  for i, row in ipairs(best) do
    local verdict = select(4, timer.compare(best[1].time.samples, row.time.samples, threshold / 100,
      row.time.mode ~= "wall"))
    row.standing = i == 1 and "best" or verdict == "SLOW" and "slower" or "tie"
  end
  return best[1] ~= nil
end

return finals
