-- The journal beside a JSON result file. Each state is appended to it as soon as it is measured, so
-- it costs the same at any size, where the file must be rewritten whole. Each line is an object:
--
--   {"benchmark": ..., "device": ..., "run": ID}   starts a benchmark's states
--   {"state": ...}                                 a state, as in the file
local import = ...
local file_error = import "util/file_error"
local json = import "json"
local layout = import "nvbench/layout"
local nvbench_reader = import "results/nvbench_reader"
local records = import "nvbench/records"
local report_files = import "report_files"
local say = import "util/say"

---@class gpush.Journal
---@field path string
---@field file? file* Its lock makes this process the result file's only writer.
---@field is_over? boolean Whether nothing more may be appended.
---@field places? table The `places` of the results that the last line belongs to.
---@field benchmark? table The record of those results.
local Journal = {}
Journal.__index = Journal

---The path of a result file's journal. Links are followed, so that a file has only one lock.
---@param result_path string
---@return string
function Journal.path_of(result_path) return report_files.target(result_path) .. ".journal" end

local function give_up(journal, why)
  journal.is_over = true
  say("warning: cannot write %s: %s; a crash would lose the latest states", journal.path, why)
end

---Opens and locks a journal, and leaves its lines as they are.
---@param result_path string
---@return gpush.Journal? journal Nil if another process has it.
function Journal.open(result_path)
  local path = Journal.path_of(result_path)
  local file, why = file_error.open(path, "a")
  local journal = setmetatable({path = path, file = file}, Journal)
  if not file then give_up(journal, why) end
  if file then report_files.copy_permissions(result_path, path) end
  if not file or report_files.lock(file) then return journal end
  file:close()
end

---@return boolean
function Journal:has_lines() return self.file ~= nil and self.file:seek("end") > 0 end

function Journal:clear()
  if self.file then assert(io.open(self.path, "w")):close() end
end

-- After a write has failed the last line may be torn, so nothing more is appended.
local function put(journal, record)
  if journal.is_over then return end
  local ok, why = journal.file:write(json.encode(record), "\n")
  if ok then ok, why = journal.file:flush() end
  if not ok then give_up(journal, why) end
end

---@param results gpush.Results
---@param rows gpush.Row[]
---@param run gpush.RunIdentity
function Journal:append(results, rows, run)
  if self.places ~= results.places then
    self.places, self.benchmark = results.places, records.benchmark(results, 0)
    put(self, {run = run.id, device = records.device(results.device), benchmark = self.benchmark})
  end
  for _, row in ipairs(rows) do
    put(self, {state = records.state({samples = 0}, results, self.benchmark, row)})
  end
end

---Unlocks the journal. A Lua state that is closing may have closed the file already.
---@param is_needed boolean Whether the journal has states that the result file lacks.
function Journal:close(is_needed)
  if self.file and not is_needed then os.remove(self.path) end
  if io.type(self.file) == "file" then self.file:close() end
  self.file, self.is_over = nil, true
end

local function read_line(file)
  local is_read, record = json.decode(file, layout.MAX_PART_BYTES, true)
  return is_read and type(record) == "table" and record or nil
end

-- As in a result file, a state is a function that reads it, so that few are in memory at once.
local function read_lines(file, id)
  local root, latest = {devices = {}, benchmarks = {}}, {states = {}}
  for _ = 1, layout.MAX_PARTS do
    local start, record = file:seek(), read_line(file)
    if not record then return root end
    if record.state then
      table.insert(latest.states, function()
        return file:seek("set", start) and (read_line(file) or {}).state
      end)
    elseif record.run == id and type(record.benchmark) == "table" then
      latest = record.benchmark
      latest.states = {}
      table.insert(root.benchmarks, latest)
      table.insert(root.devices, record.device)
    end
  end
  file_error.raise("its journal is too large: %s", layout.TOO_MANY_PARTS)
end

---Reads the states that the journal has of this run, up to the first line that is torn.
---@param result_path string
---@param run gpush.RunIdentity
---@return gpush.Results[] parts A state may be in them more than once.
function Journal.read(result_path, run)
  local file <close> = io.open(Journal.path_of(result_path), "rb")
  return file and nvbench_reader.read(read_lines(file, run.id), run) or {}
end

return Journal
