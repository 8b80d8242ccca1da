-- The rules that turn launches and their counters into findings. docs/inspecting.md states each
-- rule with its thresholds, so change the two together.
local import = ...
local figures = import "counters/figures"
local format = import "util/format"
local lists = import "util/lists"
local summary = import "inspect/summary"

local SECTOR_BYTES, WARP = 32, 32

-- A kernel is judged if it takes this share of the time of all launches.
local NOTABLE_TIME = 0.1
-- A unit that is this busy bounds the kernel.
local BOUND = 0.7
-- A flaw counts if it takes this share of a resource: of DRAM's bandwidth, or of the SMs' cycles.
local NOTABLE_WASTE = 0.1
-- Accesses are wasteful if they take this many times what they need.
local WASTE_FACTOR = 1.9
-- The host's memory counts from this share of L2's sectors, and this many bytes a second.
local HOST_SHARE, HOST_RATE = 0.1, 1e9
-- Shares of an SM's warps, of the SMs, and of the whole GPU's warps.
local LOW_OCCUPANCY, SMALL_GRID, THIN_GRID = 0.5, 0.75, 0.125
-- Shares of the warps' time, of a unit's peak, and of the loads.
local WAITING, IDLE_UNIT, FEW_ATOMICS = 0.7, 0.5, 0.1
local TINY_SECONDS, IDLE_SECONDS, MANY_LAUNCHES, MOST = 5e-6, 20e-6, 10, 0.5

local percent = format.percent

local function figure(value)
  return (format.fixed(value, value < 10 and 1 or 0):gsub("%.0$", ""))
end

-- Each unit other than DRAM: its quantity in counters/names.lua, what it bounds by, and its name.
local UNITS = {
  {"tensor_busy", "compute", "the tensor cores"},
  {"fp64_busy", "compute", "the FP64 units"},
  {"special_busy", "compute", "the special function units"},
  {"alu_busy", "compute", "the integer and logic units"},
  {"issue_busy", "compute", "the instruction schedulers"},
  {"l1_busy", "L1", "the data paths of L1 and shared memory"},
  {"l2_busy", "L2", "L2's tag lookups"},
  {"atomic_busy", "atomics", "the atomics in one slice of L2"},
}

-- Returns the busiest of UNITS and its share of its peak, or nil and 0.
local function busiest_unit(counted)
  local busiest, highest = nil, 0
  for _, unit in ipairs(UNITS) do
    local busy = (counted[unit[1]] or 0) / 100
    if busy > highest then busiest, highest = unit, busy end
  end
  return busiest, highest
end

-- DRAM comes before the other units: a kernel that keeps it busy has little to gain elsewhere.
local function bound(kernel, counted, device)
  if (kernel.utilization or 0) >= BOUND then
    return ("Bound by memory: DRAM moves %s, %s of its peak."):format(
      format.bandwidth(kernel.utilization * device.peak_bandwidth), percent(kernel.utilization))
  end
  local unit, busy = busiest_unit(counted)
  if not unit or busy < BOUND then return nil end
  return ("Bound by %s: %s run at %s of their peak."):format(unit[2], unit[3], percent(busy))
end

local function no_bound(kernel, counted)
  local unit, busy = busiest_unit(counted)
  if not (unit and kernel.utilization) then return nil end
  return ("No rule applies. DRAM runs at %s of its peak, and %s at %s.")
    :format(percent(kernel.utilization), unit[3], percent(busy))
end

local function is_tiny(kernel) return kernel.time < TINY_SECONDS * #kernel.launches end

local function host_memory(kernel, counted)
  local sectors = counted.host_sectors
  if not (sectors and counted.l2_sectors) or is_tiny(kernel) then return nil end
  if sectors < HOST_SHARE * counted.l2_sectors then return nil end
  if sectors * SECTOR_BYTES < HOST_RATE * kernel.time then return nil end
  return "It reads or writes the host's memory, which is far slower to reach than the GPU's own."
end

