-- The sentences that sum up a sweep with `compare`: mean speed-ups, or each group's winner.
local import = ...
local format = import "util/format"
local lists = import "util/lists"
local outcome = import "report/outcome"
local states = import "report/states"

local speedups = {}

local MAX_SENTENCES, MEANS_OF_MANY = 8, 3

-- A mean for each variant and baseline. A mean over different baselines would be useless.
local function means_of(results)
  local means, by_name = {}, {}
  for _, rows in ipairs(results.groups) do
    local baseline = outcome.baseline(rows)
    for _, row in ipairs(baseline and rows or {}) do
      if row.verdict then
        local name = ("%s over %s"):format(states.label(results.compared, row),
          states.label(results.compared, baseline))
        local mean = by_name[name] or {name = name, place = #means + 1, logs = 0, count = 0}
        by_name[name], means[mean.place] = mean, mean
        mean.logs, mean.count = mean.logs + math.log(row.speedup), mean.count + 1
      end
    end
  end
  return means
end

local function mean_sentence(mean)
  return ("Geometric mean speed-up of %s: %s (%s)"):format(mean.name,
    format.speedup(math.exp(mean.logs / mean.count)), format.counted(mean.count, "state"))
end

-- The highest of the means that cover `count` groups, since a mean of fewer is not comparable.
local function best_means(means, count)
  local whole = lists.filter(means, function(mean)
    return mean.count == count and mean.logs == mean.logs
  end)
  return lists.take(lists.sorted(whole, function(mean) return -mean.logs end), MEANS_OF_MANY)
end

local function winner_sentence(results, rows)
  local best, baseline = outcome.fastest(rows), outcome.baseline(rows)
  if not best then return nil end
  local fixed = states.label(lists.filter(results.axes, function(axis)
    return not axis.compared
  end), best)
  local margin = best.baseline and ", the baseline" or baseline and best.verdict and
    (", %s over %s (%s)"):format(format.speedup(best.speedup),
      states.label(results.compared, baseline), best.verdict) or ""
  return ("Fastest%s: %s, %s%s%s"):format(fixed == "" and "" or " at " .. fixed,
    states.label(results.compared, best), format.time(outcome.seconds(best.time)), margin,
    best.unchecked and ", unchecked" or "")
end

---A sentence for each variant's mean speed-up. If there are many variants, or only one state of
---each, the sentences give each group's winner and the best means instead.
---@param results gpush.Results
---@return string[]
function speedups.sentences(results)
  local means, most = means_of(results), 0
  for _, mean in ipairs(means) do most = math.max(most, mean.count) end
  if #means <= (most > 1 and MAX_SENTENCES or 1) then return lists.map(means, mean_sentence) end
  local groups = (most == 1 or #results.groups <= MAX_SENTENCES) and results.groups or {}
  local winners = lists.map(groups, function(rows) return winner_sentence(results, rows) end)
  return lists.append(winners, lists.map(most > 1 and best_means(means, most) or {}, mean_sentence))
end

return speedups
