-- Errors in what the command line, or gpu.configure, asked of a script. They have a type of their
-- own so that the shell can leave out the traceback, which would blame the script.
local usage = {raised = false}

local BadUsage = {__name = "gpush.bad_usage", __tostring = function(self) return self.message end}

---@param format string
function usage.raise(format, ...)
  usage.raised = true
  error(setmetatable({message = format:format(...)}, BadUsage))
end

---@param raised any
---@return boolean
function usage.is_error(raised) return getmetatable(raised) == BadUsage end

return usage
