-- The JSON format: NVBench's, version 1.0.0, with gpush's additions under keys and tags of its own.
local import = ...
local encoder = import "nvbench/encoder"
local json = import "json"
local layout = import "nvbench/layout"
local lists = import "util/lists"
local outcome = import "report/outcome"
local records = import "nvbench/records"
local report = import "report/report"
local sample_files = import "nvbench/sample_files"
local schema = import "nvbench/schema"

-- Each state is a function, so that only one state's record is in memory at a time.
local function benchmark_of(file, results, index)
  local benchmark, group_of = records.benchmark(results, index), {}
  for number, rows in ipairs(results.groups) do
    for _, row in ipairs(rows) do group_of[row] = number end
  end
  benchmark.states = lists.map(lists.filter(results.rows, outcome.is_finished), function(row)
    return function()
      local state = records.state(file, results, benchmark, row, group_of[row])
      if file.write_samples and not state.is_skipped and #row.time.samples > 0 then
        table.insert(state.summaries, file.write_samples(row.time))
      end
      return state
    end
  end)
  return benchmark
end

local function is_on_another_device(earlier, benchmark)
  if not earlier or earlier.name ~= benchmark.name then return false end
  if lists.set(earlier.devices)[benchmark.devices[1]] then return false end
  return json.encode {earlier.axes, earlier.gpush} == json.encode {benchmark.axes, benchmark.gpush}
end

-- One record holds a benchmark's results on all devices, because NVBench's scripts read only the
-- first benchmark of each name.
local function add_benchmark(file, benchmarks, results)
  local last, benchmark = benchmarks[#benchmarks], benchmark_of(file, results, #benchmarks)
  if is_on_another_device(last, benchmark) then
    table.insert(last.devices, results.device.index)
    lists.append(last.states, benchmark.states)
  else
    table.insert(benchmarks, benchmark)
  end
end

local function meta_of(list, view)
  local flush, finished = nil, view.finished ~= false
  for _, results in ipairs(list) do
    flush, finished = flush or report.usual_flush(results), finished and outcome.is_whole(results)
  end
  return {
    argv = view.origin.argv,
    version = {json = {major = 1, minor = 0, patch = 0, string = "1.0.0"}},
    gpush = lists.merge(view.origin,
      {format = schema.FORMAT, flush = flush or "none", finished = finished, run = view.run}),
  }
end

---@type gpush.Format
return function(write, list, view)
  local root, seen = {meta = meta_of(list, view), devices = {}, benchmarks = {}}, {}
  local file = {samples = 0, write_samples = view.jsonbin and sample_files.writer(view.path)}
  for _, results in ipairs(list) do
    local device = results.device
    if not seen[device.index] then table.insert(root.devices, records.device(device)) end
    seen[device.index] = true
    add_benchmark(file, root.benchmarks, results)
  end
  encoder.write(write, root, layout.FILE)
end
