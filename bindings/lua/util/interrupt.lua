-- Ctrl-C, which `lua` and the shell raise as an error.
local interrupt = {}

---Raises what pcall has caught again, if it is Ctrl-C.
---@param raised any
function interrupt.pass_on(raised)
  if type(raised) == "string" and raised:find("interrupted!$") then error(raised, 0) end
end

return interrupt
