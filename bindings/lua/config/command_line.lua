-- Parses the gpush program's command line, and writes its `--help`, from config/definitions.lua.
-- What the flags do is in shell.lua.
local import = ...
local definitions = import "config/definitions"
local internals = import "internals"
local lists = import "util/lists"
local usage = import "util/usage"

local command_line = {}

---One use of a flag.
---@class gpush.Flag
---@field row gpush.Definition
---@field value any
---@field words string[] As they were given.

---@class gpush.CommandLine
---@field flags gpush.Flag[] In the order given.
---@field values table<string, any> The values of the shell's own flags, by their rows' names.
---@field settings table<string, any> The values of the other flags, as gpu.configure takes them.
---@field script? integer The position in argv of the first word that belongs to no flag.
---@field arguments string[] The other words that belong to no flag.
---@field command? gpush.Definition The flag that runs in place of a script, such as --compare.

local MAX_QUOTED_NAME = 63

local rows_by_flag, long_flags = {}, {}
for _, row in ipairs(definitions.flags) do
  if row.short then rows_by_flag[row.short] = row end
  if row.long then rows_by_flag[row.long], long_flags[#long_flags + 1] = row, row.long end
end

local function refuse(format, ...)
  usage.raise("%s\nRun 'gpush --help' for the options.", format:format(...))
end

-- A negative number is an argument, and so is "-", the name of standard input.
local function looks_like_flag(word) return word:find("^%-[-A-Za-z]") ~= nil end

local function refuse_unknown(line, name)
  local hint = line.script and " (the script's own options go after '--')" or ""
  local advice = #name > 2 and internals.suggestion("flag", name, long_flags) or ""
  refuse("unknown option '%s'%s%s", name, advice, hint)
end

-- Splits "--name=value" or "-nvalue". Returns the flag's row, its name and any value.
local function look_up(line, word)
  local long = word:match("^%-%-[^=]*")
  local name = long or word:sub(1, 2)
  -- "-backend" is more likely a mistyped --backend than -b with the value "ackend".
  if not rows_by_flag[name] or rows_by_flag["-" .. word:match("^[^=]*")] then
    refuse_unknown(line, long and long:sub(1, MAX_QUOTED_NAME) or word)
  end
  return rows_by_flag[name], name, word ~= name and word:match("^=?(.*)", #name + 1) or nil
end

-- For each numeric type: what an error says is expected, and a parser that fails with nil or false.
local NUMBER_TYPES = {
  count = {
    expected = "a whole number from 0",
    parse = function(text) return text:find("^%d+$") and math.tointeger(tonumber(text)) end,
  },
  number = {
    expected = "a number of 0 or more",
    -- Like C's strtod, and unlike tonumber, this takes "inf" and refuses trailing spaces.
    parse = function(text)
      local word = text:lower():match("^%s*%+?(%a+)$")
      if word == "inf" or word == "infinity" then return math.huge end
      local number = not text:find("%s$") and tonumber(text)
      return number and number >= 0 and number + 0.0
    end,
  },
}

local function parse_names(name, text)
  local names = {}
  for word in text:gmatch("[^,%s]+") do names[#names + 1] = word end
  return names[1] and names or refuse("%s= needs names, with commas between them", name)
end

-- Every one of CUPTI's names has "__" after its unit, as in dram__bytes_read.sum.
local function looks_like_names(word) return word:find("^[%w_.]+__") and not word:find("%.lua$") end

local function parse_value(row, name, text)
  if row.type == "names" then return not text or parse_names(name, text) end
  if not row.placeholder then
    if text then refuse("%s takes no value", name) end
    return not name:find("^%-%-no%-")
  end
  if not text then refuse("%s needs a value: %s %s", name, name, row.placeholder) end
  local numeric = NUMBER_TYPES[row.type]
  if not numeric then return text end
  local value = numeric.parse(text) or refuse("%s needs %s, got '%s'", name, numeric.expected, text)
  -- gpu.configure checks the least value of a setting.
  if row.scope == "shell" and value < (row.min or 0) then
    refuse("%s needs %s or more, got '%s'", name, row.min, text)
  end
  if row.max and value > row.max then refuse("%s needs at most %s", name, row.max) end
  return value
end

local function check_place(line, row, name, next_word)
  if line.script and not row.long then
    refuse("%s goes before the script, or after '--' if it is the script's own%s", name,
      name == "-l" and "; --list lists benchmarks" or "")
  end
  -- NVBench's "--devices 1" would pass the 1 to the script, and measure on another GPU.
  if name == "--devices" and (next_word == "all" or next_word:find("^[%d,%[%]]+$")) then
    refuse("--devices lists the devices; choose one with --device N")
  end
end

local function store(line, row, value, words)
  table.insert(line.flags, {row = row, value = value, words = words})
  local holder = row.scope == "shell" and line.values or line.settings
  -- As in NVBench, an -a belongs to the latest -b, if there is one.
  if row.name == "benchmark" then value = {name = value} end
  if row.name == "axis" and holder.benchmark then holder = holder.benchmark[#holder.benchmark] end
  holder[row.name] = row.repeats and lists.append(holder[row.name] or {}, {value}) or value
  if row.command then line.command = line.command or row end
end

-- Reads the flag in `word`. Returns whether it took `next_word` as its value.
local function read_flag(line, word, next_word)
  local row, name, text = look_up(line, word)
  check_place(line, row, name, next_word or "")
  -- "--json --plot" lacks a file name, and must not write a file called "--plot".
  local takes_next = row.placeholder and not text and next_word
    and not (row.type == "file" and looks_like_flag(next_word))
    and not (row.type == "names" and not looks_like_names(next_word))
  local value = parse_value(row, name, takes_next and next_word or text)
  store(line, row, value, {word, takes_next and next_word or nil})
  return takes_next
end

local function check_command(line)
  local row, allowed = line.command, {[line.command.name] = true}
  for _, name in ipairs(row.command.allows) do allowed[name] = true end
  for _, flag in ipairs(line.flags) do
    if not allowed[flag.row.name] then
      refuse("%s does not go with %s", flag.row.long or flag.row.short, row.long)
    end
  end
  local count = line.script and 1 + #line.arguments or 0
  if count < row.command.min_files or count > (row.command.max_files or count) then
    refuse("%s needs %s", row.long, row.command.needs)
  end
end

local function check_combination(line)
  local given = {}
  for _, flag in ipairs(line.flags) do given[flag.row.name] = flag.row end
  for _, flag in ipairs(line.flags) do
    local row = flag.row
    for _, name in ipairs(row.excludes or {}) do
      if given[name] then refuse("%s does not go with %s", given[name].long, row.long) end
    end
    if row.needs and not given[row.needs] then refuse("%s needs --%s", row.long, row.needs) end
  end
end

---Raises a usage error for an unknown flag, a malformed value, or flags that do not go together.
---@param argv string[] The words after the program's name.
---@return gpush.CommandLine
function command_line.parse(argv)
  local line = {flags = {}, values = {}, settings = {}, arguments = {}}
  local at, flags_have_ended = 1, false
  while argv[at] do
    if argv[at] == "--" and not flags_have_ended then
      flags_have_ended = true
    elseif looks_like_flag(argv[at]) and not flags_have_ended then
      if read_flag(line, argv[at], argv[at + 1]) then at = at + 1 end
    elseif line.script then
      table.insert(line.arguments, argv[at])
    else
      line.script = at
    end
    at = at + 1
  end
  if line.command and not line.values.help then check_command(line) end
  check_combination(line)
  return line
end

local HELP = [[
usage: gpush [options]                               the REPL
       gpush [options] script.lua [options] [args]   '-' names standard input
%s
Before the script:
%s
Before or after it:
%s
After '--', everything goes to the script. After -b, -a is for that benchmark alone.
Exit status: 1 for an error, a failed state or a regression; 2 for bad usage;
130 after Ctrl-C.
]]

---@return string
function command_line.help()
  local commands, before, anywhere = {}, {}, {}
  for _, row in ipairs(definitions.flags) do
    table.insert(row.long and anywhere or before, ("  %-22s %s\n"):format(row.flag, row.summary))
    if row.command then
      local words = row.long .. " " .. (row.command.usage or "")
      table.insert(commands, ("       gpush %-39s %s\n"):format(words, row.command.note))
    end
  end
  return HELP:format(table.concat(commands), table.concat(before), table.concat(anywhere))
end

return command_line
