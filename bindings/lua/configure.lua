-- Checks and stores the settings of gpu.configure that concern measurements, sweeps and their
-- files. bindings/core/devices.c handles the settings that choose the device.
local import = ...
local arguments = import "util/arguments"
local definitions = import "config/definitions"
local internals = import "internals"
local lists = import "util/lists"
local options = import "config/options"
local say = import "util/say"
local settings = import "config/settings"
local spec = import "sweep/spec"
local usage = import "util/usage"

local configure = {
  ---Every name that gpu.configure takes.
  names = lists.map(definitions.settings, function(row) return row.name end),
}

local ROWS = lists.filter(definitions.settings, function(row) return row.scope ~= "device" end)
local ROWS_BY_NAME = {}
for _, row in ipairs(ROWS) do ROWS_BY_NAME[row.name] = row end

local STREAMS_BY_PATH = {["/dev/stdout"] = "stdout", ["/dev/stderr"] = "stderr"}

local function as_list(value) return type(value) == "table" and value or {value} end

-- The rule for one value that passes `item_rule`, or a list of such values.
local function one_or_list(item_rule, expected)
  return arguments.rule(expected, function(value)
    return arguments.list.accepts(as_list(value)) and lists.all(as_list(value), item_rule.accepts)
  end)
end

local STRINGS = one_or_list(arguments.string, "a string, or a list of strings")

local function rule_of(row)
  local rule = options.rule_of(row)
  if not row.repeats then return rule end
  return rule == arguments.string and STRINGS or one_or_list(rule, rule.expected)
end

-- An error about a flag has no line of a script to name, so it does not name gpu.configure either.
local function with_location(caller, message)
  return internals.caller() == "" and message or arguments.locate(caller, "%s", message)
end

local function read_axis(caller, text)
  local ok, result = pcall(spec.parse, text)
  if ok then return result end
  if usage.is_error(result) then usage.raise("%s", with_location(caller, tostring(result))) end
  error(result, 0)
end

local function read_benchmark(caller, item)
  if type(item) == "string" then return {name = item, specs = {}} end
  arguments.check_options(caller, item, {name = arguments.string, axis = STRINGS})
  local specs = lists.map(as_list(item.axis), function(text) return read_axis(caller, text) end)
  return {name = item.name, specs = specs}
end

local function read_shard(text)
  local index, count = text:match("(%d+)/(%d+)")
  return {index = tonumber(index), count = tonumber(count)}
end

local function read_item(caller, row, item)
  if row.name == "axis" then return read_axis(caller, item) end
  if row.name == "benchmark" then return read_benchmark(caller, item) end
  return row.format and STREAMS_BY_PATH[item] or item
end

---@param name string
---@return gpush.Rule
function configure.rule(name) return rule_of(ROWS_BY_NAME[name]) end

---Checks a setting's value, and converts it to the form in which `settings.given` holds it.
---@param caller string The API function's name, for errors.
---@param name string
---@param value any
---@return any
function configure.read(caller, name, value)
  local row = ROWS_BY_NAME[name]
  if value == nil then return nil end
  arguments.check(caller, name, value, rule_of(row))
  if name == "shard" then return read_shard(value) end
  if not row.repeats then return value end
  return lists.map(as_list(value), function(item) return read_item(caller, row, item) end)
end

local function result_files(given)
  local files, formats = {}, {}
  for _, row in ipairs(ROWS) do
    for _, path in ipairs(row.format and given[row.name] or {}) do
      if formats[path] then
        arguments.raise("configure", "%s and %s cannot both go to %s", formats[path], row.format,
          path)
      end
      files[#files + 1], formats[path] = {format = row.format, path = path}, row.format
    end
  end
  return given.list and {} or files
end

-- The settings that the command line gave, which a script cannot change.
local pinned = {}

-- The process that merges shards does not run the script, so it knows none of the script's files.
local function warn_of_shards_files(changes)
  for _, row in ipairs(pinned.shard and pinned.json and ROWS or {}) do
    if row.format and changes[row.name] then
      say("warning: a script's %s file does not get the merged shards; give it by --%s", row.name,
        row.name)
    end
  end
end

---Stores some settings. If it raises an error, it has changed none.
---@param changes? table The caller has refused any unknown names.
function configure.apply(changes)
  local given = lists.merge(settings.given)
  for _, row in ipairs(ROWS) do
    local value = configure.read("configure", row.name, (changes or {})[row.name])
    if value ~= nil and row.adds then
      given[row.name] = lists.join(given[row.name] or {}, lists.join(value, pinned[row.name] or {}))
    elseif value ~= nil and pinned[row.name] == nil then
      given[row.name] = value
    end
  end
  local files = result_files(given)
  for _, file in ipairs(files) do
    local reason = import("results/output").why_unwritable(file.path)
    if reason then error(with_location("configure", reason), 0) end
  end
  warn_of_shards_files(changes or {})
  local old_files = settings.files
  settings.given, settings.files = given, files
  if old_files[1] or settings.spare_json then import("results/record").leave_files(old_files) end
end

---For the shell: makes the settings given so far override a script's own calls of gpu.configure.
function configure.pin()
  settings.in_shell = true
  pinned = lists.merge(settings.given)
end

return configure
