-- Finding steps in seeded noisy series.
local fuzzing = require "fuzzing"
local import = require "import"
local t = require "check"

local steps = import "history/steps"

local SERIES = t.by_depth(200, 600)

local function uniform(random) return random(1 << 30) / (1 << 30) end

local NOISES = {
  normal = function(random)
    return math.sqrt(-2 * math.log(uniform(random))) * math.cos(2 * math.pi * uniform(random))
  end,
  skewed = function(random) return -math.log(uniform(random)) end,
}

-- `shape` has the `noise`, its `deviation`, and the share of `outliers`, which are 10-110% slow.
-- Those near `at` are left out, since they would hide where the step is.
local function series(seed, count, shape, at, factor)
  local random, times = fuzzing.random(seed), {}
  for i = 1, count do
    local is_outlier = uniform(random) < (shape.outliers or 0) and math.abs(i - (at or -9)) > 1
    times[i] = 1e-4 * math.exp(shape.deviation * NOISES[shape.noise](random)) *
      (is_outlier and 1.1 + uniform(random) or 1) * (at and i >= at and factor or 1)
  end
  return times
end

local function starts(times, noises, threshold)
  local list = {}
  for i, level in ipairs((steps.find(times, noises or {0.002}, threshold or 0.02))) do
    list[i] = level.first
  end
  return {table.unpack(list, 2)}
end

local SHAPES = {
  {noise = "normal", deviation = 0.005, least_share = 0.99},
  {noise = "normal", deviation = 0.005, outliers = 0.05, least_share = 0.97},
  {noise = "normal", deviation = 0.01, least_share = 0.96},
  {noise = "normal", deviation = 0.01, outliers = 0.05, least_share = 0.93},
  {noise = "skewed", deviation = 0.005, least_share = 0.96},
}

for _, shape in ipairs(SHAPES) do
  local name = ("%s noise of %g%%%s"):format(shape.noise, 100 * shape.deviation,
    shape.outliers and " with outliers" or "")

  t.case("a step of 5%, up or down, is found at its run in " .. name, function()
    local right = 0
    for seed = 1, SERIES do
      local at = 6 + seed % 21
      local found = starts(series(seed, 30, shape, at, seed % 2 == 0 and 1.05 or 0.95))
      if #found == 1 and found[1] == at then right = right + 1 end
    end
    assert(right >= shape.least_share * SERIES, ("%d of %d"):format(right, SERIES))
  end)

  t.case("no step is found in " .. name, function()
    for seed = 1, SERIES do t.is({seed, starts(series(seed, 1 + seed % 60, shape))}, {seed, {}}) end
  end)
end

t.case("a change that is undone is two steps, also in a year of runs", function()
  for seed = 1, 20 do
    local times = series(seed, 365, SHAPES[1])
    for i = 200, 203 do times[i] = 1.1 * times[i] end
    t.is(starts(times), {200, 204})
  end
end)

t.case("two runs are no step, and three are", function()
  t.is(starts {1, 1, 1, 1, 1, 1, 2, 2}, {})
  t.is(starts {1, 1, 1, 2, 2, 1, 1, 1}, {})
  t.is(starts {1, 1, 1, 2, 2, 2}, {4})
end)

t.case("a step must exceed the threshold, and the times' own intervals", function()
  local times = {}
  for i = 1, 40 do times[i] = i <= 20 and 1 or 1.015 end
  t.is({starts(times), starts(times, {0.002}, 0.01), starts(times, {0.02}, 0.01)}, {{}, {21}, {}})
end)
