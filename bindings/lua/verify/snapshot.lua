-- Takes a private copy of what some work returned, and describes how other results differ from it.
local import = ...
local format = import "util/format"
local gpu = import "gpush"
local internals = import "internals"
local interrupt = import "util/interrupt"
local lists = import "util/lists"

local snapshot = {}

-- The size of Lua's stack, and so the largest `n` that table.pack can give.
local MAX_PACKED = 1000000

---@class gpush.Snapshot
---@field items? any A buffer with the items; nil for an output iterator that stores nothing.
---@field is_output? boolean Whether the result was an iterator that cannot be read.
---@field length? integer The length, if the result was a buffer or an iterator.
---@field scalar? number|boolean
---@field name? string
---@field place integer|string
---@field laziness integer As from internals.laziness.

---One of the results of some work.
---@class gpush.Value
---@field value any
---@field name? string The path to it, if it is in a table under a name.
---@field place integer|string Its name, or else its position.
---@field label string What a message calls it.

local function length_of(value) return #value end

-- Unbounded iterators are left out, since they have no last item to compare.
local function is_comparable(value)
  if not internals.kind(value) then return type(value) == "number" or type(value) == "boolean" end
  local is_bounded, raised = pcall(length_of, value)
  interrupt.pass_on(raised)
  return is_bounded
end

-- A list's length. The field `n` counts only if table.pack could have set it, since a user's own
-- field of that name may hold anything.
local function last_position(list)
  local n = rawget(list, "n")
  return math.max(rawlen(list), math.type(n) == "integer" and n <= MAX_PACKED and n or 0)
end

local function gather(value, name, found, seen)
  if is_comparable(value) then
    local list = name and found.named or found
    list[#list + 1] = {value = value, name = name}
  end
  if type(value) ~= "table" or seen[value] then return end
  seen[value] = true
  for i = 1, last_position(value) do
    gather(rawget(value, i), name and ("%s[%d]"):format(name, i), found, seen)
  end
  local keys = {}
  for key in next, value do keys[#keys + 1] = type(key) == "string" and key or nil end
  table.sort(keys)
  for _, key in ipairs(keys) do
    local is_length = key == "n" and math.type(rawget(value, key)) == "integer"
    local path = name and name .. "." .. key or key
    if not is_length then gather(rawget(value, key), path, found, seen) end
  end
end

---The buffers, iterators, numbers and booleans among the results, and in tables among them. Those
---with a position come first, then the outputs that are not among them, then those with a name.
---@param results table As from table.pack.
---@param outputs? any[]
---@return gpush.Value[]
function snapshot.comparable(results, outputs)
  local found, is_returned = {named = {}}, {}
  gather(results, nil, found, {})
  for _, entry in ipairs(lists.join(found, found.named)) do
    if internals.kind(entry.value) then is_returned[entry.value] = true end
  end
  for _, output in ipairs(outputs or {}) do
    if not is_returned[output] then gather(output, nil, found, {}) end
  end
  local values = lists.join(found, found.named)
  for i, entry in ipairs(values) do
    entry.label = entry.name and ("the result '%s'"):format(entry.name) or
      #values > 1 and ("result %d"):format(i) or "the result"
    entry.place = entry.name or i
  end
  return values
end

local function copy_of(entry)
  local value = entry.value
  local copy = {name = entry.name, place = entry.place, laziness = internals.laziness(value)}
  if not internals.kind(value) then
    copy.scalar = value
    return copy
  end
  local stored = internals.stored(value)
  copy.length, copy.items, copy.is_output = #value, stored and stored:collect(), not value.type
  return copy
end

---@param values gpush.Value[]
---@return gpush.Snapshot[]
function snapshot.take(values) return lists.map(values, copy_of) end

local function show(value)
  if type(value) ~= "table" then return format.value(value) end
  return "(" .. table.concat(lists.map(value, format.value), ", ") .. ")"
end

local function scalars_agree(got, want, options)
  if got == want or got ~= got and want ~= want then return true end
  if not (math.type(got) and math.type(want)) then return false end
  if math.type(got) == "integer" and math.type(want) == "integer" then return false end
  local gap, size = math.abs(got - want), math.max(math.abs(got), math.abs(want))
  return gap < math.huge and (gap <= options.absolute_tolerance or gap <= options.tolerance * size)
end

local function field_count(input)
  return input and select(2, input.type:gsub(",", "")) + 1 or 0
end

-- One variant may discard fields that another keeps. Then only the lengths can be compared.
local function stores_alike(value, copy)
  local has_output = copy.is_output or not value.type
  return not has_output or field_count(internals.stored(value)) == field_count(copy.items)
end

local function items_difference(value, copy, options)
  if #value ~= copy.length then return ("has %d items, not %d"):format(#value, copy.length) end
  if not (copy.items and stores_alike(value, copy)) then return nil end
  local stored = internals.stored(value)
  local same, position = gpu.equal(stored, copy.items,
    {tolerance = options.tolerance, absolute_tolerance = options.absolute_tolerance})
  if same then return nil end
  return ("has %s at position %d, not %s")
    :format(show(stored[position]), position, show(copy.items[position]))
end

local function difference(value, copy, options)
  local has_items = internals.kind(value) ~= nil
  if has_items and copy.length then return items_difference(value, copy, options) end
  if not (has_items or copy.length) and scalars_agree(value, copy.scalar, options) then
    return nil
  end
  return ("is %s, not %s"):format(has_items and internals.describe(value) or show(value),
    copy.length and ("%d items"):format(copy.length) or show(copy.scalar))
end

local function unnamed_count(list)
  return #lists.filter(list, function(entry) return not entry.name end)
end

local function by_place(list)
  local entries = {}
  for _, entry in ipairs(list) do entries[entry.place] = entry end
  return entries
end

-- A number under a name may be a variant's own figure, such as its count of blocks.
local function is_remark(entry) return entry.name and not internals.kind(entry.value) end

---@param values gpush.Value[]
---@param copies gpush.Snapshot[]
---@param options gpush.Options
---@return string? difference A description of the first difference, if there is one.
function snapshot.difference(values, copies, options)
  local count, wanted, copy_at = unnamed_count(values), unnamed_count(copies), by_place(copies)
  if count ~= wanted and count > 0 and wanted > 0 then
    return ("the number of results is %d, not %d"):format(count, wanted)
  end
  for _, entry in ipairs(values) do
    local copy = not is_remark(entry) and copy_at[entry.place]
    local found = copy and difference(entry.value, copy, options)
    if found then return entry.label .. " " .. found end
  end
  return nil
end

---Why values with no `difference` may still be wrong.
---@param values gpush.Value[]
---@param copies gpush.Snapshot[]
---@param options gpush.Options
---@return string?
function snapshot.gap(values, copies, options)
  local copy_at, value_at = by_place(copies), by_place(values)
  for _, copy in ipairs(copies) do
    if not value_at[copy.place] then return "it lacks a result that the baseline has" end
  end
  for _, entry in ipairs(values) do
    local copy = copy_at[entry.place]
    if not copy and not is_remark(entry) then return "the baseline lacks " .. entry.label end
    if copy and is_remark(entry) and difference(entry.value, copy, options) then
      return entry.label .. " is not the baseline's"
    end
    if copy and copy.length and not is_remark(entry) and not stores_alike(entry.value, copy) then
      return "it or the baseline discards items that the other stores"
    end
  end
  return nil
end

return snapshot
