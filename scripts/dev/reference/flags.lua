-- Renders the table of settings for the manual, the man page, bash and the list of public names.
local import = ...
local definitions = import "config/definitions"
local wrap = import "help/wrap"

local flags = {}

local function one_line(text) return (text:gsub("%s+", " ")) end

-- "-d" and "--device", or whichever of the two the row has.
local function spellings(row) return {row.short or row.long, row.short and row.long} end

-- A flag's summary as a sentence, with its choices marked as code, and then its details.
local function description(row)
  local summary = row.summary
  for _, choice in ipairs(row.choices or {}) do
    summary = summary:gsub("%f[%w]" .. choice .. "%f[%W]", "`%0`")
  end
  local details = row.details and " " .. one_line(row.details) or ""
  return summary:gsub("^%l", string.upper) .. "." .. details
end

local function flags_in(section)
  local rows = {}
  for _, row in ipairs(section) do rows[#rows + 1] = row.flag and row end
  return rows
end

---@return string tables For docs/command-line.md.
function flags.markdown()
  local blocks = {}
  for _, section in ipairs(definitions.sections) do
    local lines = {"| flag | meaning |", "|---|---|"}
    for _, row in ipairs(flags_in(section)) do
      local files = row.command and row.command.usage
      local usage = row.flag:gsub(", ", "`, `") .. (files and " " .. files or "")
      table.insert(lines, ("| `%s` | %s |"):format(usage, description(row)))
    end
    blocks[#blocks + 1] = "### " .. section.title
    blocks[#blocks + 1] = section.note and one_line(section.note)
    blocks[#blocks + 1] = table.concat(lines, "\n")
  end
  return "\n" .. table.concat(blocks, "\n\n") .. "\n"
end

-- Markdown as roff: a link becomes its text, and code becomes bold.
local function roff(text)
  return (text:gsub("%[([^]]*)%]%b()", "%1"):gsub("%-", "\\-"):gsub("`(.-)`", "\\fB%1\\fR"))
end

---@return string roff The lines of the man page's synopsis for commands such as --compare.
function flags.man_synopsis()
  local lines = {}
  for _, row in ipairs(definitions.flags) do
    local files = row.command and row.command.usage
    lines[#lines + 1] = row.command
      and ".br\n.B gpush " .. roff(row.long) .. (files and "\n.I " .. roff(files) or "")
  end
  return table.concat(lines, "\n")
end

---@return string roff
function flags.man_options()
  local lines = {}
  for _, section in ipairs(definitions.sections) do
    lines[#lines + 1] = ".SS " .. section.title
    lines[#lines + 1] = section.note and wrap(roff(section.note))
    for _, row in ipairs(flags_in(section)) do
      local names = roff(table.concat(spellings(row), ", "))
      local head = row.placeholder and ('.BI "%s" " %s"'):format(names, row.placeholder)
        or ('.B "%s"'):format(names)
      lines[#lines + 1] = (".TP\n%s\n%s"):format(head, wrap(roff(description(row))))
    end
  end
  return table.concat(lines, "\n")
end

local function all_spellings()
  local words = {}
  for i, row in ipairs(definitions.flags) do words[i] = table.concat(spellings(row), " ") end
  return table.concat(words, " ")
end

-- The bash command that offers a flag's values, followed by a space; or "" to offer nothing.
local function value_completer(row)
  if row.choices then return ('_gpush_words "%s" '):format(table.concat(row.choices, " ")) end
  if row.type == "file" then return ('_gpush_files "%s" '):format(row.extension or "") end
  return row.type == "folder" and "_gpush_files " or ""
end

local BASH = [[
_gpush_flags() {
%s"
}

# Completes the value of the flag $1. Fails if $1 is no flag that takes a value.
_gpush_value() {
  case $1 in
%s
    *) return 1 ;;
  esac
}

# Completes the files of a command, if the words in $1 include one. Fails otherwise.
_gpush_command_files() {
  case $1 in
%s
    *) return 1 ;;
  esac
}]]

---@return string functions For scripts/completion.bash.
function flags.bash()
  local values, commands = {}, {}
  for _, row in ipairs(definitions.flags) do
    values[#values + 1] = row.placeholder and not row.is_value_optional
      and ("    %s) %s;;"):format(table.concat(spellings(row), " | "), value_completer(row)) or nil
    commands[#commands + 1] = row.command and row.command.usage
      and ('    *" %s "*) _gpush_files "%s" ;;'):format(row.long, row.extension or "")
  end
  return BASH:format(wrap(all_spellings(), '  _gpush_words "', "    "), table.concat(values, "\n"),
    table.concat(commands, "\n"))
end

local function names_of(rows)
  local names = {}
  for i, row in ipairs(rows) do names[i] = row.name end
  return table.concat(names, " ")
end

local PUBLIC_NAMES = [[
-- Every flag, setting and option of a measurement that gpush has ever had. The script
-- scripts/dev/reference/write.lua adds new names and removes none, so losing a name fails a test.
return {
%s
}
]]

---@param recorded table<string, string> What tests/manual/public_settings.lua returns now.
---@return string source The same file, with any new names added.
function flags.public_names(recorded)
  local function field(key, current)
    local words, seen = {}, {}
    for word in (recorded[key] .. " " .. current):gmatch("%S+") do
      if not seen[word] then words[#words + 1], seen[word] = word, true end
    end
    return wrap(table.concat(words, " "), ("  %s = [["):format(key), "    ") .. "]],"
  end
  return PUBLIC_NAMES:format(table.concat({
    field("flags", all_spellings()),
    field("settings", names_of(definitions.settings)),
    field("measurement", names_of(definitions.measurement)),
  }, "\n"))
end

return flags
