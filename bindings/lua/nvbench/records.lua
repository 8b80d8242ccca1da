-- The JSON objects for a device, a benchmark and a state. A result file and a journal share them.
local import = ...
local axes = import "report/axes"
local format = import "util/format"
local lists = import "util/lists"
local outcome = import "report/outcome"
local say = import "util/say"
local schema = import "nvbench/schema"
local states = import "report/states"
local summaries_of = import "nvbench/summary_writer"
local values = import "nvbench/values"

local records = {}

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

-- A whole float is written as an integer, since CCCL's tools look for a state's value, such as "1",
-- among the axis's values as Python prints them.
local function axis_value_of(axis, value, type_name)
  local typed, exponent = values.write(axis.name, value, type_name), axes.exponent(value)
  local record = {input_string = typed.value, description = "", lua_type = typed.lua_type}
  record.value = type_name ~= "string" and (math.tointeger(value) or value) or typed.value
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

local function role_of(axis) return {entry = axis.entry, compared = axis.compared} end

---A benchmark on one device, without its states.
---@param results gpush.Results
---@param index integer
---@return table
function records.benchmark(results, index)
  return {
    name = format.utf8(results.name), index = index, devices = {results.device.index},
    axes = lists.map(results.axes, function(axis) return axis_of(axis, results.rows) end),
    gpush = {
      axes = lists.map(results.axes, role_of), number = results.number, size = results.size,
      within = results.within, tuning = results.tuning,
    },
  }
end

---A state. NVBench has no failed states, so a failed one is also marked as skipped.
---@param file {samples: integer} Counts the samples that are stored.
---@param results gpush.Results
---@param benchmark table From records.benchmark.
---@param row gpush.Row
---@param group? integer The number of the row's group.
---@return table
function records.state(file, results, benchmark, row, group)
  local id, axis_values = results.device.index, {}
  for i, axis in ipairs(results.axes) do
    axis_values[i] = values.write(axis.name, states.value(axis, row), benchmark.axes[i].type)
  end
  local label, reason = states.label(results.axes, row), outcome.why_untimed(row)
  return {
    name = format.utf8(("Device=%d%s%s"):format(id, label == "" and "" or " ", label)),
    device = id, type_config_index = 0, axis_values = axis_values,
    is_skipped = reason ~= nil, skip_reason = reason and format.utf8(reason),
    summaries = summaries_of(row, keeps_samples(file, row)),
    gpush = {group = group, failed = row.error ~= nil, place = results.places[row.params]},
  }
end

---A device. No field may vary over time: NVBench's scripts reject two files whose devices differ.
---@param device table
---@return table
function records.device(device)
  local record = {id = device.index, name = format.utf8(device.name), backend = device.backend}
  record.sm_version = device.architecture and 10 * device.architecture
  record.ecc_state = device.ecc
  for field, key in pairs(schema.DEVICE) do
    record[key] = device[field] and math.floor(device[field])
  end
  return record
end

return records
