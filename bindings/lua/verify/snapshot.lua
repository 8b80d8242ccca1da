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

local function gather(value, found, seen)
  if is_comparable(value) then found[#found + 1] = value end
  if type(value) ~= "table" or seen[value] then return end
  seen[value] = true
  for i = 1, last_position(value) do gather(rawget(value, i), found, seen) end
end

---The buffers, iterators, numbers and booleans among the results, and in lists among them.
---@param results table As from table.pack.
---@return any[]
function snapshot.comparable(results)
  local found = {}
  gather(results, found, {})
  return found
end

local function copy_of(value)
  if not internals.kind(value) then return {scalar = value} end
  local stored = internals.stored(value)
  local items = stored and assert(stored:collect())
  return {length = #value, items = items, is_output = not value.type}
end

---@param values any[] As from snapshot.comparable.
---@return gpush.Snapshot[]
function snapshot.take(values) return lists.map(values, copy_of) end

local function show(value)
  if type(value) ~= "table" then return format.value(value) end
  return "(" .. table.concat(lists.map(value, format.value), ", ") .. ")"
end

local function scalars_agree(got, want, tolerance)
  if got == want or got ~= got and want ~= want then return true end
  if not (math.type(got) and math.type(want)) then return false end
  if math.type(got) == "integer" and math.type(want) == "integer" then return false end
  local gap = math.abs(got - want)
  return gap < math.huge and gap <= tolerance * math.max(math.abs(got), math.abs(want))
end

local function field_count(input) return select(2, input.type:gsub(",", "")) + 1 end

local function items_difference(value, copy, tolerance)
  if #value ~= copy.length then return ("has %d items, not %d"):format(#value, copy.length) end
  local stored = internals.stored(value)
  if not (copy.items and stored) then return nil end
  -- One variant may discard fields that another keeps. Then only the lengths are compared.
  local has_output = copy.is_output or not value.type
  if has_output and field_count(stored) ~= field_count(copy.items) then return nil end
  local same, position = gpu.equal(stored, copy.items, {tolerance = tolerance})
  if same then return nil end
  return ("has %s at position %d, not %s")
    :format(show(stored[position]), position, show(copy.items[position]))
end

local function difference(value, copy, tolerance)
  local has_items = internals.kind(value) ~= nil
  if has_items and copy.length then return items_difference(value, copy, tolerance) end
  if not (has_items or copy.length) and scalars_agree(value, copy.scalar, tolerance) then
    return nil
  end
  return ("is %s, not %s"):format(has_items and internals.describe(value) or show(value),
    copy.length and ("%d items"):format(copy.length) or show(copy.scalar))
end

---@param values any[] As from snapshot.comparable.
---@param copies gpush.Snapshot[]
---@param tolerance number
---@return string? difference A description of the first difference, if there is one.
function snapshot.difference(values, copies, tolerance)
  if #values ~= #copies then
    return ("the number of results is %d, not %d"):format(#values, #copies)
  end
  for i, value in ipairs(values) do
    local found = difference(value, copies[i], tolerance)
    if found then return (#values > 1 and ("result %d "):format(i) or "the result ") .. found end
  end
  return nil
end

return snapshot
