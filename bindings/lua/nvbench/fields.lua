-- Gets fields from the objects of a decoded file, and raises a file error for a wrong type. `where`
-- always names the object, for that error.
local import = ...
local arguments = import "util/arguments"
local file_error = import "util/file_error"
local internals = import "internals"
local values = import "nvbench/values"

local fields = {}

local function list_of(expected, item_type)
  return arguments.rule(expected, function(list)
    -- A decoded table has either positions or names as its keys, and never both.
    if type(list) ~= "table" or list[1] == nil and next(list) ~= nil then return false end
    for i = 1, #list do
      if type(list[i]) ~= item_type then return false end
    end
    return true
  end)
end

local RECORDS = list_of("a list of objects", "table")

---A list of states, each of which the decoder leaves as a function that reads it.
fields.unread_records = list_of("a list of objects", "function")

---@param record table
---@param key string
---@param rule gpush.Rule
---@param where string
---@return any
function fields.optional(record, key, rule, where)
  local value = record[key]
  if value == nil then return nil end
  if rule.accepts(value) then
    return rule == arguments.integer and math.tointeger(value) or value
  end
  file_error.raise("'%s' of %s must be %s, got %s", key, where, rule.expected,
    internals.describe(value))
end

---@param record table
---@param key string
---@param rule gpush.Rule
---@param where string
---@return any
function fields.required(record, key, rule, where)
  if record[key] == nil then file_error.raise("%s has no '%s'", where, key) end
  return fields.optional(record, key, rule, where)
end

---A list of objects. A missing list is empty, since NVBench writes null for an empty list.
---@param record table
---@param key string
---@param where string
---@return table[]
function fields.records(record, key, where)
  return fields.optional(record, key, RECORDS, where) or {}
end

---A nested object. A missing object is empty.
---@param record table
---@param key string
---@param where string
---@return table
function fields.object(record, key, where)
  return fields.optional(record, key, arguments.table, where) or {}
end

---@param record table One of NVBench's typed values.
---@param what string
---@return any
function fields.value(record, what)
  local value = values.read(record, record.value)
  if value ~= nil then return value end
  file_error.raise("%s must be of type %s, got %s", what,
    fields.required(record, "type", arguments.string, what), internals.describe(record.value))
end

return fields