local function is_notable(sectors, kernel, device)
  return sectors * SECTOR_BYTES >= NOTABLE_WASTE * device.peak_bandwidth * kernel.time
end

local function uncoalesced(access, requests, sectors, bytes, kernel, device)
  if not (requests and sectors and bytes) or bytes == 0 or requests == 0 then return nil end
  local needed = math.max(requests, bytes / SECTOR_BYTES)
  if sectors < WASTE_FACTOR * needed or not is_notable(sectors - needed, kernel, device) then
    return nil
  end
  return ("A warp's %s touches %s sectors where %s would do: the %ss are not coalesced.")
    :format(access, figure(sectors / requests), figure(needed / requests), access)
end

local function uncoalesced_loads(kernel, counted, device)
  local bytes = counted.load_bytes and counted.load_bytes + (counted.async_load_bytes or 0)
  return uncoalesced("load", counted.loads, counted.load_sectors, bytes, kernel, device)
end

local function uncoalesced_stores(kernel, counted, device)
  return uncoalesced("store", counted.stores, counted.store_sectors, counted.store_bytes, kernel,
    device)
end

local function bank_conflicts(_, counted)
  local cycles, conflicts = counted.shared_cycles, counted.bank_conflicts
  if not (cycles and conflicts and counted.sm_cycles) or conflicts >= cycles then return nil end
  local factor = cycles / (cycles - conflicts)
  if factor < WASTE_FACTOR or conflicts < NOTABLE_WASTE * counted.sm_cycles then return nil end
  return ("Shared memory has bank conflicts: its accesses take %s times the cycles that they need.")
    :format(figure(factor))
end

local function spills(kernel, counted, device)
  local sectors = (counted.local_load_sectors or 0) + (counted.local_store_sectors or 0)
  if sectors == 0 or not is_notable(sectors, kernel, device) then return nil end
  return ("Registers spill, or an array is indexed at run time: %s go to and from local memory.")
    :format(format.bytes(sectors * SECTOR_BYTES))
end

local function small_grid(kernel, _, device)
  local blocks = summary.volume(kernel.grid)
  if blocks <= SMALL_GRID * device.sm_count then
    return ("The grid is too small: %s for %d SMs."):format(format.counted(blocks, "block"),
      device.sm_count)
  end
  if not kernel.max_occupancy or kernel.resident_blocks < 2 then return nil end
  local filled = blocks / (kernel.resident_blocks * device.sm_count)
  if filled > MOST or filled * kernel.max_occupancy > THIN_GRID then return nil end
  local warps = (summary.volume(kernel.block) + WARP - 1) // WARP
  return ("The grid is too small: it has %s warps for each SM, where %d fit."):format(
    figure(blocks * warps / device.sm_count), kernel.resident_blocks * warps)
end

local function low_occupancy(kernel, _, device)
  local share = kernel.max_occupancy
  local is_low = share and (share < LOW_OCCUPANCY or kernel.occupancy_limit == "blocks")
  if not is_low then return nil end
  if summary.volume(kernel.grid) <= kernel.resident_blocks * device.sm_count then return nil end
  local cause = ({
    registers = ("registers: with %d a thread"):format(kernel.registers),
    ["shared memory"] = ("shared memory: with %s a block"):format(format.bytes(kernel.shared)),
  })[kernel.occupancy_limit] or
    ("small blocks: with %s a block"):format(format.counted(summary.volume(kernel.block), "thread"))
  return ("Occupancy is limited by %s, only %s of an SM's warps fit.%s"):format(cause,
    percent(share), kernel.counters and "" or " Counters would show whether that matters.")
end

-- A warp that waits for an atomic is counted as waiting for a load, but more of those in flight
-- would not help.
local function latency(kernel, counted)
  local waiting, cycles = counted.load_wait_cycles, counted.warp_cycles
  if not (waiting and cycles and kernel.utilization and counted.loads) then return nil end
  local atomics = (counted.atomics or 0) + (counted.reductions or 0)
  if waiting <= WAITING * cycles or select(2, busiest_unit(counted)) >= IDLE_UNIT or
    atomics >= FEW_ATOMICS * counted.loads or is_tiny(kernel) then
    return nil
  end
  return ("Bound by memory latency: warps wait for loads for %s of their time, while DRAM runs " ..
    "at %s of its peak.")
    :format(percent(math.min(1, waiting / cycles)), percent(kernel.utilization))
