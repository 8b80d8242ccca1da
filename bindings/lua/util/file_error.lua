-- The kind of error that says why a result file cannot be read or written. Catching only this kind
-- lets Ctrl-C and gpush's own bugs pass through.
local import = ...
local format = import "util/format"

local file_error = {}

local FileError = {}

---@param template string The values that fill it may be any text from a file.
function file_error.raise(template, ...)
  error(setmetatable({message = format.line(template:format(...))}, FileError))
end

---Like pcall, but raises any other kind of error again.
---@param action function
---@return any result The action's first result.
---@return string? message The file error's message, if there was one.
function file_error.catch(action, ...)
  local ok, result = pcall(action, ...)
  if ok then return result end
  if getmetatable(result) ~= FileError then error(result, 0) end
  return nil, result.message
end

---Like io.open, but the reason for a failure does not start with the path.
---@param path string
---@param mode string
---@return file*?
---@return string? reason
function file_error.open(path, mode)
  local file, message = io.open(path, mode)
  return file, message and message:sub(#path + #": " + 1)
end

return file_error
