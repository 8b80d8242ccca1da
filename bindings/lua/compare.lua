-- gpu.compare and gpush --compare: read two runs, narrow them by -b and -a, and compare them.
local import = ...
local arguments = import "util/arguments"
local collection = import "results/collection"
local comparison = import "comparison/comparison"
local configure = import "configure"
local printing = import "sweep/printing"
local record = import "results/record"
local say = import "util/say"
local settings = import "config/settings"
local usage = import "util/usage"

local compare = {}

local RULES = {
  threshold = arguments.amount, min_difference = arguments.amount,
  benchmark = configure.rule("benchmark"), axis = configure.rule("axis"),
}

local function compare_runs(ref, new, options)
  return comparison.of(collection.list_of("compare", "the reference", ref),
    collection.list_of("compare", "the new run", new), options)
end

---Implements gpu.compare. An unusable reference gets a warning, since a script that reads only
---`regressed` would miss it.
---@param ref gpush.Results|gpush.Collection|string
---@param new gpush.Results|gpush.Collection|string
---@param options? table
---@return gpush.Comparison
function compare.compare(ref, new, options, ...)
  arguments.check_options("compare", options, RULES)
  arguments.check_no_more("compare", 3, ...)
  options = options or {}
  local result = compare_runs(ref, new, {
    threshold = options.threshold, min_difference = options.min_difference,
    benchmark = configure.read("compare", "benchmark", options.benchmark),
    axis = configure.read("compare", "axis", options.axis),
  })
  if result.problem then say("warning: %s", arguments.locate("compare", "%s", result.problem)) end
  return result
end

---The command --compare. An unusable reference is bad usage, once the reports have been written.
---@param ref_path string
---@param new_path string
---@return boolean regressed
function compare.command(ref_path, new_path)
  local is_quiet = printing.is_quiet()
  local files = record.take_files()
  record.refuse_to_replace(files, {ref_path, new_path})
  local result = compare_runs(ref_path, new_path, settings.given)
  if not is_quiet then io.stdout:write(tostring(result), "\n") end
  for _, file in ipairs(files) do result:save(file.path, {format = file.format}) end
  if result.problem then usage.raise("cannot compare with %s: %s", ref_path, result.problem) end
  return result.regressed
end

return compare
