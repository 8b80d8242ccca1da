-- Parses the name of one of Google Benchmark's runs, such as "sort<int>/rows:64/8/manual_time".
local import = ...
local lists = import "util/lists"

local google_name = {}

---@class gpush.GoogleName
---@field benchmark string What precedes the arguments: "sort<int>".
---@field axes string[] The arguments' names. One without a name has its position: "rows", "arg1".
---@field params table<string, integer>
---@field timer "real"|"manual"

-- The parts that say how a run was sampled, and not what ran. They follow the arguments.
local SETTINGS = {
  "^min_time:[%d.,]+$", "^min_warmup_time:[%d.,]+$", "^iterations:%d+$", "^repeats:%d+$",
  "^process_time$", "^real_time$", "^manual_time$",
}

local function is_setting(part)
  return lists.find(SETTINGS, function(pattern) return part:find(pattern) end)
end

-- Returns an argument's value, and its name if it has one. Digits such as "007" are not a value.
local function argument_in(part)
  local name, digits = part:match("^(.+):(.-)$")
  local value = math.tointeger(tonumber(digits or part))
  if value and tostring(value) == (digits or part) then return value, name end
end

local function add_argument(parsed, part)
  local value, name = argument_in(part)
  name = name or ("arg" .. #parsed.axes)
  while parsed.params[name] do name = name .. "_" end
  parsed.axes[#parsed.axes + 1], parsed.params[name] = name, value
end

---@param name string
---@return gpush.GoogleName
function google_name.parse(name)
  local parsed, parts, given = {axes = {}, params = {}, timer = "real"}, {}, {}
  for part in (name .. "/"):gmatch("([^/]*)/") do parts[#parts + 1] = part end
  if #parts > 1 and select(2, argument_in(parts[#parts])) == "threads" then
    given[1] = table.remove(parts)
  end
  while #parts > 1 and is_setting(parts[#parts]) do
    if table.remove(parts) == "manual_time" then parsed.timer = "manual" end
  end
  while #parts > 1 and argument_in(parts[#parts]) do given[#given + 1] = table.remove(parts) end
  for i = #given, 1, -1 do add_argument(parsed, given[i]) end
  parsed.benchmark = table.concat(parts, "/")
  return parsed
end

return google_name
