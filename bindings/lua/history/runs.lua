-- Finds the result files of a history, and reads each one's date and origin.
local import = ...
local dates = import "util/dates"
local lists = import "util/lists"
local outcome = import "report/outcome"
local reader = import "results/reader"
local report_files = import "report_files"
local usage = import "util/usage"

local runs = {}

---@class gpush.HistoryRun
---@field path string
---@field origin gpush.Origin
---@field seconds integer Its date, or else when its file was last written.
---@field is_dated boolean Whether the file holds its date.
---@field is_whole boolean
---@field number? integer Its place in order of date, from 1.

local function files_in(folder, names)
  local found = {}
  for _, name in ipairs(names) do
    local path = folder:gsub("/*$", "/", 1) .. name
    if name:find("^[^.].*%.json$") and not report_files.is_stream(path) then found[path] = true end
  end
  return lists.sorted_keys(found)
end

---The given files, and the files named *.json in the given folders.
---@param operands string[]
---@return string[]
function runs.paths(operands)
  return lists.flatten(lists.map(operands, function(path)
    local names, failure = report_files.list(path)
    if failure then usage.raise("%s", failure) end
    return names and files_in(path, names) or {path}
  end))
end

-- Two files with one date and the same times hold the same run. NVBench's files have no date.
local function fingerprint(list, date)
  local count, sum = 0, 0.0
  for _, results in ipairs(list) do
    for _, row in ipairs(lists.filter(results.rows, outcome.is_measured)) do
      count, sum = count + 1, sum + outcome.seconds(row.time)
    end
  end
  return count > 0 and ("%s %d %a"):format(date, count, sum) or nil
end

local function run_of(path, list)
  local origin = list[1].origin
  local seconds = dates.seconds(origin.date)
  return {
    path = path, origin = origin, is_dated = seconds ~= nil,
    seconds = seconds or report_files.modified(path) or os.time(),
    is_whole = lists.all(list, outcome.is_whole),
  }
end

---Reads one file at a time, so that only one run's samples are in memory.
---@param paths string[]
---@param take fun(run: gpush.HistoryRun, list: gpush.Results[]) Gets each run, in the paths' order.
---@return gpush.HistoryRun[] runs In order of date.
---@return string[] warnings Why each of the other files is left out.
function runs.read(paths, take)
  local all, warnings, seen = {}, {}, {}
  for _, path in ipairs(paths) do
    local list, failure = reader.read(path)
    local key = list and list[1] and fingerprint(list, list[1].origin.date)
    if list and key and not seen[key] then
      seen[key], all[#all + 1] = path, run_of(path, list)
      take(all[#all], list)
    elseif seen[key] ~= path then
      warnings[#warnings + 1] = failure or key and ("%s repeats %s"):format(path, seen[key])
        or path .. " has no measured state"
    end
  end
  all = lists.sorted(all, function(run) return run.seconds end)
  for number, run in ipairs(all) do run.number = number end
  return all, warnings
end

return runs
