-- pcall for users' code in a measurement, whose failure must not affect the next state.
local import = ...
local gpu = import "gpush"
local internals = import "internals"
local interrupt = import "util/interrupt"

---Calls `action`, and catches every error but Ctrl-C. After an error it waits for the device and
---discards any fault of the queued work, which would otherwise be blamed on later code.
---@param action function
---@return any raised The error, or nil if the action succeeded.
---@return boolean? is_device_fault Whether it failed because the GPU has faulted, and is unusable.
return function(action, ...)
  local faults_before = internals.device_faults()
  local ok, raised = pcall(action, ...)
  if ok then return nil end
  interrupt.pass_on(raised)
  local is_device_fault = internals.device_faults() > faults_before
  interrupt.pass_on(select(2, pcall(gpu.sync)))
  return raised or "an error with no message", is_device_fault
end
