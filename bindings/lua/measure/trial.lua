-- A trial is one piece of work while it is being measured. It makes the untimed runs, takes the
-- samples, and chooses the timing mode from what the work does.
local import = ...
local HostWork = import "verify/host_work"
local arguments = import "util/arguments"
local gpu = import "gpush"
local internals = import "internals"
local launches = import "counters/launches"
local say = import "util/say"
local timer = import "timer"
local wrong = import "verify/wrong"

-- One run that loads code may just have taken a branch that the first run missed. If this many runs
-- in a row load code, loading is part of the work, and is timed.
local LOADS_IN_A_ROW = 2

-- A sample is throttled below this share of the highest SM clock that its work has run at.
local THROTTLED_SHARE, RECOVERY_SECONDS = 0.75, 0.01

-- At the default precision, the interval of a time this long is 0.1 us to each side. A narrower one
-- would change nothing: see MIN_GPU_INTERVAL in measurement.lua.
local SHORT_SECONDS = 20e-6

local SETTLE_SECONDS = 1

---@alias gpush.Mode "gated"|"sync"|"wall"|"profile"
---@alias gpush.WorkKind "idle"|"queued"|"waited"|"loaded"

---@class gpush.Traffic
---@field elements integer
---@field bytes integer
---@field written_bytes integer
---@field overwrites_input boolean
---@field has_queued boolean
---@field is_foreign boolean The run may have used other streams.
---@field has_users_code boolean The run called a user's kernel or native function.
---@field work_kind gpush.WorkKind

---@class gpush.Trial
---@field name string The API function's name, for errors.
---@field work? function Nil once it has been released.
---@field host_work? gpush.HostWork If the work is a function of the host's own language.
---@field options gpush.Options
---@field backend "cuda"|"host"
---@field mode gpush.Mode
---@field traffic gpush.Traffic What the first run did.
---@field samples number[]
---@field spent number The seconds that taking the samples took.
---@field clocks number[] The SM clock's rates during the samples, where known.
---@field top_clock number
---@field throttled integer How many samples were dropped for a low clock.
---@field batch_time? number Seconds; see batch_time.lua.
---@field counted? table The measurement's fields that come from the option `counters`.
---@field has_valid_sample boolean Whether the work has had a valid sample.
---@field loads integer How many of the latest runs in a row have loaded code.
---@field times_loading boolean Whether loading code is part of the work.
---@field idle_samples integer How many of the samples queued nothing.
---@field is_foreign? boolean Some run may have used other streams.
---@field was_searched? boolean A run has been searched for work on other streams.
---@field leaves_work? boolean Its runs leave work running on another stream.
---@field shares_device? boolean A kernel on another stream, perhaps a persistent one, is running.
---@field footprint? integer The bytes of the buffers that a run streams through, if gpush sees any.
---@field label? gpush.Label In a sweep, its state.
---@field title? string What other variants' messages call it.
---@field cutoff? number Seconds. The trial is only being screened, and loses if it is slower.
---@field suspect? string Why its time cannot be believed.
---@field unchecked_reason? string Why a wrong result could have gone unnoticed.
---@field error? any The error that ended the trial early.
---@field is_device_fault? boolean Whether `error` was a fault of the GPU that leaves it unusable.
local Trial = {}
Trial.__index = Trial

local function first_mode(options, backend)
  if options.profile then return "profile" end
  if backend == "host" or not options.uses_stream then return "wall" end
  return options.sync and "sync" or "gated"
end

