-- Errors that blame a file, and so differ from Ctrl-C and from faults of gpush's own.
local refusal = {}

local Refusal = {}

---@param format string
function refusal.raise(format, ...) error(setmetatable({message = format:format(...)}, Refusal)) end

---Other errors pass.
---@param action function
---@return any result The action's first.
---@return string? message Of the refusal, if there was one.
function refusal.catch(action, ...)
  local ok, result = pcall(action, ...)
  if ok then return result end
  if getmetatable(result) ~= Refusal then error(result, 0) end
  return nil, result.message
end

return refusal
