-- Keeps the results of every benchmark, and writes them to the files that --json, --csv and the
-- like, or gpu.configure, ask for.
local import = ...
local TimeBudget = import "util/time_budget"
local attempt = import "util/attempt"
local format = import "util/format"
local lists = import "util/lists"
local outcome = import "report/outcome"
local report_files = import "report_files"
local say = import "util/say"
local settings = import "config/settings"

local record = {}

-- The files are also written before the script ends, in case of a crash or a kill. These
-- checkpoints may take the following shares of the elapsed time.
local SHARE_WITHIN_A_SWEEP, SHARE_AFTER_A_SWEEP, NEGLIGIBLE_SECONDS = 0.02, 0.5, 0.02

local recorded, checkpoints, has_warned, finished = {}, TimeBudget.new(), {}, false

local function finished_rows(rows) return lists.filter(rows, outcome.is_finished) end

---A copy of the results without the states that have not finished.
---@param results gpush.Results
---@return gpush.Results
function record.finished_part(results)
  local part = lists.merge(results, {rows = finished_rows(results.rows)})
  part.groups = lists.filter(lists.map(results.groups, finished_rows), next)
  return setmetatable(part, getmetatable(results))
end

-- `may_be_over` is false if more benchmarks may have been meant to run.
local function finished_parts(may_be_over)
  local is_over = may_be_over and #lists.filter(recorded, outcome.is_whole) == #recorded
  local parts = lists.map(recorded, record.finished_part)
  for _, part in ipairs(parts) do part.finished = is_over end
  return lists.filter(parts, function(part) return #part.rows > 0 end)
end

---@return boolean
function record.takes_stdout()
  for _, file in ipairs(settings.files) do
    if file.path == "stdout" then return true end
  end
  return false
end

local function is_stream(file) return import("results/output").is_stream(file.path) end
local function is_replaceable(file) return not is_stream(file) end

-- Writes a checkpoint. A failure gets a warning now, while the user can still free disk space.
-- Only the shell sees how a script ends. In other hosts any sweep may be the last.
local function update_files()
  local parts = finished_parts(not settings.in_shell)
  for _, file in ipairs(#parts > 0 and lists.filter(settings.files, is_replaceable) or {}) do
    local failure = attempt(import("results/output").write, parts, file.format, file.path)
    if failure and not has_warned[file.path] then
      say("warning: %s; it will be tried again", format.text(failure))
      has_warned[file.path] = true
    end
  end
end

local function is_recording() return not finished and #recorded > 0 end

---Call this before a sweep. In a host other than the shell, the files stop saying "finished".
---@param results gpush.Results Its rows may be filled in later.
function record.add(results)
  if #settings.files > 0 then recorded[#recorded + 1] = results end
  if is_recording() and not settings.in_shell then update_files() end
end

---Call this between the states of a sweep. Updates the files if the time budget allows.
function record.checkpoint()
  if is_recording() and checkpoints:allows(SHARE_WITHIN_A_SWEEP) then
    checkpoints:spend(update_files)
  end
end

---Call this after a sweep. A slow update may be put off, but only in the shell: other hosts may
---never call `record.finish`.
function record.conclude()
  local can_wait = settings.in_shell and checkpoints.took > NEGLIGIBLE_SECONDS
  if is_recording() and (not can_wait or checkpoints:allows(SHARE_AFTER_A_SWEEP)) then
    checkpoints:spend(update_files)
  end
end

local function write(parts, file)
  local written, why = pcall(import("results/output").write, parts, file.format, file.path)
  if not written then say("%s", format.text(why)) end
  return written
end

local function write_to_temporary_folder(parts)
  local folder, why = report_files.temporary_folder()
  if not folder then return say("the results are lost: %s", why) end
  local file = {format = "json", path = folder .. "/results.json"}
  if write(parts, file) then say("the results are in %s instead", file.path) end
end

-- Pipes and devices go last: writing to a pipe may block, or end the process if its reader is gone.
local function write_all(parts)
  local files, written, has_json = lists.filter(settings.files, is_replaceable), true, false
  for _, file in ipairs(lists.append(files, lists.filter(settings.files, is_stream))) do
    local ok = write(parts, file)
    written, has_json = written and ok, has_json or ok and file.format == "json"
  end
  if not (written or has_json) then write_to_temporary_folder(parts) end
  return written
end

---Writes every file for the last time. A failure is reported, and does not stop the other files.
---@param complete boolean Whether the script ran to its end.
---@return boolean written
function record.finish(complete)
  if finished then return true end
  finished = true
  local parts = finished_parts(complete)
  if #parts > 0 then return write_all(parts) end
  for _, file in ipairs(settings.files) do
    say("no state has run, so nothing is written to %s", file.path)
  end
  return true
end

-- In hosts other than the shell, closing the Lua state writes the files.
return setmetatable(record, {__gc = function() record.finish(true) end})
