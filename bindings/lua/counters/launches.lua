-- Lists the launches of a trial's work, and counts what its kernels do. Both take further runs of
-- the work, each after `reset` and an eviction, and none of them is a sample.
local import = ...
local cupti = import "cupti"
local gpu = import "gpush"
local kernel_name = import "counters/kernel_name"
local lists = import "util/lists"
local names = import "counters/names"
local timer = import "timer"

local launches = {}

---One kernel, copy or memset. Its public fields are listed in help/topics/inspecting.lua.
---@class gpush.Launch: gpu.Launch
---@field direction? "upload"|"download" Of a copy between the host and the device.
---@field resident_blocks? integer How many blocks fit on one SM.

-- Each mode of tracing takes this many runs, or as many as begin within this time.
local TRACED_RUNS, TRACING_SECONDS = 3, 0.1

-- Work that goes on for longer is taken to be a persistent kernel.
local SETTLE_SECONDS = 1

---What to count.
---@class gpush.CounterRequest
---@field names string[] CUPTI's names, which have been checked.
---@field quantities string[] Keys of names.STANDARD.
---@field max_kernels? integer Only this many of the first kernels get counters.

-- While CUPTI counts, it adds about 0.1 ms to each launch, even to one that it leaves out.
local MAX_KERNELS = 1024

local COPY_NAMES = {upload = "copy to device", download = "copy to host"}

local BUSY = "a kernel on another stream does not end; stop it first"
local CONCURRENT = "counting runs kernels one at a time, and these run at once, so one might " ..
  "wait for another for ever; launch them on one stream"
local VARIES = "the work does not launch the same kernels in each run; give it a reset"

-- Returns whether the whole device is idle.
local function wait(trial)
  gpu.sync()
  trial.shares_device = trial.shares_device or not cupti.wait_for_all(SETTLE_SECONDS)
  return not trial.shares_device
end

local function evict(trial, leaves_pinned)
  if trial.backend ~= "host" then timer.evict(trial.options.flush, leaves_pinned) end
end

local function prepare(trial)
  if trial.options.reset then trial.options.reset() end
  if wait(trial) then evict(trial) end
end

local function run(trial)
  timer.sample(trial.work, "wall", "none")
  wait(trial)
end

-- The launches of a CUDA graph share one call.
local function is_earlier(a, b)
  if a.call ~= b.call then return a.call < b.call end
  return a.began < b.began
end

-- With programmatic dependent launch, a kernel begins early and waits for the one before it. That
-- wait is no part of its time.
local function add_times(records)
  local ends = {}
  for _, record in ipairs(records) do
    local before = record.is_in_graph and 0 or ends[record.stream] or 0
    record.time = 1e-9 * math.max(0, record.ended - math.max(record.began, before))
    ends[record.stream] = record.ended
  end
end

local function trace_once(trial, is_serial)
  prepare(trial)
  local records, reason = cupti.trace(function() run(trial) end, is_serial)
  if not records or trial.shares_device then return nil, reason or BUSY end
  table.sort(records, is_earlier)
  add_times(records)
  return records
end

local function has_same_launches(first, other)
  for i, record in ipairs(first) do
    if not other[i] or record.kind ~= other[i].kind or record.symbol ~= other[i].symbol then
      return false
    end
  end
  return #first == #other
end

---@param list table[] Launches, or the records of a trace.
---@return table[]
function launches.kernels_in(list)
  return lists.filter(list, function(launch) return launch.kind == "kernel" end)
end

local function has_concurrent_kernels(records)
  local kernels, latest = launches.kernels_in(records), {ended = 0}
  table.sort(kernels, function(a, b) return a.began < b.began end)
  for _, kernel in ipairs(kernels) do
    if kernel.began < latest.ended and kernel.stream ~= latest.stream then return true end
    if kernel.ended > latest.ended then latest = kernel end
  end
  return false
end

local function why_uncountable(first, records)
  if not has_same_launches(first, records) then return VARIES end
  if lists.find(records, function(record) return record.is_in_graph end) then
    return "CUPTI cannot count the kernels of a CUDA graph; launch them directly"
  end
  return has_concurrent_kernels(records) and CONCURRENT or nil
end

local function launch_of(record, time, declarations)
  local symbol, copy_name = record.symbol, COPY_NAMES[record.kind]
  if symbol and not declarations[symbol] then
    local full_name = cupti.demangle(symbol)
    declarations[symbol] = {full_name = full_name, name = kernel_name(full_name)}
  end
  return lists.merge({
    kind = copy_name and "copy" or record.kind, name = copy_name or record.kind,
    direction = copy_name and record.kind, time = time, stream = record.stream,
    bytes = record.bytes, grid = record.grid, block = record.block, registers = record.registers,
    shared = record.shared, resident_blocks = record.resident_blocks,
    max_occupancy = record.max_occupancy, occupancy_limit = record.limit,
  }, declarations[symbol])