end

-- Like launches are judged together, by those of them that have counters, if any have.
local function judge(group, device)
  local with_counters = lists.filter(group, function(launch) return launch.counters end)
  local kernel = summary.of(with_counters[1] and with_counters or group, device)
  local counted = figures.quantities(kernel.launches)
  local function apply(...)
    return lists.map({...}, function(rule) return rule(kernel, counted, device) end)
  end
  local limit = apply(bound)
  local flaws = apply(host_memory, uncoalesced_loads, uncoalesced_stores, bank_conflicts, spills)
  if limit[1] then
    local occupancy = apply(low_occupancy)[1]
    flaws[#flaws + 1] = occupancy and occupancy .. " More would gain little here."
    return lists.append(limit, flaws)
  end
  lists.append(flaws, apply(small_grid, low_occupancy))
  return flaws[1] and flaws or {apply(latency, no_bound)[1]}
end

local function tiny_launches(launches)
  local tiny = lists.filter(launches, function(launch) return launch.time < TINY_SECONDS end)
  if #tiny < MANY_LAUNCHES or summary.seconds(tiny) < MOST * summary.seconds(launches) then
    return nil
  end
  return ("Many tiny launches: %d take %s each, which is mostly a launch's own cost. Fuse them.")
    :format(#tiny, format.time(summary.seconds(tiny) / #tiny))
end

local function transfers(launches)
  local copies = lists.filter(launches, function(launch) return launch.direction end)
  local seconds, total = summary.seconds(copies), summary.seconds(launches)
  if seconds < TINY_SECONDS or seconds < MOST * total then return nil end
  return ("Copies between the host and the device take %s of the launches' time.")
    :format(percent(seconds / total))
end

local function idle_device(launches, whole)
  local busy = summary.seconds(launches)
  if not launches[1] or busy >= MOST * whole or whole - busy < IDLE_SECONDS then return nil end
  return ("The GPU is idle for %s of the time, while it waits for the host or for the next launch.")
    :format(percent(1 - busy / whole))
end

local function kernel_of(launch) return launch.full_name end

-- Returns the groups of like launches of one kernel that take `least` seconds or more. If only all
-- of them together do, the longest stands for the rest.
local function notable_groups(groups, least)
  local total, longest = 0, groups[1]
  for _, group in ipairs(groups) do
    total = total + summary.seconds(group)
    if summary.seconds(group) > summary.seconds(longest) then longest = group end
  end
  return lists.filter(groups, function(group)
    return total > 0 and (group == longest and total or summary.seconds(group)) >= least
  end)
end

---@param launches gpush.Launch[]
---@param whole number The seconds that the whole work takes.
---@param device table As from gpu.device.
---@return string[] findings Those about one of several kernels start with the kernel's name.
return function(launches, whole, device)
  local swarm = tiny_launches(launches)
  local findings = {swarm or idle_device(launches, whole)}
  findings[#findings + 1] = transfers(launches)
  local by_kernel = lists.group(lists.filter(launches, kernel_of), kernel_of)
  for _, of_kernel in ipairs(by_kernel) do
    local groups = lists.group(of_kernel, summary.likeness)
    for _, group in ipairs(notable_groups(groups, NOTABLE_TIME * summary.seconds(launches))) do
      local is_explained = swarm and summary.seconds(group) < TINY_SECONDS * #group
      local prefix = #groups > 1 and ("%s (%s): "):format(group[1].name, summary.shape(group[1]))
        or #by_kernel > 1 and group[1].name .. ": " or ""
      for _, sentence in ipairs(is_explained and {} or judge(group, device)) do
        findings[#findings + 1] = prefix .. sentence
      end
    end
  end
  return findings
end
