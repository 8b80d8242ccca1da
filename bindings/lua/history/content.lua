-- The tables of a history's report, shared by Markdown and HTML.
local import = ...
local dates = import "util/dates"
local format = import "util/format"
local lists = import "util/lists"
local provenance = import "report/provenance"
local report = import "report/report"
local steps = import "history/steps"

local content = {}

local MAX_SPARKLINE, MAX_STEPS_IN_A_CELL = 32, 2

-- A sparkline's height stands for at least this change, so that noise looks small.
local MIN_SPAN = math.log(1.1)

---@param ratio number
---@return string
function content.change_text(ratio) return format.change(ratio - 1, 1) end

---@class gpush.Step
---@field track gpush.Track
---@field ratio number The time after it, over the time before.
---@field run gpush.HistoryRun The first run at the new level.
---@field previous gpush.HistoryRun The last run at the old level.

---@param track gpush.Track
---@return gpush.Step[]
function content.steps(track)
  local list = {}
  for i = 2, #track.levels do
    local before, after = track.levels[i - 1], track.levels[i]
    list[i - 1] = {track = track, ratio = after.seconds / before.seconds,
      run = track.runs[after.first], previous = track.runs[before.last]}
  end
  return list
end

---The state's time in the latest run of its set, over its level, if they differ by more than noise.
---@param track gpush.Track
---@param set gpush.TrackSet
---@return number? ratio
function content.latest_change(track, set)
  local count = #track.times
  if count <= steps.MIN_RUNS or track.runs[count] ~= set.runs[#set.runs] then return nil end
  local ratio = track.times[count] / track.levels[#track.levels].seconds
  return math.max(ratio, 1 / ratio) > track.tolerance and ratio or nil
end

-- With many runs, a cell shows the median of several. Outliers do not stretch the scale.
local function sparkline(track, cell_of, cell_count, set)
  local low, high, buckets, cells = math.huge, -math.huge, {}, {}
  for _, level in ipairs(track.levels) do
    low, high = math.min(low, math.log(level.seconds)), math.max(high, math.log(level.seconds))
  end
  local span = math.max(high - low + 2 * math.log(track.tolerance) / 3, MIN_SPAN)
  for i, run in ipairs(track.runs) do
    buckets[cell_of[run]] = lists.append(buckets[cell_of[run]] or {}, {math.log(track.times[i])})
  end
  for i = 1, cell_count do
    local place = buckets[i] and (steps.median(buckets[i]) - (low + high) / 2) / span + 0.45
    place = place and math.max(0, math.min(place, 0.99))
    cells[i] = place and set.levels[math.floor(place * #set.levels) + 1] or " "
  end
  return table.concat(cells)
end

local function changes_cell(track, set)
  local list, last = content.steps(track), track.runs[#track.runs]
  local hidden, latest = math.max(#list - MAX_STEPS_IN_A_CELL, 0), content.latest_change(track, set)
  local texts = {hidden > 0 and hidden .. " earlier" or nil}
  for i = hidden + 1, #list do
    texts[#texts + 1] = content.change_text(list[i].ratio) .. " at run " .. list[i].run.number
  end
  texts[#texts + 1] = latest and ("(latest %s)"):format(content.change_text(latest))
  if last ~= set.runs[#set.runs] then
    texts[#texts + 1] = ("(last timed in run %d)"):format(last.number)
  end
  return table.concat(texts, ", ")
end

---@param set gpush.TrackSet
---@return string
function content.caption(set)
  return ("%s, %s, %s."):format(set.device.name, set.method, format.counted(#set.runs, "run"))
end

---@param set gpush.TrackSet
---@param glyphs gpush.Glyphs
---@return gpush.PrintedColumn[]
function content.columns(set, glyphs)
  local columns, cell_of, cell_count = {}, {}, math.min(#set.runs, MAX_SPARKLINE)
  for i, run in ipairs(set.runs) do cell_of[run] = (i - 1) * cell_count // #set.runs + 1 end
  local function add(column, text_of) report.add_column(columns, set.rows, column, text_of) end
  report.add_axes(add, set --[[@as gpush.Results]])
  local first, last = set.runs[1].number, set.runs[#set.runs].number
  local title = first == last and "Run " .. first or ("Runs %d-%d"):format(first, last)
  add({title = title, left = true, is_drawing = true},
    function(track) return sparkline(track, cell_of, cell_count, glyphs) end)
  add({title = "First", drop_order = 1}, function(track) return format.time(track.times[1]) end)
  add({title = "Latest"}, function(track) return format.time(track.times[#track.times]) end)
  add({title = "Steps", left = true}, function(track) return changes_cell(track, set) end)
  return columns
end

local function notes_on(run)
  local notes = {not run.is_whole and "unfinished" or nil}
  notes[#notes + 1] = not run.is_dated and "dated by its file" or nil
  return table.concat(notes, ", ")
end

---@param runs gpush.HistoryRun[]
---@return gpush.PrintedColumn[]
function content.run_columns(runs)
  local columns = {}
  local function add(title, text_of)
    report.add_column(columns, runs, {title = title, left = true, free_text = true}, text_of)
  end
  add("Run", function(run) return tostring(run.number) end)
  add("Date", function(run) return dates.text(run.seconds) end)
  add("Tags", function(run) return provenance.tags(run.origin.tags) end)
  add("File", function(run) return run.path end)
  for _, fact in ipairs(provenance.MACHINE_FACTS) do
    add(fact.title, function(run) return fact.text(run.origin) end)
  end
  add("Notes", notes_on)
  return columns
end

---Such as "run 12 (2027-01-12T03:00:00Z, commit=3f62818)". With no tags, it has the file's path.
---@param run gpush.HistoryRun
---@return string
function content.run_text(run)
  return ("run %d (%s, %s)"):format(run.number, dates.text(run.seconds),
    run.origin.tags and provenance.tags(run.origin.tags) or run.path)
end

return content
