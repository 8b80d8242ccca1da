-- Operations on lists and tables that Lua's standard library lacks.
local lists = {}

---@param list any[]
---@param convert fun(item: any): any Where this returns nil, the item is left out.
---@return any[]
function lists.map(list, convert)
  local converted = {}
  for _, item in ipairs(list) do converted[#converted + 1] = convert(item) end
  return converted
end

---The first item that passes the test.
---@generic T
---@param list T[]
---@param test fun(item: T): any
---@return T?
function lists.find(list, test)
  for _, item in ipairs(list) do
    if test(item) then return item end
  end
  return nil
end

---Whether every item passes the test.
---@generic T
---@param list T[]
---@param test fun(item: T): any
---@return boolean
function lists.all(list, test)
  for _, item in ipairs(list) do
    if not test(item) then return false end
  end
  return true
end

---A new list with the first `count` items, or with all if there are fewer.
---@generic T
---@param list T[]
---@param count integer
---@return T[]
function lists.take(list, count) return table.move(list, 1, math.min(#list, count), 1, {}) end

---@generic T
---@param list T[]
---@return T[]
function lists.copy(list) return lists.take(list, #list) end

---A table in which each item is a key, with the value true.
---@param list any[]
---@return table<any, boolean>
function lists.set(list)
  local set = {}
  for _, item in ipairs(list) do set[item] = true end
  return set
end

---A new list with the items of both.
---@param list any[]
---@param more any[]
---@return any[]
function lists.join(list, more) return lists.append(lists.copy(list), more) end

---@generic T
---@param list T[]
---@param keep fun(item: T): any
---@return T[]
function lists.filter(list, keep)
  local kept = {}
  for _, item in ipairs(list) do
    if keep(item) then kept[#kept + 1] = item end
  end
  return kept
end

---@generic T
---@param list T[]
---@param more T[]
---@return T[] list
function lists.append(list, more) return table.move(more, 1, #more, #list + 1, list) end

---A new list with the items of all the lists.
---@param nested any[][]
---@return any[]
function lists.flatten(nested)
  local all = {}
  for _, list in ipairs(nested) do lists.append(all, list) end
  return all
end

---Groups the items by key. The groups are in the order in which their keys first appear.
---@param list any[]
---@param key_of fun(item: any): any
---@return any[][] groups
---@return any[] keys The key of each group.
function lists.group(list, key_of)
  local groups, keys, by_key = {}, {}, {}
  for _, item in ipairs(list) do
    local key = key_of(item)
    if not by_key[key] then
      by_key[key] = {}
      groups[#groups + 1], keys[#keys + 1] = by_key[key], key
    end
    table.insert(by_key[key], item)
  end
  return groups, keys
end

---The items' keys, each once, in the order in which they first appear.
---@param list any[]
---@param key_of fun(item: any): any
---@return any[]
function lists.distinct(list, key_of) return (select(2, lists.group(list, key_of))) end

---A sorted copy. Items with equal keys keep their order.
---@generic T
---@param list T[]
---@param keys_of fun(item: T): number, ... An item's keys, the most significant first.
---@return T[]
function lists.sorted(list, keys_of)
  local keyed = {}
  for i, item in ipairs(list) do keyed[i] = {item = item, place = i, keys_of(item)} end
  table.sort(keyed, function(a, b)
    for i, key in ipairs(a) do
      if key ~= b[i] then return key < b[i] end
    end
    return a.place < b.place
  end)
  return lists.map(keyed, function(entry) return entry.item end)
end

---A new table with the fields of all the given tables. A later table overrides an earlier one.
---@param ... table?
---@return table
function lists.merge(...)
  local merged = {}
  for i = 1, select("#", ...) do
    for key, value in pairs(select(i, ...) or {}) do merged[key] = value end
  end
  return merged
end

-- Compares strings by their bytes, since Lua's `<` follows the locale.
local function precedes(a, b)
  for i = 1, math.min(#a, #b) do
    if a:byte(i) ~= b:byte(i) then return a:byte(i) < b:byte(i) end
  end
  return #a < #b
end

---@param map table<string, any>
---@return string[]
function lists.sorted_keys(map)
  local keys = {}
  for key in pairs(map) do keys[#keys + 1] = key end
  table.sort(keys, precedes)
  return keys
end

return lists
