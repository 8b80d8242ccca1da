-- What --spread and --slurm share: the folder of the shards' files, their commands, their progress,
-- and the merge at the end.
local import = ...
local Child = import "workers/child"
local Journal = import "results/journal"
local MainFile = import "results/main_file"
local Progress = import "sweep/progress"
local identity = import "results/identity"
local merge = import "results/merge"
local output = import "results/output"
local present = import "workers/present"
local reader = import "results/reader"
local record = import "results/record"
local report_files = import "report_files"
local say = import "util/say"
local settings = import "config/settings"
local usage = import "util/usage"

---@class gpush.Shards
---@field folder string
---@field count integer
---@field progress gpush.Progress
---@field journaled table<integer, {bytes: integer, lines: integer}> What has been seen of each.
local Shards = {}
Shards.__index = Shards

local PARENTS_FLAGS = {
  spread = true, slurm = true, sbatch = true, plot = true, resume = true, version = true,
}

---The command of a shard, but for its --shard and --json. The parent prints and saves the results.
---@param line gpush.CommandLine
---@param script string[]
---@return string[] flags
---@return string[] rest
---@return "cuda"|"host" backend
function Shards.command(line, script)
  local function drops(row) return PARENTS_FLAGS[row.name] or row.format end
  -- A shard that finds no GPU must not fall back to the host.
  local is_host = (line.settings.backend or os.getenv("GPUSH_BACKEND")) == "host"
  local backend = is_host and "host" or "cuda"
  local flags, rest =
    Child.command(line, script, drops, {"--quiet", "--resume", "--backend", backend})
  return flags, rest, backend
end

local function path_in(folder, index) return ("%s/%d.json"):format(folder, index) end

---@param index integer
---@return string
function Shards:path(index) return path_in(self.folder, index) end

local function count_in(folder)
  local file <close> = io.open(folder .. "/count")
  return file and math.tointeger(file:read("n"))
end

local function read_all(folder, count)
  local found = {}
  for index = 0, count - 1 do
    local path = path_in(folder, index)
    local list, failure = reader.read(path)
    if not list and report_files.exists(path) then say("%s", failure) end
    found[#found + 1] = list and {name = path, list = list, index = index}
  end
  return found
end

-- The shards of an earlier run are merged and kept, as an unfinished main file would be.
local function set_aside(folder, path)
  local found = read_all(folder, count_in(folder))
  local list = found[1] and merge.join(found, true)
  if list and list[1] then
    output.write(list, "json", path .. MainFile.UNFINISHED, list)
    report_files.copy_permissions(path, path .. MainFile.UNFINISHED)
    say("the shards of an earlier run are kept as %s", path .. MainFile.UNFINISHED)
  end
  report_files.remove_folder(folder)
end

-- Each shard checks its own file too, but may have to wait in a queue for that.
local function check_run(path, list, device)
  local old = list.run or {}
  local run = identity.of_this_run(device or old.device or "")
  run.shard = old.shard
  identity.check_resume(path, list.run, run)
  return run
end

local function check_shards(path, old_count, count, device)
  local first = read_all(Shards.folder_of(path), old_count)[1]
  if not first then return end
  if old_count ~= count then
    usage.raise("cannot resume: %s was run as %d shards, not %d", path, old_count, count)
  end
  check_run(first.name, first.list, device)
end

-- With no shards left, only a run that has finished can be resumed. Returns its results, if any.
local function read_finished(path, device)
  if not MainFile.has_contents(path) then return nil end
  local list, failure = reader.read(path)
  if not list then return usage.raise("cannot resume: %s", failure) end
  local run = check_run(path, list, device)
  if list.finished == false or list.run.shard then
    usage.raise("cannot resume in shards: %s was not run by --spread or --slurm", path)
  end
  identity.warn_of_arguments(path, list.run, run)
  return list
end

---@param path string The main file's path.
---@return string
function Shards.folder_of(path) return path .. MainFile.SHARDS end

---Prepares the folder beside the main file.
---@param path string
---@param count integer
---@param device? string The name of the shards' devices, if it is known.
---@return gpush.Shards? shards Nil if the run is resumed, and had finished.
function Shards.open(path, count, device)
  local folder = Shards.folder_of(path)
  local old_count = count_in(folder)
  if settings.given.resume and old_count then check_shards(path, old_count, count, device) end
  local finished = settings.given.resume and not old_count and read_finished(path, device)
  if finished then
    say("%s has finished, so nothing is left to measure", path)
    return present(finished)
  end
  if old_count and not settings.given.resume then set_aside(folder, path) end
  local main = record.claim()
  if main then main.has_old_shards = old_count ~= nil end
  output.write_text(folder .. "/count", function(write) write(count .. "\n") end)
  report_files.copy_permissions(path, folder)
  return setmetatable({folder = folder, count = count, progress = Progress.new(count),
    journaled = {}}, Shards)
end

-- Reads only what has been added to the journal, which may be on a slow file system.
local function journaled_lines(shards, index)
  local seen = shards.journaled[index] or {bytes = 0, lines = 0}
  local file <close> = io.open(Journal.path_of(shards:path(index)), "rb")
  if file and file:seek("end") < seen.bytes then seen.bytes = 0 end
  local text = file and file:seek("set", seen.bytes) and file:read("a") or ""
  seen.bytes, seen.lines = seen.bytes + #text, seen.lines + select(2, text:gsub('{"state":', ""))
  shards.journaled[index] = seen
  return seen.lines
end

---@param ended integer How many shards have ended.
---@param remark? string
function Shards:show_progress(ended, remark)
  if settings.given.quiet then return end
  local lines = 0
  for index = 0, self.count - 1 do lines = lines + journaled_lines(self, index) end
  self.progress:show(ended, ("shards, about %d states saved%s"):format(lines, remark or ""))
end

---Merges what the shards have saved, prints it, and gives it to the result files.
---@param explain fun(index: integer): string Says how a shard ended.
---@return boolean is_finished
function Shards:gather(explain)
  self.progress:clear()
  local found, is_finished = read_all(self.folder, self.count), {}
  for _, shard in ipairs(found) do is_finished[shard.index] = shard.list.finished end
  for index = 0, self.count - 1 do
    if not is_finished[index] then
      say("shard %d/%d has not finished: %s", index, self.count, explain(index))
    end
  end
  if #found == 0 then return false end
  local list, failure = merge.join(found, true)
  if not list then usage.raise("cannot merge the shards: %s", failure) end
  ---@cast list -nil
  present(list, list.finished and function() report_files.remove_folder(self.folder) end or nil)
  if not list.finished and record.claim() then
    say("the finished states are saved; the same command with --resume measures the rest")
  end
  return list.finished == true
end

return Shards
