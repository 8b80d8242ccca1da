-- Writes the run's results (results/run.lua) to the files that --json, --csv and the like, or
-- gpu.configure, ask for.
local import = ...
local TimeBudget = import "util/time_budget"
local attempt = import "util/attempt"
local format = import "util/format"
local lists = import "util/lists"
local report_files = import "report_files"
local run = import "results/run"
local say = import "util/say"
local settings = import "config/settings"
local usage = import "util/usage"

local record = {}

-- The files are also written before the script ends, in case of a crash or a kill. These
-- checkpoints may take the following shares of the elapsed time.
local SHARE_WITHIN_A_SWEEP, SHARE_AFTER_A_SWEEP, NEGLIGIBLE_SECONDS = 0.02, 0.5, 0.02

local checkpoints, has_warned, finished = TimeBudget.new(), {}, false

---@type gpush.MainFile?, function?
local main, on_written

local function has_path(files, path)
  return lists.find(files, function(file) return file.path == path end) ~= nil
end

---Whether a result file goes to standard output.
---@return boolean
function record.takes_stdout() return has_path(settings.files, "stdout") end

local function is_stream(file) return import("results/output").is_stream(file.path) end
local function is_replaceable(file) return not is_stream(file) end
local function is_json(file) return file.format == "json" end

---Takes pipes and standard streams out of the result files, since each is written only once.
function record.drop_streams() settings.files = lists.filter(settings.files, is_replaceable) end

---Takes the result files out of the settings, for a command that has another use for them.
---@return {format: string, path: string}[]
function record.take_files()
  local files = settings.files
  settings.files = {}
  return files
end

---Raises a usage error if a result file is one of the files that a command reads.
---@param files {format: string, path: string}[]
---@param inputs string[]
function record.refuse_to_replace(files, inputs)
  for _, file in ipairs(files) do
    local path = lists.find(inputs, function(each) return report_files.is_same(file.path, each) end)
    if path then usage.raise("--%s would replace %s, which is being read", file.format, path) end
  end
end

