-- Computes figures from the counters of one kernel, or of several together.
local import = ...
local names = import "counters/names"

local figures = {}

local function add(a, b) return a + b end
local COMBINERS = {sum = add, min = math.min, max = math.max}

---One counter over several kernels. A name's last suffix tells how: a sum is added up, and an
---extreme is the extreme. Any other value is averaged, with the kernels' times as weights.
---@param kernels gpush.Launch[]
---@param name string
---@return number? value Nil if no kernel has the counter.
function figures.combined(kernels, name)
  local combine, total, seconds = COMBINERS[name:match("[^.]*$")], nil, 0
  for _, kernel in ipairs(kernels) do
    local value = kernel.counters and kernel.counters[name]
    if value and not combine then value, seconds = value * kernel.time, seconds + kernel.time end
    if value then total = total and (combine or add)(total, value) or value end
  end
  if combine then return total end
  return seconds > 0 and total / seconds or nil
end

---The quantities of names.STANDARD over several kernels, by their keys there.
---@param kernels gpush.Launch[]
---@return table<string, number?>
function figures.quantities(kernels)
  local quantities = {}
  for key, choices in pairs(names.STANDARD) do
    for _, name in ipairs(choices) do
      quantities[key] = quantities[key] or figures.combined(kernels, name)
    end
  end
  return quantities
end

local function ratio(part, whole) return part and whole and whole > 0 and part / whole or nil end
local function whole_number(value) return value and math.floor(value + 0.5) end

-- A share's two counts may come from different runs of the work.
local function share(part, whole) return ratio(part, whole) and math.min(part / whole, 1.0) end

---The quantities that figures.of needs.
figures.QUANTITIES = {
  "dram_read", "dram_written", "l2_hits", "l2_sectors", "occupancy", "load_sectors", "loads",
}

---The figures that both a launch and a measurement show.
---@param kernels gpush.Launch[]
---@return table<string, number?>
function figures.of(kernels)
  local counted = figures.quantities(kernels)
  return {
    dram_read = whole_number(counted.dram_read), dram_written = whole_number(counted.dram_written),
    l2_hit_rate = share(counted.l2_hits, counted.l2_sectors),
    occupancy = share(counted.occupancy, 100),
    sectors_per_load = ratio(counted.load_sectors, counted.loads),
  }
end

return figures
