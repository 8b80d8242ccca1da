-- Finds the steps in a state's times over many runs: the lasting changes that noise cannot explain.
--
-- All the work is on logarithms, so that differences are ratios. First outliers are set aside. Then
-- the rest is cut wherever a cut might be a step. Last, the weakest cut is undone until every cut
-- that is left passes the test.
local import = ...
local lists = import "util/lists"

local steps = {}

---A level must last this many runs. Anything shorter is an outlier.
steps.MIN_RUNS = 3

local MIN_RUNS = steps.MIN_RUNS
local OUTLIER_DEVIATIONS, MIN_DEVIATION = 4, 0.001

-- The chance that noise alone gives a state a step is meant to be below one in this many.
local ODDS = 20000
local MAX_CHANCE_OF_STRAYS = 3e-4

-- The measurements' own intervals give a least noise. They count as this many degrees of freedom.
local EXTRA_DEGREES = 4

-- A cut is tried if it lowers the squared error by this many variances.
local MIN_GAIN = 12

---Some runs in a row in which the time stayed the same. Positions are among the given times.
---@class gpush.Level
---@field first integer
---@field last integer
---@field seconds number The median.

local function median(list, first, last)
  local sorted = table.move(list, first or 1, last or #list, 1, {})
  table.sort(sorted)
  return (sorted[(#sorted + 1) // 2] + sorted[#sorted // 2 + 1]) / 2
end

-- The noise, from the differences between neighbours, which steps and outliers hardly affect.
-- For normal noise their median size is 0.954 deviations.
local function deviation_of(logs, least)
  local sizes = {}
  for i = 2, #logs do sizes[i - 1] = math.abs(logs[i] - logs[i - 1]) end
  return math.max(#sizes > 0 and median(sizes) / 0.954 or 0, least)
end

-- Keeps the points that are near the median of the five around them. That median follows a step.
local function inliers(points, deviation)
  local kept, width = {logs = {}, positions = {}}, 2 * MIN_RUNS - 1
  for i, value in ipairs(points.logs) do
    local first = math.max(math.min(i - width // 2, #points.logs - width + 1), 1)
    local middle = median(points.logs, first, math.min(first + width - 1, #points.logs))
    if math.abs(value - middle) <= OUTLIER_DEVIATIONS * deviation then
      table.insert(kept.logs, value)
      table.insert(kept.positions, points.positions[i])
    end
  end
  return kept
end

-- How much the squared error from `first` to `last` falls if a new mean starts at `cut`.
local function gain_of(sums, first, cut, last)
  local before, after = cut - first, last - cut + 1
  local change = (sums[last] - sums[cut - 1]) / after - (sums[cut - 1] - sums[first - 1]) / before
  return change ^ 2 * before * after / (before + after)
end

local function best_cut(sums, first, last)
  local best, most = nil, -1
  for cut = first + MIN_RUNS, last - MIN_RUNS + 1 do
    local gain = gain_of(sums, first, cut, last)
    if gain > most then best, most = cut, gain end
  end
  return best, most
end

-- Windows of all sizes are searched, since a change that was soon undone hardly moves a long mean.
local function add_cuts(cuts, sums, first, last, least_gain)
  local best, most, width = nil, least_gain, last - first + 1
  while width >= 2 * MIN_RUNS do
    for start = first, last - width // 2, width // 2 do
      local cut, gain = best_cut(sums, start, math.min(start + width - 1, last))
      if gain > most then best, most = cut, gain end
    end
    width = 2 * width // 3
  end
  if not best then return end
  add_cuts(cuts, sums, first, best - 1, least_gain)
  cuts[#cuts + 1] = best
  add_cuts(cuts, sums, best, last, least_gain)
end

local function squared_error(logs, sums, cuts)
  local total = 0
  for i = 2, #cuts do
    local mean = (sums[cuts[i] - 1] - sums[cuts[i - 1] - 1]) / (cuts[i] - cuts[i - 1])
    for j = cuts[i - 1], cuts[i] - 1 do total = total + (logs[j] - mean) ^ 2 end
  end
  return total
end

-- Noise is rarely normal. So a short level is not believed if the longer level beside it strays to
-- about there often enough, outliers included, to do so that many times in a row.
local function may_be_strays(points, short, long)
  local strays = 0
  local first, last = points.positions[long.first], points.positions[long.last]
  for i = first, last do
    local share_of_step = (points.all[i] - long.median) / (short.median - long.median)
    if share_of_step > 0.5 and share_of_step < 2.5 then strays = strays + 1 end
  end
  local count = last - first + 1
  return count * (strays / count) ^ (short.last - short.first + 1) > MAX_CHANCE_OF_STRAYS
end

local function levels_of(logs, cuts)
  local levels = {}
  for i = 2, #cuts do
    local first, last = cuts[i - 1], cuts[i] - 1
    levels[i - 1] = {first = first, last = last, median = median(logs, first, last)}
  end
  return levels
end

local function is_step(points, before, after, limits)
  local short, long = before, after
  if after.last - after.first < before.last - before.first then short, long = after, before end
  return math.abs(after.median - before.median) >= limits.change
    and not may_be_strays(points, short, long)
end

-- Moves each cut to its best place between its neighbours. Returns the position of the weakest cut
-- that fails, if one does. The test is Student's, with the tail taken as (1 + t^2 / n)^(-n / 2).
local function weakest_cut(points, sums, cuts, limits)
  for i = 2, #cuts - 1 do cuts[i] = best_cut(sums, cuts[i - 1], cuts[i + 1] - 1) end
  local logs, levels = points.logs, levels_of(points.logs, cuts)
  local variance = squared_error(logs, sums, cuts) / (#logs - #levels)
  local degrees = #logs - #levels + EXTRA_DEGREES
  local needed = math.max(variance, limits.deviation ^ 2) * degrees *
    ((ODDS * #logs) ^ (2 / degrees) - 1)
  local weakest, least = nil, math.huge
  for i = 2, #levels do
    local gain = gain_of(sums, cuts[i - 1], cuts[i], cuts[i + 1] - 1)
    local passes = gain >= needed and is_step(points, levels[i - 1], levels[i], limits)
    if gain < least and not passes then weakest, least = i, gain end
  end
  return weakest
end

-- The first point of each level, and then one past the last point.
local function cuts_of(points, deviation, limits)
  local sums, cuts, count = {[0] = 0}, {1}, #points.logs
  for i, value in ipairs(points.logs) do sums[i] = sums[i - 1] + value end
  add_cuts(cuts, sums, 1, count, math.max(MIN_GAIN * deviation ^ 2, limits.change ^ 2))
  cuts[#cuts + 1] = count + 1
  while #cuts > 2 do
    local weakest = weakest_cut(points, sums, cuts, limits)
    if not weakest then break end
    table.remove(cuts, weakest)
  end
  return cuts
end

-- A point that was set aside at a step still belongs to a level, if it is near one.
local function close_gap(logs, before, after)
  local reach = math.abs(after.median - before.median) / 2
  for i = before.last + 1, after.first - 1 do
    if math.abs(logs[i] - before.median) < reach then before.last = i end
  end
  for i = after.first - 1, before.last + 1, -1 do
    if math.abs(logs[i] - after.median) < reach then after.first = i end
  end
end

---@param times number[] In the order of the runs. Each is finite, and above 0.
---@param noises number[] Half the widths of the times' 95% intervals, as shares, as far as known.
---@param threshold number The least change that counts, as a share.
---@return gpush.Level[] levels At least one. A step lies between each and the next.
---@return number tolerance A time that is off its level by a greater factor is no mere noise.
function steps.find(times, noises, threshold)
  local all = {logs = lists.map(times, math.log), positions = {}}
  for i = 1, #times do all.positions[i] = i end
  local noise = math.log(1 + (#noises > 0 and median(noises) or 0))
  local limits = {
    deviation = math.max(noise / 1.96, MIN_DEVIATION),
    change = math.max(math.log(1 + threshold), noise),
  }
  local deviation = deviation_of(all.logs, limits.deviation)
  -- Where outliers crowd together, one of them is the median. The second pass removes it.
  local kept = inliers(inliers(all, deviation), deviation)
  if #kept.logs == 0 then kept = all end
  kept.all = all.logs
  local levels = levels_of(kept.logs, cuts_of(kept, deviation, limits))
  for i, level in ipairs(levels) do
    level.first, level.last = kept.positions[level.first], kept.positions[level.last]
    level.seconds = math.exp(level.median)
    if i > 1 then close_gap(all.logs, levels[i - 1], level) end
  end
  return levels, math.exp(math.max(OUTLIER_DEVIATIONS * deviation, limits.change))
end

steps.median = median

return steps
