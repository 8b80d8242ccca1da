-- Checks the options of a measurement and fills in their defaults, from config/definitions.lua.
local import = ...
local arguments = import "util/arguments"
local definitions = import "config/definitions"
local internals = import "internals"
local lists = import "util/lists"
local settings = import "config/settings"

local options = {}

---The options of a measurement, by name.
---@alias gpush.Options table<string, any>

local BUFFERS = arguments.rule("a list of buffers", function(list)
  return arguments.list.accepts(list) and lists.all(list, internals.kind)
end)

local NAMES = arguments.rule("true, false or a list of names", function(list)
  if not arguments.list.accepts(list) then return type(list) == "boolean" end
  return #list > 0 and lists.all(list, arguments.string.accepts)
end)

local RULES_BY_TYPE = {
  buffers = BUFFERS, names = NAMES,
  boolean = arguments.boolean, number = arguments.amount, ["function"] = arguments.callback,
  string = arguments.string, file = arguments.string, folder = arguments.string,
}

---The rule for one value of a setting or an option.
---@param row gpush.Definition
---@return gpush.Rule
function options.rule_of(row)
  return row.rule or row.choices and arguments.one_of(row.choices)
    or row.type == "count" and arguments.whole(row.min or 0) or RULES_BY_TYPE[row.type]
end

local RULES = {}
for _, row in ipairs(definitions.measurement) do RULES[row.name] = options.rule_of(row) end

---The rules for all the options of a measurement.
---@param more? table<string, gpush.Rule> Rules for the other options that the caller takes.
---@return table<string, gpush.Rule>
function options.rules(more) return lists.merge(RULES, more) end

---Merges the defaults, the given tables and gpu.configure's settings. Later ones win. Options are
---read by name and not by `pairs`, since an option may come from a metatable.
---@param ... table? Options that have been checked.
---@return gpush.Options
function options.resolve(...)
  local resolved, sources = {}, table.pack(...)
  for _, row in ipairs(definitions.measurement) do
    local name = row.name
    resolved[name] = row.default
    for i = 1, sources.n do
      local value = (sources[i] or {})[name]
      if value ~= nil then resolved[name] = value end
    end
    if settings.given[name] ~= nil then resolved[name] = settings.given[name] end
  end
  return resolved
end

return options
