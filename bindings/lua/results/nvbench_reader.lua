-- Turns a decoded file in NVBench's format, which is also gpush's, into a list of results.
local import = ...
local Results = import "results/results"
local arguments = import "util/arguments"
local axes = import "report/axes"
local fields = import "nvbench/fields"
local file_error = import "util/file_error"
local lists = import "util/lists"
local origin = import "results/origin"
local schema = import "nvbench/schema"
local summary_reader = import "nvbench/summary_reader"

local nvbench_reader = {}

-- The device of NVBench's CPU-only states.
local NO_DEVICE = {backend = "host", name = "host CPU", index = -1}

local BACKENDS = arguments.one_of {"cuda", "host"}

local function device_of(record, where)
  local version = fields.optional(record, "sm_version", arguments.integer, where)
  local device = {
    index = fields.required(record, "id", arguments.integer, where),
    name = fields.required(record, "name", arguments.string, where),
    backend = fields.optional(record, "backend", BACKENDS, where) or "cuda",
    architecture = version and version // 10,
    ecc = fields.optional(record, "ecc_state", arguments.boolean, where),
  }
  for field, key in pairs(schema.DEVICE) do
    device[field] = fields.optional(record, key, arguments.amount, where)
  end
  device.peak_bandwidth = device.peak_bandwidth and device.peak_bandwidth + 0.0
  return device
end

local function devices_of(root)
  local devices = {[NO_DEVICE.index] = NO_DEVICE}
  for i, record in ipairs(fields.records(root, "devices", "the file")) do
    local device = device_of(record, "device " .. i)
    devices[device.index] = device
  end
  return devices
end

-- On NVBench's axes of C++ types, a value has only `input_string`, and no `value`.
local function axis_of(record, role, where)
  local name = fields.required(record, "name", arguments.string, "an axis of " .. where)
  local axis = {name = name, values = {}, pow2 = record.flags == "pow2"}
  axis.entry, axis.compared = role.entry, role.compared == true
  where = ("axis '%s' of %s"):format(name, where)
  for i, given in ipairs(fields.records(record, "values", where)) do
    local typed = {type = record.type, lua_type = given.lua_type, value = given.value}
    if given.value == nil then typed.value = given.input_string end
    axis.values[i] = fields.value(typed, "each value of " .. where)
  end
  return axis
end

local function axes_of(benchmark, where)
  local list, roles = {}, fields.records(fields.object(benchmark, "gpush", where), "axes", where)
  for i, record in ipairs(fields.records(benchmark, "axes", where)) do
    list[i] = axis_of(record, roles[i] or {}, where)
    list[i].entry = math.tointeger(list[i].entry) or i
  end
  return list
end

local function params_of(state, list, where)
  local params = {}
  for _, record in ipairs(fields.records(state, "axis_values", where)) do
    local name = fields.required(record, "name", arguments.string, "an axis value of " .. where)
    params[name] = fields.value(record, ("axis '%s' of %s"):format(name, where))
  end
  for _, axis in ipairs(list) do
    local value = params[axis.name]
    if value == nil then file_error.raise("%s has no value for axis '%s'", where, axis.name) end
    axis.pow2 = axis.pow2 and axes.exponent(value) ~= nil
  end
  return params
end

-- The row has no `params` yet, and its time no device.
local function row_of(state, where)
  local row = {}
  if not fields.optional(state, "is_skipped", arguments.boolean, where) then
    summary_reader.read(row, state, where)
    return row
  end
  local reason = fields.optional(state, "skip_reason", arguments.string, where) or "no reason given"
  local has_failed = fields.object(state, "gpush", where).failed
  if has_failed then row.error = reason else row.skipped = reason end
  return row
end

local function place_of(own, where)
  local record = fields.required(own, "place", arguments.table, where)
  return {
    group = fields.required(record, "group", arguments.string, where),
    variant = fields.required(record, "variant", arguments.string, where),
    position = fields.required(record, "position", arguments.integer, where),
    is_provisional = fields.optional(record, "is_provisional", arguments.boolean, where),
  }
end

local function tuning_of(benchmark, where)
  local record = fields.optional(benchmark.gpush or {}, "tuning", arguments.table, where)
  return record and {
    points = fields.required(record, "points", arguments.amount, where),
    seed = fields.required(record, "seed", arguments.integer, where),
    is_whole = fields.optional(record, "is_whole", arguments.boolean, where),
  }
end

local function results_of(benchmark, name, device, where)
  local results = Results(name, device, axes_of(benchmark, where))
  for _, key in ipairs {"number", "size"} do
    results[key] = fields.optional(benchmark.gpush or {}, key, arguments.integer, where)
  end
  results.within = fields.optional(benchmark.gpush or {}, "within", arguments.string, where)
  results.tuning = tuning_of(benchmark, where)
  return results
