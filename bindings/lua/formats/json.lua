-- NVBench's JSON, version 1.0.0, with what gpush knows besides under names of its own.
local import = ...
local arguments = import "arguments"
local format = import "format"
local gpu = import "gpush"
local json = import "json"
local report = import "report"
local schema = import "nvbench/schema"
local states = import "states"
local values = import "nvbench/values"

local function map(list, convert)
  local converted = {}
  for i, item in ipairs(list) do converted[i] = convert(item) end
  return converted
end

local function ratio(part, whole) return part and whole and part / whole end

-- The measurement, with the fields that only a file has.
local function stored_fields(time)
  local iqr = time.q1 and time.q3 and time.q3 - time.q1
  local count = report.sample_count(time)
  return setmetatable({
    sample_count = count,
    sample_text = #time.samples > 0 and table.concat(map(time.samples, format.exact), " ") or nil,
    relative_stdev = count == 1 and math.huge or ratio(time.stdev, time.mean),
    iqr = iqr,
    relative_iqr = count == 1 and math.huge or ratio(iqr, time.median),
    item_rate = report.item_rate(time),
  }, {__index = time})
end

local function summary_of(tag, title, value, type_name)
  return {tag = tag, name = title, data = {values.write("value", value, type_name)}}
end

local function add_summaries(summaries, tags, fields, by_host_clock)
  for _, entry in ipairs(tags) do
    local value, tag = fields[entry.field], schema.tag(entry.tag, by_host_clock)
    if value ~= nil and not (by_host_clock and tag:find("/gpu/")) then
      local summary = summary_of(tag, entry.title, value, entry.type)
      summary.hint = entry.hint
      summary.hide = tag:find("^gpush/") and "Hidden by default." or nil
      summaries[#summaries + 1] = summary
    end
  end
end

local function summaries_of(row)
  local summaries = {}
  if states.why_untimed(row) then return summaries end
  add_summaries(summaries, schema.TIME, stored_fields(row.time), row.time.mode == "wall")
  add_summaries(summaries, schema.ROW, row, false)
  for _, name in ipairs(arguments.sorted_keys(row.columns or {})) do
    local title, value = format.utf8(name), row.columns[name]
    summaries[#summaries + 1] =
      summary_of(schema.COLUMN .. title, title, value, values.type_of {value})
  end
  return summaries
end

local function axis_value_of(axis, value, type_name)
  local typed = values.write(axis.name, value, type_name)
  local record = {input_string = typed.value, description = "", lua_type = typed.lua_type}
  record.value = type_name == "int64" and math.tointeger(value)
    or type_name == "float64" and value + 0.0 or typed.value
  if axis.pow2 then
    record.input_string = tostring(math.floor(math.log(value, 2) + 0.5))
    record.description = ("2^%s = %s"):format(record.input_string, typed.value)
  end
  return record
end

local function axis_of(axis)
  local plain = map(axis.values, function(value) return states.plain(axis, value) end)
  local type_name = values.type_of(plain)
  return {
    name = format.utf8(axis.name), type = type_name, flags = axis.pow2 and "pow2" or "",
    values = map(plain, function(value) return axis_value_of(axis, value, type_name) end),
  }
end

-- NVBench has no failed states, so to its scripts one is skipped.
local function state_of(results, row, axis_records, group)
  local id, axis_values = results.device.index, {}
  for i, axis in ipairs(results.axes) do
    axis_values[i] = values.write(axis.name, states.value(axis, row), axis_records[i].type)
  end
  local label, reason = states.label(results.axes, row), states.why_untimed(row)
  return {
    name = format.utf8(("Device=%d%s%s"):format(id, label == "" and "" or " ", label)),
    device = id, type_config_index = 0, axis_values = axis_values, summaries = summaries_of(row),
    is_skipped = reason ~= nil, skip_reason = reason and format.utf8(reason),
    gpush = {group = group, failed = row.error ~= nil},
  }
end

local function states_of(results, axis_records)
  local records, group_of = {}, {}
  for number, rows in ipairs(results.groups) do
    for _, row in ipairs(rows) do group_of[row] = number end
  end
  for _, row in ipairs(results.rows) do
    if states.is_finished(row) then
      records[#records + 1] = state_of(results, row, axis_records, group_of[row])
    end
  end
  return records
end

local function role_of(axis) return {entry = axis.entry, compared = axis.compared} end

local function benchmark_of(results, index)
  local axis_records = map(results.axes, axis_of)
  return {
    name = format.utf8(results.name), index = index, devices = {results.device.index},
    axes = axis_records, states = states_of(results, axis_records),
    gpush = {axes = map(results.axes, role_of)},
  }
end

local function is_on_another_device(earlier, benchmark)
  if not earlier or earlier.name ~= benchmark.name then return false end
  for _, id in ipairs(earlier.devices) do
    if id == benchmark.devices[1] then return false end
  end
  return json.encode(earlier.axes) == json.encode(benchmark.axes)
end

-- NVBench's scripts take the first benchmark of a name, so one record holds all of its devices.
local function add_benchmark(records, results)
  local last, benchmark = records[#records], benchmark_of(results, #records)
  if is_on_another_device(last, benchmark) then
    table.insert(last.devices, results.device.index)
    table.move(benchmark.states, 1, #benchmark.states, #last.states + 1, last.states)
  else
    table.insert(records, benchmark)
  end
end

-- Nothing here may vary between runs: NVBench's scripts refuse files whose devices differ.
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

-- Results that came from a file keep the date and command line of the run that measured them.
local function meta_of(list)
  local origin = list[1] and list[1].origin or {
    version = gpu.version, lua = _VERSION, argv = command_line(),
    date = os.date("!%Y-%m-%dT%H:%M:%SZ"),
  }
  local flush
  for _, results in ipairs(list) do flush = flush or report.usual_flush(results) end
  return {
    argv = origin.argv,
    version = {json = {major = 1, minor = 0, patch = 0, string = "1.0.0"}},
    gpush = {
      format = schema.FORMAT, version = origin.version, lua = origin.lua, date = origin.date,
      argv = origin.argv, flush = flush or "none",
    },
  }
end

---@type gpush.Format
return function(list)
  local root, seen = {meta = meta_of(list), devices = {}, benchmarks = {}}, {}
  for _, results in ipairs(list) do
    if not seen[results.device.index] then table.insert(root.devices, device_of(results.device)) end
    seen[results.device.index] = true
    add_benchmark(root.benchmarks, results)
  end
  return json.encode(root) .. "\n"
end
