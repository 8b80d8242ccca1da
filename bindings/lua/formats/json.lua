-- The JSON format: NVBench's, version 1.0.0, with gpush's additions under keys and tags of its own.
local import = ...
local axes = import "report/axes"
local encoder = import "nvbench/encoder"
local format = import "util/format"
local gpu = import "gpush"
local json = import "json"
local layout = import "nvbench/layout"
local lists = import "util/lists"
local outcome = import "report/outcome"
local report = import "report/report"
local say = import "util/say"
local schema = import "nvbench/schema"
local states = import "report/states"
local summaries_of = import "nvbench/summary_writer"
local values = import "nvbench/values"

-- A sample takes up to 25 bytes, so these keep within the limits of nvbench/layout.lua.
local MAX_SAMPLES_OF_A_STATE, MAX_SAMPLES = 1 << 20, 1 << 27
local has_warned_of_samples = false

local function keeps_samples(file, row)
  local count = row.time and #row.time.samples or 0
  if count <= MAX_SAMPLES_OF_A_STATE and file.samples + count <= MAX_SAMPLES then
    file.samples = file.samples + count
    return count > 0
  end
  if not has_warned_of_samples then
    say("note: too many samples for JSON; some states keep only statistics")
  end
  has_warned_of_samples = true
  return false
end

local function axis_value_of(axis, value, type_name)
  local typed, exponent = values.write(axis.name, value, type_name), axes.exponent(value)
  local record = {input_string = typed.value, description = "", lua_type = typed.lua_type}
  record.value = type_name == "int64" and math.tointeger(value)
    or type_name == "float64" and value + 0.0 or typed.value
  if axis.pow2 and exponent then
    record.input_string = tostring(exponent)
    record.description = ("2^%d = %s"):format(exponent, typed.value)
  end
  return record
end

-- The axis's type must also fit the rows' values: in a file from another tool, a state may have a
-- value that its axis does not list.
local function axis_of(axis, rows)
  local plain = lists.map(axis.values, function(value) return states.plain(axis, value) end)
  local used = lists.map(rows, function(row) return states.value(axis, row) end)
  local type_name = values.type_of(lists.append(used, plain))
  return {
    name = format.utf8(axis.name), type = type_name, flags = axis.pow2 and "pow2" or "",
    values = lists.map(plain, function(value) return axis_value_of(axis, value, type_name) end),
  }
end

-- NVBench has no failed states, so a failed state is also marked as skipped.
local function state_of(results, row, axis_records)
  local id, axis_values = results.device.index, {}
  for i, axis in ipairs(results.axes) do
    axis_values[i] = values.write(axis.name, states.value(axis, row), axis_records[i].type)
  end
  local label, reason = states.label(results.axes, row), outcome.why_untimed(row)
  return {
    name = format.utf8(("Device=%d%s%s"):format(id, label == "" and "" or " ", label)),
    device = id, type_config_index = 0, axis_values = axis_values,
    is_skipped = reason ~= nil, skip_reason = reason and format.utf8(reason),
  }
end

-- Returns a function for each state, so that only one state's record is in memory at a time.
local function states_of(file, results, axis_records)
  local group_of = {}
  for number, rows in ipairs(results.groups) do
    for _, row in ipairs(rows) do group_of[row] = number end
  end
  return lists.map(lists.filter(results.rows, outcome.is_finished), function(row)
    return function()
      local record = state_of(results, row, axis_records)
      record.summaries = summaries_of(row, keeps_samples(file, row))
      record.gpush = {group = group_of[row], failed = row.error ~= nil}
      return record
    end
  end)
end

local function role_of(axis) return {entry = axis.entry, compared = axis.compared} end

local function benchmark_of(file, results, index)
  local axis_records = {}
  for i, axis in ipairs(results.axes) do axis_records[i] = axis_of(axis, results.rows) end
  return {
    name = format.utf8(results.name), index = index, devices = {results.device.index},
    axes = axis_records, states = states_of(file, results, axis_records),
    gpush = {axes = lists.map(results.axes, role_of)},
  }
end

local function is_on_another_device(earlier, benchmark)
  if not earlier or earlier.name ~= benchmark.name then return false end
  for _, id in ipairs(earlier.devices) do
    if id == benchmark.devices[1] then return false end
  end
  return json.encode {earlier.axes, earlier.gpush} == json.encode {benchmark.axes, benchmark.gpush}
end

-- One record holds a benchmark's results on all devices, because NVBench's scripts read only the
-- first benchmark of each name.
local function add_benchmark(file, records, results)
  local last, benchmark = records[#records], benchmark_of(file, results, #records)
  if is_on_another_device(last, benchmark) then
    table.insert(last.devices, results.device.index)
    lists.append(last.states, benchmark.states)
  else
    table.insert(records, benchmark)
  end
end

-- No field may vary over time, since NVBench's scripts reject two files whose devices differ.
local function device_of(device)
  local record = {id = device.index, name = format.utf8(device.name), backend = device.backend}
  record.sm_version = device.architecture and 10 * device.architecture
  for field, key in pairs(schema.DEVICE) do
    record[key] = device[field] and math.floor(device[field])
  end
  return record
end

local function command_line()
  local given, words, first = rawget(_G, "arg"), {}, 0
  if type(given) ~= "table" then return words end
  while given[first - 1] do first = first - 1 end
  for i = first, #given do words[#words + 1] = given[i] and format.exact(given[i]) end
  return words
end

-- Results that were read from a file keep that file's date and command line.
local function meta_of(list)
  local origin = list[1] and list[1].origin or {
    version = gpu.version, lua = _VERSION, argv = command_line(),
    date = os.date("!%Y-%m-%dT%H:%M:%SZ"),
  }
  local flush, finished = nil, true
  for _, results in ipairs(list) do
    flush, finished = flush or report.usual_flush(results), finished and outcome.is_whole(results)
  end
  return {
    argv = origin.argv,
    version = {json = {major = 1, minor = 0, patch = 0, string = "1.0.0"}},
    gpush = {
      format = schema.FORMAT, version = origin.version, lua = origin.lua, date = origin.date,
      argv = origin.argv, flush = flush or "none", finished = finished,
    },
  }
end

---@type gpush.Format
return function(write, list)
  local root, seen = {meta = meta_of(list), devices = {}, benchmarks = {}}, {}
  local file = {samples = 0}
  for _, results in ipairs(list) do
    if not seen[results.device.index] then table.insert(root.devices, device_of(results.device)) end
    seen[results.device.index] = true
    add_benchmark(file, root.benchmarks, results)
  end
  encoder.write(write, root, layout.FILE)
end
