-- Prints a message of gpush's own on stderr. Names and reasons in it are shown as text.
local import = ...
local format = import "util/format"

---@param template string
return function(template, ...)
  io.stderr:write("gpush: ", format.visible(template:format(...)), "\n")
end
