-- Adds advice to Lua's own error for a function that the module lacks. Reading such a name must
-- give nil, since scripts test for features that way. So the module remembers the last name that it
-- lacked, and where that was read.
local import = ...
local gpu = import "gpush"
local internals = import "internals"
local lists = import "util/lists"

local missing = {}

local last_name, last_place

function missing.watch()
  setmetatable(gpu, {
    __index = function(_, name) last_name, last_place = name, internals.caller() end,
  })
end

---@param message string An error that is about to be shown.
---@return string message With advice, if it is about that name at that place.
function missing.advise(message)
  local name = last_name
  last_name = nil
  local is_about_it = type(name) == "string" and message:find(last_place .. ":", 1, true) == 1
    and message:find(("nil value (field '%s')"):format(name), 1, true)
  if not is_about_it then return message end
  local known = {}
  for key in next, gpu do known[key] = type(key) == "string" or nil end
  return message .. internals.suggestion("function", name, lists.sorted_keys(known))
end

return missing
