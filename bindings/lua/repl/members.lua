-- The fields and methods of values, found without running any of the user's code.
local import = ...
local locals = import "repl/locals"

local members = {}

-- A chain of __index tables may be a ring.
local LONGEST_CHAIN = 16

-- What gpush's objects compute in an __index function, where nothing can list it.
local COMPUTED = {
  ["gpush.buffer"] = {"bytes", "ptr", "type"},
  ["gpush.iterator"] = {"type"},
  ["gpush.kernel"] = {"local_bytes", "registers", "shared"},
}

---The methods of buffers and iterators.
---@return table<string, function>
function members.of_inputs()
  local index = debug.getregistry()["gpush.buffer"].__index
  return (select(2, debug.getupvalue(index, 2)))
end

local function computed_members(metatable)
  local name, found = rawget(metatable, "__name"), {}
  if not COMPUTED[name] then return nil end
  for _, field in ipairs(COMPUTED[name]) do found[field] = true end
  if name == "gpush.kernel" then
    found.launch = rawget(metatable, "launch")
  else
    for method, body in next, members.of_inputs() do found[method] = body end
  end
  return found
end

---The tables in which indexing the value looks, in order.
---@param value any
---@return table[]
function members.tables(value)
  local found = {}
  for _ = 1, LONGEST_CHAIN do
    if type(value) == "table" then found[#found + 1] = value end
    local metatable = debug.getmetatable(value)
    if not metatable then break end
    value = computed_members(metatable) or rawget(metatable, "__index")
  end
  return found
end

---@param value any
---@param key any
---@return any
function members.get(value, key)
  for _, fields in ipairs(members.tables(value)) do
    if rawget(fields, key) ~= nil then return rawget(fields, key) end
  end
end

local function key_of(token)
  if token.kind == "number" then return tonumber(token.text) end
  if token.kind == "name" then return locals.look_up(token.text) end
  return token.text:match("^['\"]([^\\]*)['\"]$")
end

---The value of a path such as `results.rows[1].time`, or of a literal string.
---@param list gpush.Token[]
---@param last integer Where in the list the path ends.
---@return any
function members.at_path(list, last)
  local function text(back) return last > back and list[last - back].text end
  local token = list[last]
  if not token then return nil end
  if token.text == "]" and text(2) == "[" then
    return members.get(members.at_path(list, last - 3), key_of(list[last - 1]))
  end
  if token.text == ")" and text(2) == "(" and list[last - 1].kind == "string" then
    return (last == 3 or list[last - 3].kind ~= "name") and "" or nil
  end
  if token.kind ~= "name" then return nil end
  if text(1) ~= "." and text(1) ~= ":" then return locals.look_up(token.text) end
  return members.get(members.at_path(list, last - 2), token.text)
end

return members
