-- Keeps the results of every benchmark, and writes them to the files that were asked for.
local import = ...
local attempt = import "attempt"
local report_files = import "report_files"
local settings = import "settings"
local timer = import "timer"

local record = {}

-- Writing during a sweep guards against a crash or a kill, and may take this part of its time.
local SHARE_FOR_WRITING = 0.02

local recorded, next_checkpoint, finished = {}, 0, false

local function only(list, wanted)
  local kept = {}
  for _, item in ipairs(list) do kept[#kept + 1] = wanted(item) end
  return kept
end

local function if_run(row) return (row.time or row.skipped or row.error) and row or nil end

local function if_any_run(group)
  local rows = only(group, if_run)
  return #rows > 0 and rows or nil
end

---The same results, less the states that have not run.
---@param results gpush.Results
---@return gpush.Results
function record.finished_part(results)
  local part = {}
  for key, value in pairs(results) do part[key] = value end
  part.rows, part.groups = only(results.rows, if_run), only(results.groups, if_any_run)
  return setmetatable(part, getmetatable(results))
end

local function finished_parts()
  return only(recorded, function(results)
    local part = record.finished_part(results)
    return #part.rows > 0 and part or nil
  end)
end

---@return boolean
function record.takes_stdout()
  for _, file in ipairs(settings.files) do
    if file.path == "stdout" then return true end
  end
  return false
end

---@param results gpush.Results Its rows may be filled in later.
function record.add(results)
  if #settings.files > 0 then recorded[#recorded + 1] = results end
end

local function is_stream(path) return path == "stdout" or report_files.is_stream(path) end

---Brings the files up to date. A failure is left for record.finish to meet again and report.
---@param forced? boolean Whatever time it takes.
function record.checkpoint(forced)
  local began = timer.now()
  if finished or #recorded == 0 or not forced and began < next_checkpoint then return end
  local parts = finished_parts()
  for _, file in ipairs(#parts > 0 and settings.files or {}) do
    if not is_stream(file.path) then
      attempt(import("output").write, parts, file.format, file.path)
    end
  end
  next_checkpoint = began + (timer.now() - began) / SHARE_FOR_WRITING
end

local function write(parts, file)
  if #parts == 0 then
    io.stderr:write(("gpush: no state has run, so nothing is written to %s\n"):format(file.path))
    return true
  end
  local written, why = pcall(import("output").write, parts, file.format, file.path)
  if not written then io.stderr:write("gpush: ", tostring(why), "\n") end
  return written
end

---Writes every file for the last time. One that fails is reported, and does not stop the others.
---@return boolean written
function record.finish()
  if finished then return true end
  finished = true
  local parts, written = finished_parts(), true
  for _, file in ipairs(settings.files) do written = write(parts, file) and written end
  return written
end

-- Hosts other than the shell finish by closing the Lua state.
return setmetatable(record, {__gc = record.finish})
