-- The options of a measurement: what each may be, and its default.
local import = ...
local arguments = import "util/arguments"
local lists = import "util/lists"
local settings = import "config/settings"

local options = {}

---@class gpush.Options
---@field reset? fun()
---@field check? fun(...): any
---@field elements? number
---@field bytes? number
---@field flush "read"|"write"|"none"
---@field precision number Percent.
---@field min_samples integer
---@field timeout number Seconds.
---@field threshold number Percent.
---@field tolerance number
---@field sync boolean
---@field uses_stream boolean
---@field interleave boolean
---@field batch boolean
---@field profile boolean
---@field label? string Of the NVTX range.

local DEFAULTS = {
  flush = "read", precision = 0.5, min_samples = 20, timeout = 2, threshold = 1, tolerance = 0,
  sync = false, uses_stream = true, interleave = true, batch = true, profile = false,
}

local RULES = {
  reset = arguments.callback,
  check = arguments.callback,
  elements = arguments.whole(0),
  bytes = arguments.whole(0),
  flush = arguments.one_of {"read", "write", "none"},
  precision = arguments.amount,
  min_samples = arguments.whole(1),
  timeout = arguments.amount,
  threshold = arguments.amount,
  tolerance = arguments.amount,
  sync = arguments.boolean,
  uses_stream = arguments.boolean,
  interleave = arguments.boolean,
  batch = arguments.boolean,
  profile = arguments.boolean,
  label = arguments.string,
}

---@param more? table<string, gpush.Rule> For what the caller takes besides.
---@return table<string, gpush.Rule>
function options.rules(more) return lists.merge(RULES, more) end

---By name and not by `pairs`, since an option may come from a metatable.
---@param ... table? Checked options; later ones win, and gpu.configure's win over all.
---@return gpush.Options
function options.resolve(...)
  local resolved = lists.merge(DEFAULTS)
  for i = 1, select("#", ...) do
    local given = select(i, ...) or {}
    for name in pairs(RULES) do
      local value = given[name]
      if value ~= nil then resolved[name] = value end
    end
  end
  return lists.merge(resolved, settings.overrides)
end

return options
