-- Reads and writes NVBench's typed values: objects with a `type`, and a `value` that is a string.
-- A Lua value that fits none of NVBench's types is stored as a string, with a `lua_type` that lets
-- the reader restore it.
local import = ...
local format = import "util/format"
local json = import "json"

local values = {}

local WORDS = {inf = math.huge, infinity = math.huge, nan = 0 / 0}

---@param text string
---@return number?
function values.parse_number(text)
  local number = json.number(text)
  if number then return number end
  local sign, word = text:match("^([+-]?)(%a+)$")
  local special = word and WORDS[format.lower(word)]
  return special and (sign == "-" and -special or special)
end

---@param name string
---@param value any
---@param type_name "int64"|"float64"|"string"
---@return table
function values.write(name, value, type_name)
  local record = {name = format.utf8(name), type = type_name, value = format.exact(value)}
  if type_name == "string" and (type(value) == "number" or type(value) == "boolean") then
    record.lua_type = type(value)
  end
  return record
end

---The narrowest type that holds every value exactly. Infinities and NaN need "string", since JSON
---has no such numbers.
---@param list any[]
---@return "int64"|"float64"|"string"
function values.type_of(list)
  local whole, fits_floats = true, true
  for _, value in ipairs(list) do
    local is_finite = math.type(value) and math.abs(value) < math.huge
    if not is_finite then return "string" end
    whole = whole and math.tointeger(value) ~= nil
    fits_floats = fits_floats and value + 0.0 == value
  end
  return whole and "int64" or fits_floats and "float64" or "string"
end

---A record's value. In NVBench's older files values are JSON numbers, with null for infinity.
---@param record table
---@param value any The record's value, which the decoder may have kept apart from it.
---@return any value Nil if the value does not match the record's type.
function values.read(record, value)
  local kind = record.lua_type or record.type
  if kind == "boolean" then return value == "true" end
  if kind ~= "int64" and kind ~= "float64" and kind ~= "number" then
    return type(value) == "string" and value or nil
  end
  if value == nil and kind == "float64" then return math.huge end
  if type(value) == "string" then value = json.number(value) or values.parse_number(value) end
  if not math.type(value) then return nil end
  if kind == "int64" then return math.tointeger(value) end
  return kind == "float64" and value + 0.0 or value
end

return values