local function replaceable_files()
  local files = lists.filter(settings.files, is_replaceable)
  if settings.spare_json and not lists.find(files, is_json) then
    files[#files + 1] = {format = "json", path = settings.spare_json}
  end
  return files
end

local function is_main(file) return main ~= nil and file.path == main.path end

-- A merge must find a shard that got no state, and a restart must not resume an older run's file.
local function writes_when_empty() return settings.given.shard or settings.spare_json end

local function write_file(parts, file)
  if main and is_main(file) then main:keep_old_contents() end
  import("results/output").write(parts, file.format, file.path, parts)
end

-- Writes a checkpoint. A failure gets a warning now, while the user can still free disk space.
-- Only the shell sees how a script ends. In other hosts any sweep may be the last.
local function update_files()
  local parts = run.parts(not settings.in_shell)
  for _, file in ipairs(replaceable_files()) do
    local is_wanted = #parts > 0 or is_main(file) and writes_when_empty()
    local failure = is_wanted and attempt(write_file, parts, file)
    if failure and not has_warned[file.path] then
      say("warning: %s; it will be tried again", format.text(failure))
      has_warned[file.path] = true
    end
  end
end

local function is_recording() return not finished and run.has_own() end

---Locks the main file, if the run has one.
---@return gpush.MainFile?
function record.claim()
  local file = lists.find(replaceable_files(), is_json)
  main = main or file and import("results/main_file").claim(file.path)
  if settings.given.resume and not main then usage.raise("--resume needs --json FILE") end
  return main
end

-- Returns whether the run has a main file that it did not have before.
local function begin(device)
  local had_main = main ~= nil and run.identity ~= nil
  local identity = run.identity or import("results/identity").of_this_run(device.name)
  local file = record.claim()
  if file and settings.given.resume and not had_main then
    run.resume(file:resume(identity, run.identity ~= nil))
  end
  run.identity = identity
  return file ~= nil and not had_main
end

-- A script may choose another device for a later sweep, which the run's identity does not show.
local function check_device(results)
  local old = run.saved(results)
  local other =
    old and import("results/identity").other_device(old.device.name, results.device.name)
  if other then usage.raise("cannot resume: the benchmark '%s' %s", results.name, other) end
end

---Adds a sweep to the run, before it is measured. In a host other than the shell, the files then
---stop saying "finished".
---@param results gpush.Results Its rows may be filled in later.
function record.add(results)
  if finished or #settings.files == 0 and not (settings.spare_json or settings.given.resume) then
    return
  end
  local is_new_file = begin(results.device)
  check_device(results)
  run.add(results)
  if not settings.in_shell or is_new_file and writes_when_empty() then update_files() end
end

-- A journal is read only beside an unfinished file of the same run, so that is written first.
local function append(results, rows)
  if not (main and rows[1] and is_recording()) then return end
  run.has_measured = true
  if not main.is_journaling then checkpoints:spend(update_files) end
  main.is_journaling = true
  main.journal:append(results, rows, run.identity)
end

---Appends rows that have finished to the journal.
---@param results gpush.Results
---@param rows gpush.Row[]
function record.save(results, rows)
  run.provisional = nil
  append(results, rows)
end

---Saves what the samples so far say of some states, in case the run ends before they finish.
---@param results gpush.Results
---@param rows gpush.Row[] Not the results' own rows, but they have their `params`.
function record.save_provisional(results, rows)
  local places = {}
  for _, row in ipairs(rows) do
    places[row.params] = lists.merge(results.places[row.params], {is_provisional = true})
  end
  run.provisional =
    setmetatable(lists.merge(results, {rows = rows, places = places}), getmetatable(results))
  append(run.provisional, rows)
end

---Takes results that other processes have measured as those of this run.
---@param list gpush.ResultFile
---@param after? function Called once the main file has them all.
function record.adopt(list, after)
  record.claim()
  run.adopt(list)
  on_written = after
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
  local written, why = pcall(write_file, parts, file)
  if not written then say("%s", format.text(why)) end
  return written
end

---Call this when the settings have changed. Writes the files that they no longer name for the last
---time, and releases the main file if the first JSON file is now another.
---@param old_files {format: string, path: string}[]
function record.leave_files(old_files)
  local files = replaceable_files()
  local first = lists.find(files, is_json)
  local leaves_main = main and not (first and is_main(first))
  local left = lists.filter(old_files, function(file)
    return is_replaceable(file) and not (is_main(file) or has_path(files, file.path))
  end)
  if finished or not (leaves_main or left[1]) then return end
  local parts = run.parts(true)
  for _, file in ipairs(parts[1] and left or {}) do write(parts, file) end
  if main and leaves_main then
    main:release(not parts[1] or write(parts, {format = "json", path = main.path}), parts.finished)
    main = nil
  end
end

local function write_to_temporary_folder(parts)
  local folder, why = report_files.temporary_folder()
  if not folder then return say("the results are lost: %s", why) end
  local file = {format = "json", path = folder .. "/results.json"}
  if write(parts, file) then say("the results are in %s instead", file.path) end
end

-- Pipes and devices go last: writing to a pipe may block, or end the process if its reader is gone.
local function write_all(parts)
  local written, has_json = true, false
  for _, file in ipairs(lists.join(replaceable_files(), lists.filter(settings.files, is_stream))) do
    local ok = write(parts, file)
    written = written and ok
    has_json = has_json or ok and is_json(file) and file.path ~= settings.spare_json
    if main and is_main(file) then
      main:release(ok, parts.finished)
      if ok and on_written then on_written() end
    end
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
  local parts = run.parts(complete)
  if #parts > 0 or run.identity and writes_when_empty() then return write_all(parts) end
  if main then main:release(true, false) end
  for _, file in ipairs(settings.files) do
    say("no state has run, so nothing is written to %s", file.path)
  end
  return true
end

-- In hosts other than the shell, closing the Lua state writes the files.
return setmetatable(record, {__gc = function() record.finish(true) end})
