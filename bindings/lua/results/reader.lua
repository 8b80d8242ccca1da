-- Reads a JSON result file into a list of results, after finding out which tool wrote it.
local import = ...
local Journal = import "results/journal"
local arguments = import "util/arguments"
local decoder = import "nvbench/decoder"
local fields = import "nvbench/fields"
local file_error = import "util/file_error"
local format = import "util/format"
local google_reader = import "results/google_reader"
local lists = import "util/lists"
local nvbench_reader = import "results/nvbench_reader"
local union = import "results/union"

local reader = {}

local function any_has(benchmarks, key)
  return lists.find(benchmarks, function(benchmark) return benchmark[key] ~= nil end)
end

local function refuse_other_tool(why)
  file_error.raise("%s, so it is not a file of gpush's, NVBench's or Google Benchmark's results",
    why)
end

local function has_states_by_name(benchmarks)
  local states = benchmarks[1] and benchmarks[1].states
  return type(states) == "table" and not arguments.list.accepts(states)
end

-- NVBench's files have had a version since its format 1.0.0. The last files without one already
-- had that layout, and can be read.
local function read_unversioned(root, benchmarks)
  local list, failure = file_error.catch(nvbench_reader.read, root)
  if failure and (root.devices or has_states_by_name(benchmarks)) then
    file_error.raise("it is too old: it is from before version 1.0.0 of NVBench's format " ..
      "(January 2022); run the benchmark with a newer NVBench (%s)", failure)
  end
  return list or file_error.raise("%s", failure)
end

-- A run that was killed, or is still going, has its latest states only in its journal.
local function with_journal(list, path)
  local later = list.run and list.finished == false and Journal.read(path, list.run) or {}
  if #later == 0 then return list end
  local whole = union.of(lists.join(list, later))
  for _, results in ipairs(whole) do results.origin, results.finished = list.origin, false end
  return lists.merge(list, whole)
end

-- The version is checked first, since a newer format may have moved everything else.
local function read(path)
  local file <close> = decoder.open(path)
  local root = decoder.read(file, path)
  if nvbench_reader.check_version(root) then
    return with_journal(nvbench_reader.read(root), path)
  end
  if root.comparison_format then file_error.raise("it is a saved comparison, and holds no run") end
  if root.benchmarks == nil then refuse_other_tool("it has no 'benchmarks'") end
  local benchmarks = fields.records(root, "benchmarks", "the file")
  if any_has(benchmarks, "real_time") then return google_reader.read(root) end
  if #benchmarks > 0 and not any_has(benchmarks, "states") then
    refuse_other_tool("its 'benchmarks' have neither 'states' nor 'real_time'")
  end
  return read_unversioned(root, benchmarks)
end

---@param path string
---@return gpush.ResultFile? list
---@return string? failure
function reader.read(path)
  if path:find("\0", 1, true) then return nil, "the path must hold no zero byte" end
  local list, failure = file_error.catch(read, path)
  return list, failure and ("cannot read %s: %s"):format(format.line(path), failure)
end

return reader
