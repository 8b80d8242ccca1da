-- The sampling policy on a fake GPU, whose times and clock rates are set by each case.
local t = require "check"

local FOLDER = "bindings/lua/"
local SAMPLE_COST = 1e-4

local function median_of(samples)
  local sorted = table.move(samples, 1, #samples, 1, {})
  table.sort(sorted)
  return sorted[#sorted // 2 + 1]
end

-- `behave` gets the sample's number and its number of runs, and returns what timer.sample would.
local function fake_timer(behave, counts)
  local now, taken = 0, 0
  return {
    now = function() return now end,
    pause = function(seconds) now = now + seconds end,
    settle = function() return true end,
    end_range = function() end,
    observe = function() return {elements = 0, bytes = 0, written_bytes = 0,
      work_kind = "queued"} end,
    sampling_ci = function() return 0, 1e-5 end,
    summarize = function(samples) return {median = median_of(samples), mean = samples[1],
      ci = 0.001} end,
    sample = function(work, _, flush)
      counts.runs = 0
      work()
      now, taken = now + SAMPLE_COST, taken + 1
      return behave(taken, counts.runs, flush)
    end,
  }
end

local function measure(behave, given)
  if not io.open(FOLDER .. "measure/trial.lua") then t.skip("needs the source tree") end
  local counts = {}
  local modules = {
    timer = fake_timer(behave, counts),
    cupti = {},
    internals = {device_faults = function() return 0 end},
    gpush = {sync = function() end, device = function() return {backend = "cuda"} end},
  }
  local function import(name)
    modules[name] = modules[name] or assert(loadfile(FOLDER .. name .. ".lua"))(import)
    return modules[name]
  end
  local function work() counts.runs = counts.runs + 1 end
  local trial = import("measure/trial").new("timeit", work, import("config/options").resolve(given))
  trial:accept_first_run(trial:run_untimed())
  import("measure/sampling").run {trial}
  assert(not trial.error, trial.error)
  return import("measure/measurement").of(trial)
end

-- The first 1000 samples are the warm-up.
local function throttling(first, last)
  return function(number)
    if number < first or number > last then return 1e-5, "queued", 2e9 end
    return 2e-5, "queued", 1e9
  end
end

t.case("throttled samples are dropped and counted", function()
  local time = measure(throttling(1010, 1014))
  t.is({time.throttled, time.clock, time.timed_out}, {5, 2e9, false})
  t.is(math.max(table.unpack(time.samples)), 1e-5)
  assert(#time.samples >= 20 and time.walltime > 5 * 0.01)
end)

t.case("a clock that stays low ends at the timeout, with three samples", function()
  local time = measure(throttling(500, math.huge))
  t.is({#time.samples, time.clock, time.timed_out}, {3, 1e9, true})
  assert(time.throttled > 100 and time.walltime < 2.1)
end)

t.case("a clock that is low from the start, or unknown, drops nothing", function()
  local locked = measure(throttling(1, math.huge))
  t.is({locked.throttled, locked.clock}, {0, 1e9})
  local unknown = measure(function() return 1e-5, "queued" end)
  t.is({unknown.throttled, unknown.clock}, {0})
end)

t.case("a batch time is from as many warm runs as fit in a millisecond, from 1 to 100", function()
  for cold, wanted in pairs {[2 ^ -20] = 100, [2 ^ -13] = 8, [2 ^ -5] = 1} do
    local most = 0
    local time = measure(function(_, runs, flush)
      most = math.max(most, runs)
      return flush == "none" and runs * cold / 2 or cold, "queued"
    end)
    t.is({most, time.median, time.batch}, {wanted, cold, cold / 2})
  end
end)

t.case("there is no batch time with a reset, in sync mode, or when it is turned off", function()
  for _, given in ipairs {{reset = function() end}, {sync = true}, {batch = false}} do
    t.is(measure(function() return 1e-5, "queued" end, given).batch, nil)
  end
end)

t.case("there is no batch time if the gate did not hold, and the samples are left alone", function()
  local time = measure(function(_, runs) return 1e-5, runs > 1 and "waited" or "queued" end)
  t.is({time.mode, #time.samples, time.batch}, {"gated", 20})
end)

t.case("a GPU time has an interval of at least 0.15 us and 0.2%", function()
  t.is(measure(function() return 5e-6, "queued" end).ci, 0.15e-6 / 5e-6)
  t.is(measure(function() return 1e-3, "queued" end).ci, 0.002)
end)
