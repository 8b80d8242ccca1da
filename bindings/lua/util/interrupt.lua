-- Recognises Ctrl-C. Both `lua` and the gpush shell raise it as the string "interrupted!", so its
-- text is all that identifies it.
local interrupt = {}

---For Ctrl-C's error, the file and line that Lua has put before it, or "". Nil for other errors.
---@param raised any
---@return string?
function interrupt.prefix(raised)
  return type(raised) == "string" and raised:match("^(.*)interrupted!$") or nil
end

---Raises an error that pcall has caught again, if the error is Ctrl-C's.
---@param raised any
function interrupt.pass_on(raised)
  if interrupt.prefix(raised) then error(raised, 0) end
end

return interrupt
