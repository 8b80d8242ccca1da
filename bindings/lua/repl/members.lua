-- The fields and methods of values, found without running any of the user's code.
local import = ...
local locals = import "repl/locals"

local members = {}

-- Bounds the walk along __index tables, which may form a cycle.
local MAX_CHAIN = 16

---The methods of buffers and iterators.
---@return table<string, function>
function members.input_methods()
  local index = debug.getregistry()["gpush.buffer"].__index
  return (select(2, debug.getupvalue(index, 2)))
end

-- Buffers, iterators and kernels have an __index function, which cannot be asked for its keys. The
-- help lists them instead. A field's value is not known, and is given as true.
local function computed_members(metatable)
  if type(rawget(metatable, "__index")) ~= "function" then return nil end
  -- The catalog is large, so it is not loaded until it is needed.
  local catalog = import "help/catalog"
  local class, found = catalog.by_metatable[rawget(metatable, "__name")], {}
  if not class then return nil end
  for _, field in ipairs(catalog.members(class, "fields")) do found[field.name] = true end
  for _, method in ipairs(catalog.methods(class)) do
    local name = catalog.short(method.name)
    found[name] = rawget(metatable, name) or members.input_methods()[name]
  end
  return found
end

---The tables that Lua would search to index the value, in order.
---@param value any
---@return table[]
function members.tables(value)
  local found = {}
  for _ = 1, MAX_CHAIN do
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
