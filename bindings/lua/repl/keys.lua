-- Lists a table's keys in the order in which the prompt prints them. Runs no metamethod.
local keys = {}

-- Sorting the keys of a larger table would keep the user waiting.
local MAX_SORTED = 10000

local function precedes(a, b)
  local kind = type(a)
  if kind ~= type(b) then return kind < type(b) end
  if kind == "number" or kind == "string" then return a < b end
  if kind == "boolean" then return b and not a end
  return ("%p"):format(a) < ("%p"):format(b)
end

---@param value table
---@return integer length The number of items from key 1 up to the first nil.
---@return any[] others The other keys, or some of them if there are very many.
---@return integer other_count
function keys.of(value)
  local length, others, count = 0, {}, 0
  while rawget(value, length + 1) ~= nil do length = length + 1 end
  for key in next, value do
    if math.type(key) ~= "integer" or key < 1 or key > length then
      count = count + 1
      if count <= MAX_SORTED then others[count] = key end
    end
  end
  table.sort(others, precedes)
  return length, others, count
end

return keys
