-- A trial is one piece of work while it is being measured. It makes the untimed runs, takes the
-- samples, and chooses the timing mode from what the work does.
local import = ...
local arguments = import "util/arguments"
local gpu = import "gpush"
local internals = import "internals"
local timer = import "timer"

-- One run that loads code may just have taken a branch that the first run missed. If this many runs
-- in a row load code, loading is part of the work, and is timed.
local LOADS_IN_A_ROW = 2

-- A sample is throttled below this share of the highest SM clock that its work has run at.
local THROTTLED_SHARE, RECOVERY_SECONDS = 0.75, 0.01

---@alias gpush.Mode "gated"|"sync"|"wall"|"profile"
---@alias gpush.WorkKind "idle"|"queued"|"waited"|"loaded"

---@class gpush.Traffic
---@field elements integer
---@field bytes integer
---@field overwrites_input boolean
---@field work_kind gpush.WorkKind

---@class gpush.Trial
---@field name string The API function's name, for errors.
---@field work function
---@field options gpush.Options
---@field mode gpush.Mode
---@field traffic gpush.Traffic What the first run did.
---@field samples number[]
---@field spent number The seconds that taking the samples took.
---@field clocks number[] The SM clock's rates during the samples, where known.
---@field top_clock number
---@field throttled integer How many samples were dropped for a low clock.
---@field batch_time? number Seconds; see batch_time.lua.
---@field has_valid_sample boolean Whether the work has had a valid sample.
---@field loads integer How many of the latest runs in a row have loaded code.
---@field times_loading boolean Whether loading code is part of the work.
---@field error? any The error that ended the trial early.
---@field is_device_fault? boolean Whether `error` was a fault of the GPU that leaves it unusable.
local Trial = {}
Trial.__index = Trial

local function first_mode(options)
  if options.profile then return "profile" end
  if gpu.device().backend == "host" or not options.uses_stream then return "wall" end
  return options.sync and "sync" or "gated"
end

---@param name string
---@param work function
---@param options gpush.Options
---@return gpush.Trial
function Trial.new(name, work, options)
  return setmetatable({
    name = name, work = work, options = options, mode = first_mode(options),
    samples = {}, spent = 0, clocks = {}, top_clock = 0, throttled = 0,
    has_valid_sample = false, loads = 0, times_loading = false,
  }, Trial)
end

local function split(traffic, ...) return table.pack(...), traffic end

local NVTX_RANGE = setmetatable({}, {__close = timer.end_range})

-- Opens an NVTX range, after a wait that keeps earlier work out of the range.
local function open_range(label)
  gpu.sync()
  timer.begin_range(label)
  return NVTX_RANGE
end

---Runs the work once, untimed, and waits for it.
---@return table results As from table.pack.
---@return gpush.Traffic
function Trial:run()
  if self.options.reset then self.options.reset() end
  local _ <close> = self.mode == "profile" and open_range(self.options.label or self.name)
  return split(timer.observe(self.work))
end

local function reject_unread_iterator(trial, results)
  if trial.traffic.work_kind ~= "idle" then return end
  for i = 1, results.n do
    if internals.kind(results[i]) == "iterator" then
      arguments.raise(trial.name, "the work only builds an iterator, which computes nothing " ..
        "until it is read; use :collect(), or give it to an algorithm")
    end
  end
end

local function apply_check(trial, results)
  if not trial.options.check then return end
  local passed, why = trial.options.check(table.unpack(results, 1, results.n))
  gpu.sync()
  if passed ~= false then return end
  local detail = why == nil and "" or (" (%s)"):format(why)
  arguments.raise(trial.name, "check returned false%s", detail)
end

---Makes the first run, which compiles the work's code, counts its traffic and goes to `check`.
---@return table results
function Trial:start()
  local results, traffic = self:run()
  self.traffic = traffic
  reject_unread_iterator(self, results)
  apply_check(self, results)
  return results
end

---Whether the work overwrites its input and has no `reset`, so that each run sees different data.
---@return boolean
function Trial:lacks_reset()
  return self.traffic.overwrites_input and not self.options.reset and self.mode ~= "profile"
end

function Trial:warn_of_reset()
  io.stderr:write("gpush: warning: ", arguments.locate(self.name, "the work overwrites its own " ..
    "input, so each run sees other data; restore it with reset = function() ... end"), "\n")
end

function Trial:forget_samples()
  self.samples, self.spent, self.clocks, self.throttled = {}, 0, {}, 0
end

-- Drops the samples so far, since different modes do not measure the same thing.
local function change_mode(trial, mode)
  trial.mode = mode
  trial:forget_samples()
end

-- Changes the mode if the sample's work kind does not suit it. Returns whether the sample is valid.
local function adapt_mode(trial, work_kind)
  if trial.times_loading then return true end
  trial.loads = work_kind == "loaded" and trial.loads + 1 or 0
  if trial.loads == LOADS_IN_A_ROW then
    trial.times_loading, trial.has_valid_sample = true, true
    change_mode(trial, "wall")
  elseif trial.mode == "gated" and work_kind == "waited" then
    change_mode(trial, "sync")
  elseif trial.mode == "gated" and work_kind == "idle" and not trial.has_valid_sample then
    change_mode(trial, "wall")
  else
    return work_kind ~= "loaded"
  end
  return false
end

-- After the timeout no sample counts as throttled, or a clock that stays low would drop them all.
local function is_throttled(trial, clock)
  if not clock then return false end
  trial.top_clock = math.max(trial.top_clock, clock)
  return clock < THROTTLED_SHARE * trial.top_clock and trial.spent < trial.options.timeout
end

---Takes one sample, and keeps it if it is valid.
function Trial:sample()
  local began = timer.now()
  if self.options.reset then self.options.reset() end
  local seconds, work_kind, clock = timer.sample(self.work, self.mode, self.options.flush)
  if not adapt_mode(self, work_kind) then return end
  self.has_valid_sample = true
  if is_throttled(self, clock) then
    self.throttled = self.throttled + 1
    timer.pause(RECOVERY_SECONDS)
  else
    self.samples[#self.samples + 1] = seconds
    self.clocks[#self.clocks + 1] = clock
  end
  self.spent = self.spent + (timer.now() - began)
end

---@return boolean
function Trial:is_precise()
  return #self.samples >= self.options.min_samples and
    100 * timer.sampling_ci(self.samples) <= self.options.precision
end

return Trial
