-- The main file is a run's first JSON file. The run locks it, keeps a journal beside it, and can be
-- resumed from it. What it held before is kept under another name until the run has finished.
local import = ...
local Journal = import "results/journal"
local decoder = import "nvbench/decoder"
local file_error = import "util/file_error"
local identity = import "results/identity"
local lists = import "util/lists"
local origin = import "results/origin"
local output = import "results/output"
local reader = import "results/reader"
local report_files = import "report_files"
local say = import "util/say"
local usage = import "util/usage"

local CHUNK_BYTES = 1 << 16

---@class gpush.MainFile
---@field path string
---@field journal gpush.Journal
---@field is_own? boolean Whether the file is of this run.
---@field is_journaling? boolean Whether this process has appended to the journal.
---@field has_old_shards? boolean Whether shards were found, which hold all of an unfinished merge.
---@field copy? string Where its earlier contents are.
local MainFile = {}
MainFile.__index = MainFile

-- The endings of the copies of a finished and an unfinished run, and of the shards' folder.
MainFile.PREVIOUS, MainFile.UNFINISHED, MainFile.SHARDS = ".previous", ".unfinished", ".shards"

---@param path string
---@return boolean
function MainFile.has_contents(path)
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

local function warn_of_tags(path, old)
  local new = origin.current().tags or {}
  for _, key in ipairs(lists.sorted_keys(old)) do
    if new[key] and new[key] ~= old[key] then
      say("warning: %s was measured with the tag %s=%s, and is joined by states with %s=%s", path,
        key, old[key], key, new[key])
    end
  end
end

---Makes `run` the continuation of the run in the file, if there is one.
---@param run gpush.RunIdentity
---@param has_begun boolean Whether the run has had another main file. It then resumes only itself.
---@return gpush.ResultFile saved
function MainFile:resume(run, has_begun)
  if report_files.exists(self.path .. MainFile.SHARDS) then
    say("warning: only --spread or --slurm resumes the shards in %s", self.path .. MainFile.SHARDS)
  end
  if not MainFile.has_contents(self.path) then return {} end
  local list, failure = reader.read(self.path)
  if has_begun and not (list and list.run and list.run.id == run.id) then return {} end
  if not list then return usage.raise("cannot resume: %s", failure) end
  identity.check_resume(self.path, list.run, run)
  identity.warn_of_arguments(self.path, list.run, run)
  warn_of_tags(self.path, list.origin.tags or {})
  run.id, self.is_own = list.run.id, true
  return list
end

local function own_meta(path)
  local file <close> = decoder.open(path)
  local meta = decoder.read(file).meta
  return type(meta) == "table" and type(meta.gpush) == "table" and meta.gpush
end

local function copy(from, to)
  local file <close> = io.open(from, "rb")
  output.write_text(to, function(write)
    for chunk in assert(file):lines(CHUNK_BYTES) do write(chunk) end
  end)
  report_files.copy_permissions(from, to)
end

---Copies what an earlier run left in the file. Call this before each write.
function MainFile:keep_old_contents()
  if not self.is_own and MainFile.has_contents(self.path) then
    local old = file_error.catch(own_meta, self.path) or {}
    local is_unfinished = old.finished == false
    local is_merge = type(old.run) == "table" and old.run.shards
    if not (is_unfinished and is_merge and self.has_old_shards) then
      self.copy = self.path .. (is_unfinished and MainFile.UNFINISHED or MainFile.PREVIOUS)
      copy(self.path, self.copy)
    end
  end
  self.is_own = true
end

---Unlocks the file, and removes the journal and the copies that are no longer needed.
---@param is_written boolean Whether the file has all that the journal has.
---@param is_finished boolean
function MainFile:release(is_written, is_finished)
  if is_written and is_finished then
    os.remove(self.path .. MainFile.PREVIOUS)
    os.remove(self.path .. MainFile.UNFINISHED)
  elseif self.copy and report_files.exists(self.copy) then
    say("the earlier results in %s are kept as %s", self.path, self.copy)
  end
  self.journal:close(self.is_own == true and not is_written)
end

return MainFile
