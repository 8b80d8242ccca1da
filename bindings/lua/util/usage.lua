-- The kind of error for a mistake on the command line or in gpu.configure, such as a bad -a. The
-- shell prints these errors with no traceback, which would wrongly blame the script.
local import = ...
local format = import "util/format"

local usage = {raised = false}

local BadUsage = {__name = "gpush.bad_usage", __tostring = function(self) return self.message end}

---@param template string
function usage.raise(template, ...)
  usage.raised = true
  error(setmetatable({message = format.visible(template:format(...))}, BadUsage))
end

---@param raised any
---@return boolean
function usage.is_error(raised) return getmetatable(raised) == BadUsage end

return usage
