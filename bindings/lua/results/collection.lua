-- gpu.results, and the collection of several benchmarks that it may return.
local import = ...
local Results = import "results/results"
local arguments = import "util/arguments"
local lists = import "util/lists"
local output = import "results/output"
local reader = import "results/reader"
local tuning = import "report/tuning"

local collection = {}

---What gpu.results returns, unless the file has exactly one benchmark on one device.
---@class gpush.Collection
---@field benchmarks gpush.Results[]
---@field rows gpush.Row[] The rows of all the benchmarks.
local Collection = {__name = "gpush.collection"}
Collection.__index = Collection

function Collection:__tostring()
  arguments.check_self("printing", self, Collection)
  local texts = lists.map(self.benchmarks, tostring)
  return #texts > 0 and table.concat(texts, "\n\n") or "No states were run."
end

---The best rows of every benchmark, in one list.
---@return gpush.Row[]
function Collection:best()
  arguments.check_self("best", self, Collection)
  local rows = {}
  for _, results in ipairs(self.benchmarks) do
    local best = results:best() or {}
    lists.append(rows, best.params and {best} or best)
  end
  return rows
end

---@param options? table
---@return string
function Collection:plot(options, ...)
  arguments.check_self("plot", self, Collection)
  return import("plot/plot").text(self.benchmarks, options, ...)
end

---@param path string
---@param options? table
function Collection:save(path, options, ...)
  arguments.check_self("save", self, Collection)
  output.save(self.benchmarks, path, options, ...)
end

-- The file behind each value that holds the whole of one.
local files = setmetatable({}, {__mode = "k"})

local function read(caller, path)
  local list, failure = reader.read(path)
  return list or arguments.raise(caller, "%s", failure)
end

local function named(list, name, path)
  local kept, known = {}, {}
  for i, results in ipairs(list) do
    known[i] = results.name
    if results.name == name then kept[#kept + 1] = results end
  end
  if #list == 0 then arguments.raise("results", "%s has no benchmarks", path) end
  if #kept == 0 then arguments.raise_unknown("results", "benchmark", name, known) end
  return kept
end

---A file's results as users get them.
---@param file gpush.ResultFile
---@param list? gpush.Results[] Some of them, to be given in place of all.
---@return gpush.Results|gpush.Collection
function collection.of(file, list)
  local rows, benchmarks = {}, lists.copy(list or file)
  for _, results in ipairs(benchmarks) do
    results.benchmarks = {results}
    if results.tuning then tuning.complete(results) end
    lists.append(rows, results.rows)
  end
  local value = #benchmarks == 1 and benchmarks[1]
    or setmetatable({benchmarks = benchmarks, rows = rows}, Collection)
  files[value] = not list and file or nil
  return value
end

---@param path string
---@param options? {benchmark?: string}
---@return gpush.Results|gpush.Collection
function collection.results(path, options, ...)
  arguments.check("results", "the path", path, arguments.string)
  arguments.check_options("results", options, {benchmark = arguments.string})
  arguments.check_no_more("results", 2, ...)
  local list = read("results", path)
  return collection.of(list, options and options.benchmark and named(list, options.benchmark, path))
end

local RUN = arguments.rule("results, or the path of a JSON file", function(run)
  return type(run) == "string" or getmetatable(run) == Results or getmetatable(run) == Collection
end)

---Checks an argument that stands for a run, and reads its file if it is a path.
---@param caller string
---@param what string
---@param run gpush.Results|gpush.Collection|string
---@return gpush.ResultFile
function collection.list_of(caller, what, run)
  arguments.check(caller, what, run, RUN)
  if type(run) == "string" then return read(caller, run) end
  return files[run] or run.benchmarks or {run}
end

return collection
