-- pcall for users' code, whose failure must not spread to the next state.
local import = ...
local gpu = import "gpush"

-- What `lua` and the shell raise on Ctrl-C.
local function is_interrupt(raised)
  return type(raised) == "string" and raised:find("interrupted!$") ~= nil
end

---Passes Ctrl-C on. After a failure it takes any fault that the failed code has left queued.
---@param action function
---@return any raised Nil if the action succeeded.
return function(action, ...)
  local ok, raised = pcall(action, ...)
  if ok then return nil end
  if is_interrupt(raised) then error(raised, 0) end
  local _, later = pcall(gpu.sync)
  if is_interrupt(later) then error(later, 0) end
  return raised or "an error with no message"
end
