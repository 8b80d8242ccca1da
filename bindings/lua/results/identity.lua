-- Says which run a result file is from, so that only the same script resumes it or merges with it.
local import = ...
local format = import "util/format"
local internals = import "internals"
local report_files = import "report_files"
local say = import "util/say"
local settings = import "config/settings"
local timer = import "timer"
local usage = import "util/usage"

local identity = {}

---@class gpush.RunIdentity
---@field id string Stays the same when the run is resumed.
---@field script string A digest of the script's text.
---@field arguments? string The script's arguments, for a warning if they change.
---@field device string The device's name.
---@field shard? {index: integer, count: integer}
---@field shards? table[] For merged results: the origin of each shard.

-- Code from standard input or the prompt cannot be read again, but its bytecode can.
local function outermost_chunk()
  local chunk
  for level = 1, math.maxinteger do
    local frame = debug.getinfo(level, "Sf")
    if not frame then break end
    if frame.what == "main" then chunk = frame.func end
  end
  return chunk and string.dump(chunk, true) or ""
end

local function script_text()
  local words = rawget(_G, "arg")
  local path = type(words) == "table" and words[-1] and words[0]
  local file <close> = type(path) == "string" and not report_files.is_stream(path) and io.open(path)
  return file and file:read("a") or outermost_chunk()
end

---@return string
function identity.new_id()
  return internals.digest(("%d %a %p"):format(os.time(), timer.now(), identity))
end

---@param device_name string
---@return gpush.RunIdentity
function identity.of_this_run(device_name)
  return {
    id = identity.new_id(), script = internals.digest(settings.script or script_text()),
    arguments = format.utf8(settings.arguments or ""), device = format.utf8(device_name),
    shard = settings.given.shard,
  }
end

---@param run gpush.RunIdentity
---@return string
function identity.share(run)
  return run.shard and ("shard %d/%d"):format(run.shard.index, run.shard.count) or "a whole run"
end

---Says how two devices' names differ, if they do.
---@param name string
---@param other string
---@return string?
function identity.other_device(name, other)
  if format.utf8(name) == format.utf8(other) then return nil end
  return ("is from another kind of device: %s, and not %s"):format(name, other)
end

---Says how the results of `run` differ from those of `other`, if they may not be mixed.
---@param run gpush.RunIdentity
---@param other gpush.RunIdentity
---@return string?
function identity.mismatch(run, other)
  if run.script ~= other.script then return "is from another script, or the script has changed" end
  return identity.other_device(run.device, other.device)
end

---Warns if two runs gave the script different arguments. That is no reason to refuse them, since an
---argument may merely name a file to save.
---@param name string The name of the file that holds `run`.
---@param run gpush.RunIdentity
---@param other gpush.RunIdentity
function identity.warn_of_arguments(name, run, other)
  if run.arguments == other.arguments then return end
  say("warning: %s was measured with the arguments '%s', and is joined by states with '%s'", name,
    run.arguments, other.arguments)
end

local function why_not_resumable(old, run)
  if not old then return "does not say which script it is from" end
  if identity.share(old) == identity.share(run) then return identity.mismatch(old, run) end
  return ("is %s, and this is %s"):format(identity.share(old), identity.share(run))
end

---Raises a usage error unless `run` may go on from the results in a file.
---@param path string
---@param old gpush.RunIdentity? The file's.
---@param run gpush.RunIdentity
function identity.check_resume(path, old, run)
  local problem = why_not_resumable(old, run)
  if problem then usage.raise("cannot resume: %s %s", path, problem) end
end

return identity
