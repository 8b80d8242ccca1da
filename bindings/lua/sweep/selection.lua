-- Which benchmarks run, and over which values: the settings `benchmark` (-b) and `axis` (-a).
local import = ...
local internals = import "internals"
local lists = import "util/lists"
local narrowing = import "sweep/narrowing"
local settings = import "config/settings"
local spec = import "sweep/spec"
local usage = import "util/usage"

local selection = {}

---@class gpush.Choice
---@field name string A benchmark's name, or its number.
---@field specs gpush.Spec[] For this benchmark alone.
---@field used? boolean

local benchmark_count = 0
-- Sets of the names that the script has, for suggestions.
local benchmarks_seen, axes_seen = {}, {}

local function suggestion(name, known)
  local names = lists.sorted_keys(known)
  return #names > 0 and ("; did you mean '%s'?"):format(internals.nearest(name, names)) or ""
end

local function find_choice(name, number)
  local found
  for _, choice in ipairs(settings.given.benchmark) do
    if narrowing.folded(choice.name) == narrowing.folded(name) or choice.name == number then
      if found then usage.raise("benchmark '%s' is chosen twice", name) end
      found, choice.used = choice, true
    end
  end
  return found
end

local function lacks(name, list, given)
  local known = {}
  for _, axis in ipairs(list) do known[axis.name] = true end
  return ("benchmark '%s' has no axis '%s'%s"):format(name, given.name,
    suggestion(given.name, known))
end

-- Of several specs for one axis, the last counts. A spec for all benchmarks may be meant for a
-- later one, but a slip should not come to light only after hours.
local function specs_by_axis(name, list, choice)
  local by_axis = {}
  for _, given in ipairs(settings.given.axis or {}) do
    local axis = narrowing.find(list, given.name)
    if axis then
      by_axis[axis], given.used = given, true
    elseif not given.used then
      io.stderr:write("gpush: note: ", lacks(name, list, given), "\n")
    end
  end
  for _, given in ipairs(choice and choice.specs or {}) do
    local axis = narrowing.find(list, given.name)
    by_axis[axis or spec.refuse(given.text, "%s", lacks(name, list, given))] = given
  end
  return by_axis
end

---Call it once for each benchmark. Narrows the axes of one that is to run.
---@param name string
---@param list gpush.Axis[]
---@return integer? number Its place in the script, from 0; nil if it is left out.
function selection.apply(name, list)
  local number, choices = benchmark_count, settings.given.benchmark or {}
  benchmark_count, benchmarks_seen[name] = number + 1, true
  local choice = #choices > 0 and find_choice(name, tostring(number))
  if #choices > 0 and not choice then return nil end
  local by_axis = specs_by_axis(name, list, choice)
  for _, axis in ipairs(list) do
    axes_seen[axis.name] = true
    if by_axis[axis] then narrowing.apply(list, axis, by_axis[axis]) end
  end
  return number
end

local function add_unused(complaints, format, requests, known)
  for _, request in ipairs(requests or {}) do
    if not request.used then
      complaints[#complaints + 1] = format:format(request.name, suggestion(request.name, known))
    end
  end
end

---A sentence for each choice or spec that has matched nothing so far.
---@return string[]
function selection.unmatched()
  local complaints = {}
  add_unused(complaints, "no benchmark is named '%s'%s", settings.given.benchmark, benchmarks_seen)
  if #complaints > 0 then return complaints end
  add_unused(complaints, "no benchmark has the axis '%s'%s", settings.given.axis, axes_seen)
  return complaints
end

return selection
