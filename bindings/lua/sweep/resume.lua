-- Fills in a sweep's rows from the run that it resumes, and says which are left to measure.
local import = ...
local in_hand = import "measure/in_hand"
local label_of = import "sweep/label"
local lists = import "util/lists"
local outcome = import "report/outcome"
local record = import "results/record"
local run = import "results/run"
local settings = import "config/settings"
local union = import "results/union"

---@class gpush.Resume
---@field results gpush.Results
---@field saved table<string, gpush.Row> By the state's key.
local Resume = {}
Resume.__index = Resume

---@param results gpush.Results
---@return gpush.Resume
function Resume.new(results)
  local saved, earlier = {}, run.saved(results)
  for _, row in ipairs(earlier and earlier.rows or {}) do
    ---@cast earlier -nil
    local is_final = not earlier.places[row.params].is_provisional
    saved[union.state_key(earlier, row)] = is_final and row or nil
  end
  return setmetatable({results = results, saved = saved}, Resume)
end

local function restore(resume, row)
  local results = resume.results
  local saved = resume.saved[union.state_key(results, row)]
  local failure = in_hand.earlier_failure(label_of(results, row))
  if failure and not (saved and saved.error) then
    row.error = failure
    return record.save(results, {row})
  end
  for field, value in pairs(saved or {}) do
    if field ~= "params" then row[field] = value end
  end
end

---@param rows gpush.Row[]
---@return gpush.Row[] left Those of the rows that are still not finished.
function Resume:restore(rows)
  return lists.filter(rows, function(row)
    if settings.given.resume and not outcome.is_finished(row) then restore(self, row) end
    return not outcome.is_finished(row)
  end)
end

---The row to measure in place of a group's restored baseline. The other variants are checked and
---timed against it, and it is then dropped.
---@param rows gpush.Row[]
---@return gpush.Row?
function Resume.stand_in(rows)
  local baseline = outcome.baseline(rows)
  return baseline and {params = baseline.params}
end

return Resume