end

-- Returns a list of runs, or nil and a reason.
local function trace_runs(trial, is_serial)
  local runs, began = {}, timer.now()
  repeat
    local records, reason = trace_once(trial, is_serial)
    if not records then return nil, reason end
    runs[#runs + 1] = records
  until #runs == TRACED_RUNS or timer.now() - began > TRACING_SECONDS
  return runs
end

local function median_time(runs, position)
  local times = lists.map(runs, function(records) return records[position].time end)
  table.sort(times)
  return times[(#times + 1) // 2] or math.huge
end

-- Returns the launches and any reason not to count them, or nil and a reason. Each mode of tracing
-- makes some kernels longer (kernels/timing/trace.h), so a launch gets the lesser of its two times.
local function trace(trial)
  local concurrent, reason = trace_runs(trial, false)
  if not concurrent then return nil, reason end
  local first = concurrent[1]
  for _, records in ipairs(concurrent) do reason = reason or why_uncountable(first, records) end
  local function is_like_first(records) return has_same_launches(first, records) end
  local serial = lists.filter(not reason and trace_runs(trial, true) or {}, is_like_first)
  concurrent = lists.filter(concurrent, is_like_first)
  local list, declarations = {}, {}
  for i, record in ipairs(first) do
    local time = math.min(median_time(concurrent, i), median_time(serial, i))
    list[i] = launch_of(record, time, declarations)
  end
  return list, reason
end

-- Each pass begins with a second eviction, since CUPTI writes some megabytes to L2 as a pass
-- begins. The work would otherwise be charged for writing those back.
local function count_passes(trial, chip, counters, room)
  local evictions = trial.backend ~= "host" and trial.options.flush == "read" and 1 or 0
  local values, reason = cupti.count(chip, counters, evictions + room,
    function() prepare(trial) end,
    function()
      evict(trial, true)
      run(trial)
    end)
  return values and table.move(values, evictions + 1, #values, 1, {}), reason
end

-- Gives each kernel its `counters`. Returns the reason if that cannot be done.
local function count(trial, kernels, request)
  if #kernels > MAX_KERNELS then
    return ("the work launches %d kernels, and the limit is %d; measure a part of it")
      :format(#kernels, MAX_KERNELS)
  end
  local chip, no_chip = cupti.chip()
  if not chip then return no_chip end
  local standard, no_names = names.standard(chip, request.quantities)
  if not standard then return no_names end
  -- Room for one kernel more shows whether a pass has launched more than the trace did.
  local room = math.min(#kernels + 1, request.max_kernels or math.huge)
  local distinct = lists.distinct(lists.join(standard, request.names), tostring)
  local values, reason = count_passes(trial, chip, distinct, room)
  if not values or #values ~= math.min(#kernels, room) then return reason or VARIES end
  for i, counters in ipairs(values) do
    kernels[i].counters = {}
    -- A ratio to a count of 0 is not finite.
    for name, value in pairs(counters) do
      kernels[i].counters[name] = math.abs(value) < math.huge and value or nil
    end
  end
end

local function observe(trial, request)
  if not wait(trial) then return nil, BUSY end
  local list, reason = trace(trial)
  if not list then return nil, reason end
  local kernels = launches.kernels_in(list)
  if not (request and kernels[1]) then return list end
  return list, reason or count(trial, kernels, request)
end

---@param trial gpush.Trial A trial that has made its first run.
---@param request? gpush.CounterRequest Nil to count nothing.
---@return gpush.Launch[]? launches Nil if the work cannot be traced.
---@return string? reason Why there are no launches, or no counters; and the remedy.
function launches.of(trial, request)
  local ok, list, reason = pcall(observe, trial, request)
  if not trial.shares_device and cupti.wait_for_all(SETTLE_SECONDS) then cupti.detach() end
  if not ok then error(list, 0) end
  return list, reason
end

local checked = {}

---Raises an error for a counter that the GPU does not have.
---@param caller string The API function's name.
---@param counters? boolean|string[] The option `counters`.
function launches.check_counters(caller, counters)
  if type(counters) ~= "table" or checked[table.concat(counters, " ")] then return end
  if not cupti.wait_for_all(SETTLE_SECONDS) then return end
  local chip = cupti.chip()
  cupti.detach()
  if not chip then return end
  names.check(caller, chip, counters)
  checked[table.concat(counters, " ")] = true
end

return launches
