-- Takes the parts of a decoded file, refusing those of the wrong kind.
local import = ...
local arguments = import "util/arguments"
local internals = import "internals"
local refusal = import "util/refusal"
local values = import "nvbench/values"

local shape = {}

shape.integer = arguments.rule("a whole number", function(value)
  return math.type(value) and math.tointeger(value)
end)

local function list_of(expected, item_type)
  return arguments.rule(expected, function(list)
    if not arguments.list.accepts(list) then return false end
    for _, item in ipairs(list) do
      if type(item) ~= item_type then return false end
    end
    return true
  end)
end

local RECORDS = list_of("a list of objects", "table")

---What the decoder makes of a list of states.
shape.unread_records = list_of("a list of objects", "function")

---@param record table
---@param key string
---@param rule gpush.Rule
---@param where string
---@return any
function shape.optional(record, key, rule, where)
  local value = record[key]
  if value == nil then return nil end
  if rule.accepts(value) then return rule == shape.integer and math.tointeger(value) or value end
  refusal.raise("'%s' of %s must be %s, got %s", key, where, rule.expected,
    internals.describe(value))
end

---@param record table
---@param key string
---@param rule gpush.Rule
---@param where string
---@return any
function shape.required(record, key, rule, where)
  if record[key] == nil then refusal.raise("%s has no '%s'", where, key) end
  return shape.optional(record, key, rule, where)
end

---NVBench writes null for an empty list.
---@param record table
---@param key string
---@param where string
---@return table[]
function shape.records(record, key, where)
  return shape.optional(record, key, RECORDS, where) or {}
end

---@param record table
---@param key string
---@param where string
---@return table
function shape.part(record, key, where)
  return shape.optional(record, key, arguments.table, where) or {}
end

---@param record table One of NVBench's typed values.
---@param what string
---@return any
function shape.value(record, what)
  local value = values.read(record)
  if value ~= nil then return value end
  refusal.raise("%s must be of type %s, got %s", what,
    shape.required(record, "type", arguments.string, what), internals.describe(record.value))
end

return shape
