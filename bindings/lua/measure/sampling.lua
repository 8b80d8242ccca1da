-- Samples a set of trials in rounds, and decides when to stop. Each round has a new order, so that
-- drift affects all trials alike. If a trial raises an error, the error is stored in the trial and
-- the other trials go on.
local import = ...
local batch_time = import "measure/batch_time"
local count_totals = import "counters/totals"
local gpu = import "gpush"
local in_hand = import "measure/in_hand"
local lists = import "util/lists"
local suspicion = import "measure/suspicion"
local timer = import "timer"
local verdict = import "measure/verdict"

local sampling = {}

local MIN_SAMPLES = 3

-- Limits the memory for the samples of very short work.
local MAX_SAMPLES = 100000

-- While a verdict is UNSURE, sampling goes on until the intervals are this many times narrower than
-- `precision`. A speed-up that is still UNSURE then is too close to the threshold to be decided.
local EXTRA_PRECISION = 4

local SETTLE_SECONDS = 0.05

-- The warm-up is longer after idling, as during a compile, because an idle GPU lowers its clocks.
local WARM_UP_SECONDS, WARM_UP_SECONDS_AFTER_IDLING, IDLE_SECONDS = 0.01, 0.1, 0.25
local last_busy = -math.huge

-- Knuth's linear congruential generator. Calling math.random would disturb the user's sequence.
local random_bits = 0
local function random_position(count)
  random_bits = random_bits * 6364136223846793005 + 1442695040888963407
  return (random_bits >> 33) % count + 1
end

local function is_sampled(trial) return trial.error == nil and trial.mode ~= "profile" end

local function shuffled(trials, wanted)
  local order = {}
  for _, trial in ipairs(trials) do
    if is_sampled(trial) and wanted(trial) then
      local last, place = #order + 1, random_position(#order + 1)
      order[last] = order[place]
      order[place] = trial
    end
  end
  return order
end

local function attempt_on(trial, action)
  trial.error, trial.is_device_fault = in_hand.attempt(trial.label, action, trial)
end

-- Returns whether any trial took part.
local function run_round(trials, wanted)
  local order = shuffled(trials, wanted)
  for _, trial in ipairs(order) do attempt_on(trial, trial.sample) end
  return #order > 0
end

local function warm_up(trials)
  local began = timer.now()
  local was_idle = began - last_busy > IDLE_SECONDS
  local seconds = was_idle and WARM_UP_SECONDS_AFTER_IDLING or WARM_UP_SECONDS
  local function is_cold(trial)
    if trial.cutoff and not was_idle then return false end
    return trial.mode ~= "wall" and timer.now() - began < math.min(seconds, trial.options.timeout)
  end
  repeat until not run_round(trials, function(trial) return not trial.has_valid_sample end)
  for _, trial in ipairs(trials) do
    if is_sampled(trial) then attempt_on(trial, suspicion.search_streams) end
  end
  began = timer.now()
  repeat until not run_round(trials, is_cold)
  for _, trial in ipairs(trials) do trial:forget_samples() end
end

local function is_clear_loser(trial)
  for _, seconds in ipairs(trial.samples) do
    if seconds <= trial.cutoff then return false end
  end
  return true
end

local function has_time_left(trial)
  local count = #trial.samples
  if count < MIN_SAMPLES then return true end
  if trial.cutoff and is_clear_loser(trial) then return false end
  return trial.spent < trial.options.timeout and
    count < math.max(MAX_SAMPLES, trial.options.min_samples)
end

local function is_finished(trial)
  if not is_sampled(trial) or not has_time_left(trial) then return true end
  return #trial.samples >= MIN_SAMPLES and trial:is_precise()
end

local function can_be_compared(trial)
  return is_sampled(trial) and not trial.suspect and #trial.samples >= MIN_SAMPLES
end

local function is_undecided(baseline, variant)
  local function can_improve(trial)
    return has_time_left(trial) and trial:precision_reached() < EXTRA_PRECISION
  end
  return can_be_compared(variant) and verdict.has_one_clock(baseline, variant) and
    select(5, verdict.of(baseline, variant)) and (can_improve(variant) or can_improve(baseline))
end

local function all_finished(trials)
  for _, trial in ipairs(trials) do
    if not is_finished(trial) then return false end
  end
  local baseline = nil
  for _, trial in ipairs(trials) do
    if baseline and is_undecided(baseline, trial) then return false end
    baseline = baseline or can_be_compared(trial) and trial or nil
  end
  return true
end

-- A trial that is already precise stays in the rounds, so that all trials are sampled over the same
-- period. Testing the precision sorts all samples, so the gap between tests grows.
local function sample_until_finished(trials, after_round)
  local rounds, next_test = 0, MIN_SAMPLES
  for _, trial in ipairs(trials) do next_test = math.max(next_test, trial.options.min_samples) end
  while run_round(trials, has_time_left) do
    rounds = rounds + 1
    if after_round then after_round() end
    if rounds >= next_test then
      if all_finished(trials) then return end
      next_test = rounds + rounds // 4 + 1
    end
  end
end

-- Work may begin to use another stream only after its first runs. If that changes the mode, its
-- samples are taken again.
local function finish(trial)
  suspicion.search_streams(trial)
  if not trial.samples[1] then sample_until_finished {trial} end
  if trial.error then error(trial.error, 0) end
  if not trial.suspect then batch_time.measure(trial) end
  if trial.is_foreign then trial:settle() end
end

local function collect_counters(trial) trial.counted = count_totals(trial) end

---@param trials gpush.Trial[] Trials that have made their first run. The first is the baseline.
---@param after_round? function
function sampling.run(trials, after_round)
  -- A later variant's setup may have started a persistent kernel.
  local is_idle = timer.settle(SETTLE_SECONDS)
  for _, trial in ipairs(trials) do trial.shares_device = trial.shares_device or not is_idle end
  warm_up(trials)
  sample_until_finished(trials, after_round)
  for _, trial in ipairs(trials) do
    if is_sampled(trial) then attempt_on(trial, finish) end
  end
  -- A wall-clock sample does not wait for the device, so a fault in its work may show only now.
  local unwaited = lists.find(trials, function(trial) return trial.mode == "wall" end)
  local fault, is_device_fault = in_hand.attempt(unwaited and unwaited.label, gpu.sync)
  for _, trial in ipairs(trials) do
    if trial.mode ~= "wall" then
      last_busy = timer.now()
    elseif trial.error == nil then
      trial.error, trial.is_device_fault = fault, is_device_fault
    end
  end
  -- CUPTI slows launches, so it waits until every trial has all of its times.
  for _, trial in ipairs(trials) do
    if is_sampled(trial) and trial.options.counters then attempt_on(trial, collect_counters) end
  end
end

return sampling