---@param name string
---@param work function
---@param options gpush.Options
---@return gpush.Trial
function Trial.new(name, work, options)
  launches.check_counters(name, options.counters)
  local backend = gpu.device().backend
  return setmetatable({
    name = name, work = work, host_work = HostWork.of(work), options = options,
    backend = backend, mode = first_mode(options, backend),
    samples = {}, spent = 0, clocks = {}, top_clock = 0, throttled = 0, idle_samples = 0,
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

---Runs the work once, untimed, and waits for it. The caller has run `reset`.
---@return table results As from table.pack.
---@return gpush.Traffic
function Trial:run_untimed()
  local _ <close> = self.mode == "profile" and open_range(self.options.label or self.name)
  if not self.host_work then return split(timer.observe(self.work)) end
  local results, traffic = split(timer.observe(self.host_work.hooks.run))
  traffic.has_users_code = true
  return results, traffic
end

---Waits for the work on other streams. Work that goes on for long is taken to be a persistent
---kernel, and is not waited for again.
---@param seconds? number How long to wait.
---@return boolean is_idle Whether the whole device is idle.
function Trial:settle(seconds)
  self.shares_device = self.shares_device or not timer.settle(seconds or SETTLE_SECONDS)
  return not self.shares_device
end

---Keeps the first run's traffic, and raises an error if that run only built an iterator.
---@param results table
---@param traffic gpush.Traffic
function Trial:accept_first_run(results, traffic)
  self.traffic, self.is_foreign = traffic, traffic.is_foreign
  if traffic.work_kind ~= "idle" or traffic.is_foreign then return end
  for i = 1, results.n do
    if internals.kind(results[i]) == "iterator" then
      arguments.raise(self.name, "the work only builds an iterator, which computes nothing " ..
        "until it is read; use :collect(), or give it to an algorithm")
    end
  end
end

---Raises an error unless the results pass the option `check`.
---@param results table
---@param is_later? boolean Leaves the caller's place out of the message.
function Trial:apply_check(results, is_later)
  if not self.options.check then return end
  if self.host_work and results.original then results = table.pack(results.original) end
  local passed, why = self.options.check(table.unpack(results, 1, results.n))
  gpu.sync()
  if passed or passed == nil and type(why) ~= "string" then return end
  local message = ("check returned %s%s"):format(passed, why == nil and "" or (" (%s)"):format(why))
  if is_later then error(message, 0) end
  arguments.raise(self.name, "%s", message)
end

---Makes the only run of mode "profile".
function Trial:profile()
  if self.options.reset then self.options.reset() end
  local results, traffic = self:run_untimed()
  self:accept_first_run(results, traffic)
  self:apply_check(results)
end

---Whether the work overwrites its input and has no `reset`, so that each run sees different data.
---@return boolean
function Trial:lacks_reset()
  return self.traffic.overwrites_input and not self.options.reset and self.mode ~= "profile"
end

---Calls `step(verifier, trial)`. If the verifier finds the work wrong, the error names the caller's
---line and `what`. Any other error comes out as it is.
---@param what string
---@param step function
---@param verifier? gpush.Verifier
function Trial:blame_work(what, step, verifier)
  local ok, raised = pcall(step, verifier, self)
  if ok then return end
  if wrong.is(raised) then arguments.raise(self.name, "%s failed: %s", what, raised) end
  error(raised, 0)
end

function Trial:warn_of_reset()
  say("warning: %s", arguments.locate(self.name, "the work overwrites its own input, so each " ..
    "run sees other data; restore it with reset = function() ... end"))
end

---Lets the work and its buffers be collected. The samples can still be compared.
function Trial:release_work()
  local options = self.options
  self.work, options.reset, options.check, options.outputs = nil, nil, nil, nil
  self.host_work = nil
end

function Trial:forget_samples()
  self.samples, self.spent, self.clocks, self.throttled, self.idle_samples = {}, 0, {}, 0, 0
end

---Drops the samples so far, since different modes do not measure the same thing.
---@param mode gpush.Mode
function Trial:change_mode(mode)
  self.mode = mode
  self:forget_samples()
end

-- Changes the mode if the sample's work kind does not suit it. Returns whether the sample is valid.
local function adapt_mode(trial, work_kind)
  if trial.times_loading then return true end
  trial.loads = work_kind == "loaded" and trial.loads + 1 or 0
  if trial.loads == LOADS_IN_A_ROW then
    trial.times_loading, trial.has_valid_sample = true, true
    trial:change_mode("wall")
  elseif trial.mode == "gated" and work_kind == "waited" then
    trial:change_mode("sync")
  elseif trial.mode == "gated" and work_kind == "idle" and not trial.has_valid_sample then
    trial:change_mode("wall")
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
  if self.host_work then self.host_work.hooks.tidy() end
  if self.options.reset then self.options.reset() end
  local seconds, work_kind, clock, is_foreign =
    timer.sample(self.work, self.mode, self.options.flush)
  self.is_foreign = self.is_foreign or is_foreign
  -- Work that is left running would slow the next sample, which may be another variant's.
  if self.leaves_work then self:settle() end
  if not adapt_mode(self, work_kind) then return end
  self.has_valid_sample = true
  if is_throttled(self, clock) then
    self.throttled = self.throttled + 1
    timer.pause(RECOVERY_SECONDS)
  else
    self.samples[#self.samples + 1] = seconds
    self.clocks[#self.clocks + 1] = clock
    if work_kind == "idle" and not is_foreign then self.idle_samples = self.idle_samples + 1 end
  end
  self.spent = self.spent + (timer.now() - began)
end

---The precision that was asked for, over the interval's present half-width. A GPU time under
---SHORT_SECONDS needs only the absolute precision of a time that long.
---@return number
function Trial:precision_reached()
  local ci, median = timer.sampling_ci(self.samples)
  if ci == 0 or self.options.precision == math.huge then return math.huge end
  local scale = self.mode == "wall" and 1 or math.max(1, SHORT_SECONDS / median)
  return scale * self.options.precision / (100 * ci)
end

---@return boolean
function Trial:is_precise()
  return #self.samples >= self.options.min_samples and self:precision_reached() >= 1
end

return Trial
