-- pcall for users' code, whose failure must not spread to the next state.
local import = ...
local gpu = import "gpush"
local interrupt = import "util/interrupt"

---Passes Ctrl-C on. After a failure it takes any fault that the failed code has left queued.
---@param action function
---@return any raised Nil if the action succeeded.
return function(action, ...)
  local ok, raised = pcall(action, ...)
  if ok then return nil end
  interrupt.pass_on(raised)
  interrupt.pass_on(select(2, pcall(gpu.sync)))
  return raised or "an error with no message"
end
