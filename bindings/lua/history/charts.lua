-- The charts of a history: a state's time in each run, over lines at its levels.
local import = ...
local content = import "history/content"
local format = import "util/format"
local lists = import "util/lists"
local scale = import "plot/scale"
local states = import "report/states"

local charts = {}

local MAX_CHARTS, MAX_TICKS = 24, 15

local function run_scale(runs)
  local first, last, ticks = runs[1].number, runs[#runs].number, {}
  for number = first, last, math.max(math.ceil((last - first) / MAX_TICKS), 1) do
    ticks[#ticks + 1] = {value = number, label = tostring(number)}
  end
  local function place(number) return last > first and (number - first) / (last - first) or 0.5 end
  return {place = place, ticks = ticks, is_log = false}
end

-- An outlier may stretch the scale only so far. Beyond that it is drawn at the edge.
local function time_scale(track)
  local low, high = math.huge, 0
  for _, level in ipairs(track.levels) do
    low, high = math.min(low, level.seconds), math.max(high, level.seconds)
  end
  local least, most = low / track.tolerance ^ 2, high * track.tolerance ^ 2
  if not (scale.can_hold(least) and scale.can_hold(most) and least > 0) then return nil end
  for _, seconds in ipairs(track.times) do
    low, high = math.min(low, seconds), math.max(high, seconds)
  end
  return scale.zoomed(math.max(low, least), math.min(high, most), format.time)
end

local function chart_of(set, track)
  local x, y, points = run_scale(set.runs), time_scale(track), {}
  if not y then return nil end
  for i, run in ipairs(track.runs) do
    local seconds = track.times[i]
    points[i] = {x = x.place(run.number), y = y.place(seconds), label = content.run_text(run),
      text = format.time(seconds),
      is_beyond = seconds < y.ticks[1].value or seconds > y.ticks[#y.ticks].value}
  end
  local changes = lists.map(content.steps(track), function(step)
    return ("%s at %s"):format(content.change_text(step.ratio), content.run_text(step.run))
  end)
  local is_cut = lists.find(points, function(point) return point.is_beyond end)
  return {
    title = states.title(set, track), y_title = changes[#changes] or "No step",
    x_title = is_cut and "Run (a diamond is beyond the scale)" or "Run",
    x = x, y = y, series = {{name = "", points = points, colour = 1, style = 1}}, legend = {},
    levels = lists.map(track.levels, function(level)
      return {from = points[level.first].x, to = points[level.last].x, y = y.place(level.seconds)}
    end),
  }
end

local function largest_change(track)
  local largest = 0
  for _, step in ipairs(content.steps(track)) do
    largest = math.max(largest, math.abs(math.log(step.ratio)))
  end
  return largest
end

---A chart for each state. If there are too many, those with the largest steps get one.
---@param set gpush.TrackSet
---@return gpush.Chart[] stepped
---@return gpush.Chart[] flat
---@return string? note Says what is left out.
function charts.of(set)
  local ranked = lists.sorted(#set.runs > 1 and set.rows or {},
    function(track) return -largest_change(track) end)
  local shown = lists.take(ranked, MAX_CHARTS)
  local note = #shown < #ranked and ("%d of the %d states are charted, those with the largest " ..
    "steps first. Choose others with -a."):format(#shown, #ranked) or nil
  local stepped, flat = {}, {}
  for _, track in ipairs(shown) do
    lists.append(largest_change(track) > 0 and stepped or flat, {chart_of(set, track)})
  end
  return stepped, flat, note
end

return charts
