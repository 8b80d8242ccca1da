-- The scale of a chart's x or y axis: where each value lies, and where the ticks go.
local import = ...
local format = import "util/format"

local scale = {}

-- If the largest value is over this many times the smallest, a linear scale would show the small
-- values as 0.
local MIN_RATIO_FOR_LOG = 30

local MIN_ZOOMED_SHARE = 0.1

---@class gpush.Scale
---@field place fun(value: number): number A value's position, from 0 to 1.
---@field ticks {value: number, label: string}[] Ascending.
---@field is_log boolean

-- Within these magnitudes, computing the ticks can neither overflow nor underflow.
local MIN_MAGNITUDE, MAX_MAGNITUDE = 1e-100, 1e100

---@param value any
---@return boolean
function scale.can_hold(value)
  if not math.type(value) then return false end
  local magnitude = math.abs(value + 0.0)
  return value == 0 or magnitude >= MIN_MAGNITUDE and magnitude <= MAX_MAGNITUDE
end

-- Positions are clamped: values that print alike share a tick, so a value may be just beyond the
-- last tick.
local function new(low, high, is_log, ticks)
  local map = is_log and math.log or function(value) return value + 0.0 end
  local function place(value)
    if map(high) <= map(low) then return 0.5 end
    return math.max(0, math.min((map(value) - map(low)) / (map(high) - map(low)), 1))
  end
  return {place = place, ticks = ticks, is_log = is_log}
end

local function round_step(range)
  local power = 10.0 ^ math.floor(math.log(range / 5, 10))
  for _, multiple in ipairs {1, 2, 5} do
    if multiple * power * 5 >= range then return multiple * power end
  end
  return 10 * power
end

local function linear_values(low, high)
  local step, values = round_step(high > low and high - low or 1), {}
  local first = math.floor(low / step)
  for i = first, math.max(math.ceil(high / step), first + 1) do values[#values + 1] = i * step end
  return values
end

local function log_values(low, high)
  local first, last = math.floor(math.log(low, 10)), math.ceil(math.log(high, 10))
  local step, values = math.ceil((last - first) / 7), {}
  for exponent = first, last + step - 1, step do values[#values + 1] = 10.0 ^ exponent end
  return values
end

-- The labels have no trailing zeros.
local function with_ticks(values, show, is_log)
  local ticks = {}
  for i, value in ipairs(values) do
    local label = show(value):gsub("(%.%d-)0*%f[^%d.]", "%1"):gsub("%.%f[^%d.]", "")
    ticks[i] = {value = value, label = value == 0 and "0" or label}
  end
  return new(values[1], values[#values], is_log, ticks)
end

---A scale for measured values: linear from 0 with round ticks, or logarithmic for a wide range.
---@param low number
---@param high number
---@param show fun(value: number): string
---@param allow_log boolean
---@return gpush.Scale
function scale.measured(low, high, show, allow_log)
  local is_log = allow_log and low > 0 and high / low > MIN_RATIO_FOR_LOG
  local values = is_log and log_values(low, high)
    or linear_values(math.min(low, 0.0), math.max(high, 0.0))
  return with_ticks(values, show, is_log)
end

---A linear scale that need not start at 0. It spans at least a tenth of `low`, so that noise looks
---small.
---@param low number Above 0.
---@param high number
---@param show fun(value: number): string
---@return gpush.Scale
function scale.zoomed(low, high, show)
  local margin = math.max(MIN_ZOOMED_SHARE * low - (high - low), 0) / 2
  return with_ticks(linear_values(low - margin, high + margin), show, false)
end

local function show_ratio(ratio) return format.value(format.rounded(ratio, 4)) .. "x" end

---A scale for speed-ups, with 1 inside it. It is logarithmic for a wide range.
---@param low number Above 0.
---@param high number
---@return gpush.Scale
function scale.of_ratios(low, high)
  low, high = math.min(low, 0.99), math.max(high, 1.01)
  if high / low <= MIN_RATIO_FOR_LOG then return scale.zoomed(low, high, show_ratio) end
  return with_ticks(log_values(low, high), show_ratio, true)
end

local function widest_gap(candidate)
  local widest, ticks = 0, candidate.ticks
  for i = 2, #ticks do
    widest = math.max(widest, candidate.place(ticks[i].value) - candidate.place(ticks[i - 1].value))
  end
  return widest
end

---A scale for an axis of a sweep: linear or logarithmic, whichever spreads the values more evenly.
---@param ticks {value: number, label: string}[] Ascending.
---@return gpush.Scale
function scale.swept(ticks)
  local low, high = ticks[1].value, ticks[#ticks].value
  local linear, log = new(low, high, false, ticks), low > 0 and new(low, high, true, ticks)
  return log and widest_gap(log) < 0.9 * widest_gap(linear) and log or linear
end

return scale
