-- The extra run of one state: a call of its setup, reset, work and teardown, to find what they
-- build. It pauses whenever it needs code that is not built yet. bindings/core/extra_run.h has the
-- rest. Its errors are dropped, since the state meets them again when it is measured.
local import = ...
local builds = import "builds"
local format = import "util/format"
local gpu = import "gpush"
local in_hand = import "measure/in_hand"
local internals = import "internals"
local interrupt = import "util/interrupt"
local label_of = import "sweep/label"
local lists = import "util/lists"
local options = import "config/options"

---@class gpush.ExtraRun
---@field row gpush.Row
---@field label gpush.Label
---@field thread thread
---@field awaited? userdata The build for which it has paused. Nil before and after.
---@field teardown? function
local ExtraRun = {}
ExtraRun.__index = ExtraRun

local function call_state(run, sweep)
  if in_hand.earlier_failure(run.label) then return end
  builds.begin_setup()
  internals.restart_seeds()
  local work, given = sweep.setup(lists.merge(run.row.params))
  given = type(given) == "table" and given or {}
  if type(given.teardown) == "function" then run.teardown = given.teardown end
  if type(work) ~= "function" then return end
  local resolved = options.resolve(sweep.options, given)
  builds.begin_work(resolved.interleave)
  if resolved.reset then resolved.reset() end
  work()
end

---@param sweep gpush.Sweep
---@param row gpush.Row
---@return gpush.ExtraRun
function ExtraRun.new(sweep, row)
  local run = setmetatable({row = row, label = label_of(sweep.results, row)}, ExtraRun)
  run.thread = coroutine.create(function() call_state(run, sweep) end)
  return run
end

-- A coroutine that has called os.exit is still running, and cannot be closed.
local function finish(run)
  local status, teardown = coroutine.status(run.thread), run.teardown
  run.awaited, run.teardown = nil, nil
  if status == "suspended" or status == "dead" then coroutine.close(run.thread) end
  if teardown then teardown() end
end

-- The wait comes first, so that a fault of the device is blamed on the run that caused it.
local function resume(run)
  local ok, yielded = coroutine.resume(run.thread)
  builds.leave_run()
  run.awaited = nil
  if not ok then interrupt.pass_on(yielded) end
  gpu.sync()
  if ok and builds.has_ended(yielded) ~= nil then run.awaited = yielded else finish(run) end
  gpu.sync()
end

---Lets the run go on until it pauses or ends.
---@return string? fault The error, if the run has made the GPU fault.
function ExtraRun:advance()
  local raised, is_device_fault = in_hand.attempt(self.label, resume, self)
  if raised then self:close() end
  return is_device_fault and format.text(raised) or nil
end

---Ends the run where it is. It may be called more than once.
function ExtraRun:close() in_hand.attempt(self.label, finish, self) end

return ExtraRun