end

local function add_row(results, row, groups, key)
  if not groups[key] then
    groups[key] = {}
    table.insert(results.groups, groups[key])
  end
  table.insert(groups[key], row)
  table.insert(results.rows, row)
end

-- NVBench lists no devices for a CPU-only benchmark, and gives its states an arbitrary id.
local function device_for(benchmark, state, row, devices, where)
  local id = fields.optional(state, "device", arguments.integer, where) or NO_DEVICE.index
  local is_listed = devices[id] and next(fields.object(benchmark, "devices", where))
  if not (is_listed or row.time and row.time.mode ~= "wall") then return NO_DEVICE end
  return devices[id]
    or file_error.raise("%s names device %d, which the file does not list", where, id)
end

-- A benchmark that ran on several devices gives results for each.
local function add_benchmark(list, benchmark, devices, run)
  local name = fields.required(benchmark, "name", arguments.string, "a benchmark")
  local whole, by_device, groups = ("benchmark '%s'"):format(name), {}, {}
  local unread = fields.optional(benchmark, "states", fields.unread_records, whole) or {}
  for i, read_state in ipairs(unread) do
    local state, where = read_state(), ("state %d of %s"):format(i, whole)
    if type(state) ~= "table" then file_error.raise("%s is not an object", where) end
    local row = row_of(state, where)
    local device = device_for(benchmark, state, row, devices, where)
    if not by_device[device] then
      by_device[device], groups[device] = results_of(benchmark, name, device, whole), {}
      list[#list + 1] = by_device[device]
    end
    row.params = params_of(state, by_device[device].axes, where)
    if row.time then row.time.device, row.time.backend = device.name, device.backend end
    local own = fields.object(state, "gpush", where)
    by_device[device].places[row.params] = run and place_of(own, where)
    add_row(by_device[device], row, groups[device], own.group or row)
  end
end

---Refuses a file in a later format. Returns whether the file gives a version of NVBench's format.
---@param root table
---@return boolean
function nvbench_reader.check_version(root)
  local meta = fields.object(root, "meta", "the file")
  local additions = fields.object(meta, "gpush", "meta")
  local own = fields.optional(additions, "format", arguments.integer, "meta")
  if own and own > schema.FORMAT then
    file_error.raise("it is in gpush's format %d, and this gpush reads up to %d; " ..
      "use a newer gpush", own, schema.FORMAT)
  end
  if type(meta.version) ~= "table" then return false end
  local version = fields.object(meta.version, "json", "meta.version")
  local major = fields.optional(version, "major", arguments.integer, "meta.version.json")
  if major and major ~= 1 then
    file_error.raise("it is in version %d of NVBench's format, and gpush reads version 1", major)
  end
  return major ~= nil
end

local function origin_of(meta)
  local argv = fields.object(meta, "argv", "meta")
  return origin.read(lists.merge(fields.object(meta, "gpush", "meta"), {argv = argv}), "meta.gpush")
end

local function run_of(meta)
  local record = fields.optional(meta.gpush or {}, "run", arguments.table, "meta.gpush")
  if not record then return nil end
  local run, where = {}, "meta.gpush.run"
  for _, key in ipairs {"id", "script", "device"} do
    run[key] = fields.required(record, key, arguments.string, where)
  end
  run.arguments = fields.optional(record, "arguments", arguments.string, where)
  local shard = fields.optional(record, "shard", arguments.table, where)
  run.shard = shard and {
    index = fields.required(shard, "index", arguments.integer, where),
    count = fields.required(shard, "count", arguments.integer, where),
  }
  run.shards = record.shards and lists.map(fields.records(record, "shards", where), function(each)
    return origin.read(each, where)
  end)
  return run
end

---The results of each benchmark on each device, with what the file says of them all.
---@class gpush.ResultFile
---@field [integer] gpush.Results
---@field run? gpush.RunIdentity If there is one, every row has a place.
---@field origin? gpush.Origin
---@field finished? boolean

---@param root table
---@param run? gpush.RunIdentity For a journal, which has no `meta`.
---@return gpush.ResultFile
function nvbench_reader.read(root, run)
  local meta = fields.object(root, "meta", "the file")
  local devices, list = devices_of(root), {origin = origin_of(meta), run = run or run_of(meta)}
  list.finished = fields.optional(meta.gpush or {}, "finished", arguments.boolean, "meta.gpush")
  for _, benchmark in ipairs(fields.records(root, "benchmarks", "the file")) do
    add_benchmark(list, benchmark, devices, list.run)
  end
  for _, results in ipairs(list) do
    results.origin, results.finished = list.origin, list.finished
  end
  return list
end

return nvbench_reader
