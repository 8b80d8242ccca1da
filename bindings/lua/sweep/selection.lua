-- Applies the settings `benchmark` (-b) and `axis` (-a), which choose the benchmarks that run and
-- the values of their axes.
local import = ...
local axis_override = import "sweep/axis_override"
local format = import "util/format"
local internals = import "internals"
local lists = import "util/lists"
local say = import "util/say"
local settings = import "config/settings"
local spec = import "sweep/spec"
local usage = import "util/usage"

local selection = {}

---One -b, with the -a options that follow it.
---@class gpush.Choice
---@field name string A benchmark's name, or its number.
---@field specs gpush.Spec[] For this benchmark alone.
---@field used? boolean Whether it has matched a benchmark.

-- The names that the script has used so far, for suggestions after a misspelling.
local benchmarks_seen, axes_seen = {}, {}

local function suggestion(name, known)
  return internals.suggestion("name", name, lists.sorted_keys(known))
end

local function find_choice(name, number)
  local found
  for _, choice in ipairs(settings.given.benchmark) do
    if format.folded(choice.name) == format.folded(name) or choice.name == number then
      if found then usage.raise("benchmark '%s' is chosen twice", name) end
      found, choice.used = choice, true
    end
  end
  return found
end

local function no_such_axis(name, list, given)
  local known = {}
  for _, axis in ipairs(list) do known[axis.name] = true end
  return ("benchmark '%s' has no axis '%s'%s"):format(name, given.name,
    suggestion(given.name, known))
end

-- Maps each axis to its spec; if it has several, the last wins. A global spec that matches no axis
-- is not an error, since it may be meant for a later benchmark. It gets a note now, so that a
-- typing mistake does not go unseen for hours.
local function specs_by_axis(name, list, choice)
  local by_axis = {}
  for _, given in ipairs(settings.given.axis or {}) do
    local axis = axis_override.find(list, given.name)
    if axis then
      by_axis[axis], given.used = given, true
    elseif not given.used then
      say("note: %s", no_such_axis(name, list, given))
    end
  end
  for _, given in ipairs(choice and choice.specs or {}) do
    local axis = axis_override.find(list, given.name)
    by_axis[axis or spec.raise(given.text, "%s", no_such_axis(name, list, given))] = given
  end
  return by_axis
end

---Call this once for each benchmark. If the benchmark is to run, applies the specs to its axes.
---@param name string
---@param list gpush.Axis[]
---@param number? integer Its position in the script, from 0. Nil for a sweep inside a state, which
---runs whenever that state does.
---@return boolean is_chosen
function selection.apply(name, list, number)
  local choices = settings.given.benchmark or {}
  benchmarks_seen[name] = true
  local choice = #choices > 0 and find_choice(name, number and tostring(number))
  if #choices > 0 and number and not choice then return false end
  local by_axis = specs_by_axis(name, list, choice)
  for _, axis in ipairs(list) do
    axes_seen[axis.name] = true
    if by_axis[axis] then axis_override.apply(list, axis, by_axis[axis]) end
  end
  return true
end

local function add_unused(complaints, template, requests, known)
  for _, request in ipairs(requests or {}) do
    if not request.used then
      complaints[#complaints + 1] = template:format(request.name, suggestion(request.name, known))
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
