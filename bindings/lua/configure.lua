-- The part of gpu.configure that concerns measurements, sweeps and their files.
local import = ...
local arguments = import "util/arguments"
local internals = import "internals"
local lists = import "util/lists"
local options = import "config/options"
local record = import "results/record"
local settings = import "config/settings"
local spec = import "sweep/spec"
local usage = import "util/usage"

local configure = {}

local FORMATS = {"json", "csv", "md", "html"}
local OVERRIDES = {"min_samples", "timeout", "precision", "threshold", "flush", "batch", "profile"}

local function as_list(value) return type(value) == "string" and {value} or value or {} end

local function one_or_list(expected, accepts)
  return arguments.rule(expected, function(value)
    if not arguments.list.accepts(as_list(value)) or not value then return false end
    for _, item in ipairs(as_list(value)) do
      if not accepts(item) then return false end
    end
    return true
  end)
end

local STRINGS = one_or_list("a string, or a list of strings", arguments.string.accepts)
local CHOICE_RULES = {name = arguments.string, axis = STRINGS}

local RULES = {
  axis = STRINGS,
  benchmark = one_or_list("a name, or a list of names and {name = ..., axis = ...}", function(item)
    return type(item) == "string" or type(item) == "table" and item.name ~= nil
  end),
  list = arguments.boolean, quiet = arguments.boolean, plot = arguments.boolean,
}
for _, name in ipairs(FORMATS) do RULES[name] = STRINGS end
for _, name in ipairs(OVERRIDES) do RULES[name] = options.rules()[name] end

local function map(value, convert) return lists.map(as_list(value), convert) end

-- The shell's flags come from no line of a script, and their errors name no function.
local function located(message)
  return internals.caller() == "" and message or arguments.locate("configure", "%s", message)
end

local function read_spec(text)
  local ok, result = pcall(spec.parse, text)
  if ok then return result end
  if usage.is_error(result) then usage.raise("%s", located(tostring(result))) end
  error(result, 0)
end

local function read_choice(item)
  if type(item) == "string" then return {name = item, specs = {}} end
  arguments.check_options("configure", item, CHOICE_RULES)
  return {name = item.name, specs = map(item.axis, read_spec)}
end

local function read_path(path) return path == "/dev/stdout" and "stdout" or path end

local function read(name, value)
  arguments.check("configure", name, value, RULES[name])
  if name == "axis" then return map(value, read_spec) end
  if name == "benchmark" then return map(value, read_choice) end
  return RULES[name] == STRINGS and map(value, read_path) or value
end

local function files_of(given)
  local files, formats = {}, {}
  for _, format in ipairs(FORMATS) do
    for _, path in ipairs(given[format] or {}) do
      if formats[path] then
        arguments.raise("configure", "%s and %s cannot both go to %s", formats[path], format, path)
      end
      files[#files + 1], formats[path] = {format = format, path = path}, format
    end
  end
  return given.list and {} or files
end

local pinned = {}

---Changes nothing if it raises an error.
---@param changes? table With no unknown names.
function configure.apply(changes)
  local given = lists.merge(settings.given)
  for name in pairs(RULES) do
    local value = (changes or {})[name]
    if value ~= nil then value = read(name, value) end
    if value ~= nil and not pinned[name] then given[name] = value end
  end
  local files = files_of(given)
  for _, file in ipairs(files) do
    local obstacle = import("results/output").obstacle(file.path)
    if obstacle then error(located(obstacle), 0) end
  end
  settings.given, settings.files = given, files
  for _, name in ipairs(OVERRIDES) do settings.overrides[name] = given[name] end
end

---For the shell: makes what has been set so far win over a script's own calls.
---@return boolean stdout_is_taken
function configure.pin()
  settings.in_shell = true
  for name in pairs(settings.given) do pinned[name] = true end
  return record.takes_stdout()
end

return configure
