-- The main file is a run's first JSON file. The run locks it, keeps a journal beside it, and can be
-- resumed from it. What it held before is kept under another name until the run has finished.
local import = ...
local Journal = import "results/journal"
local decoder = import "nvbench/decoder"
local file_error = import "util/file_error"
local identity = import "results/identity"
local output = import "results/output"
local reader = import "results/reader"
local report_files = import "report_files"
local say = import "util/say"
local usage = import "util/usage"

local FINISHED_COPY, UNFINISHED_COPY = ".previous", ".unfinished"
local CHUNK_BYTES = 1 << 16

---@class gpush.MainFile
---@field path string
---@field journal gpush.Journal
---@field is_own? boolean Whether the file is of this run.
---@field copy? string Where its earlier contents are.
local MainFile = {}
MainFile.__index = MainFile

local function has_contents(path)
  local file <close> = io.open(path, "rb")
  return file ~= nil and file:read(0) ~= nil
end

-- Moves the states that only the journal of a killed run has into that run's file.
local function fold_journal(main)
  local list = main.journal:has_lines() and reader.read(main.path)
  if list and list.finished == false then output.write(list, "json", main.path, list) end
  main.journal:clear()
end

---@param path string
---@return gpush.MainFile
function MainFile.claim(path)
  local journal = Journal.open(path)
    or usage.raise("another process is writing %s; give each run a file of its own", path)
  local main = setmetatable({path = path, journal = journal}, MainFile)
  fold_journal(main)
  return main
end

local function why_not_resumable(old, run)
  if not old then return "does not say which script it is from" end
  if identity.share(old) == identity.share(run) then return identity.mismatch(old, run) end
  return ("is %s, and this is %s"):format(identity.share(old), identity.share(run))
end

---Makes `run` the continuation of the run in the file, if there is one.
---@param run gpush.RunIdentity
---@return gpush.Results[] saved
function MainFile:resume(run)
  if not has_contents(self.path) then return {} end
  local list, failure = reader.read(self.path)
  local problem = list and why_not_resumable(list.run, run)
  if not list or problem then
    usage.raise("cannot resume: %s", failure or self.path .. " " .. problem)
  end
  run.id, self.is_own = list.run.id, true
  return list or {}
end

local function says_unfinished(path)
  local file <close> = decoder.open(path)
  local meta = decoder.read(file).meta
  return type(meta) == "table" and type(meta.gpush) == "table" and meta.gpush.finished == false
end

local function copy(from, to)
  local file <close> = io.open(from, "rb")
  output.write_text(to, function(write)
    for chunk in assert(file):lines(CHUNK_BYTES) do write(chunk) end
  end)
end

---Call this before each write.
function MainFile:keep_old_contents()
  if not self.is_own and has_contents(self.path) then
    local is_unfinished = file_error.catch(says_unfinished, self.path)
    self.copy = self.path .. (is_unfinished and UNFINISHED_COPY or FINISHED_COPY)
    copy(self.path, self.copy)
  end
  self.is_own = true
end

---@param is_written boolean Whether the file has all that the journal has.
---@param is_finished boolean
function MainFile:release(is_written, is_finished)
  if is_written and is_finished then
    os.remove(self.path .. FINISHED_COPY)
    os.remove(self.path .. UNFINISHED_COPY)
  elseif self.copy and report_files.exists(self.copy) then
    say("the earlier results in %s are kept as %s", self.path, self.copy)
  end
  self.journal:close(self.is_own == true and not is_written)
end

return MainFile
