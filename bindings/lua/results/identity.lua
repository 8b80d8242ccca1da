-- Says which run a result file is from, so that only the same script resumes it or merges with it.
local import = ...
local format = import "util/format"
local internals = import "internals"
local report_files = import "report_files"
local settings = import "config/settings"
local timer = import "timer"

local identity = {}

---@class gpush.RunIdentity
---@field id string Stays the same when the run is resumed.
---@field script string A digest.
---@field device string The device's name.
---@field shard? {index: integer, count: integer}
---@field shards? table[] For merged results: the origin of each shard.

-- Code from standard input or -e cannot be read again, but its bytecode can.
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

---@param device table
---@return gpush.RunIdentity
function identity.of_this_run(device)
  return {
    id = identity.new_id(), script = internals.digest(script_text()),
    device = format.utf8(device.name), shard = settings.given.shard,
  }
end

---@param run gpush.RunIdentity
---@return string
function identity.share(run)
  return run.shard and ("shard %d/%d"):format(run.shard.index, run.shard.count) or "a whole run"
end

---Says how the results of `run` differ from those of `other`, if they may not be mixed.
---@param run gpush.RunIdentity
---@param other gpush.RunIdentity
---@return string?
function identity.mismatch(run, other)
  if run.script ~= other.script then return "is from another script, or the script has changed" end
  if run.device == other.device then return nil end
  return ("is from another kind of device: %s, and not %s"):format(run.device, other.device)
end

return identity
