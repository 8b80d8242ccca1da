-- The error that the verifier raises for wrong work.
local wrong = {}

local Wrong = {__tostring = function(raised) return raised.message end}

---@param template string
---@return table
function wrong.new(template, ...) return setmetatable({message = template:format(...)}, Wrong) end

---@param template string
function wrong.raise(template, ...) error(wrong.new(template, ...)) end

---@param raised any
---@return boolean
function wrong.is(raised) return getmetatable(raised) == Wrong end

return wrong
