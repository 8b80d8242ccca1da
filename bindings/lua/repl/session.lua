-- Runs the entries that shell/repl.c reads at the prompt, and prints their values.
local import = ...
local chunk = import "repl/chunk"
local display = import "repl/display"
local entry = import "repl/entry"
local failure = import "repl/failure"
local gpu = import "gpush"
local internals = import "internals"
local locals = import "repl/locals"
local members = import "repl/members"
local style = import "repl/style"
local syntax = import "repl/syntax"
local tokens = import "repl/tokens"

local session = {}

local DEFAULT_WIDTH = 80
local sync = gpu.sync

local function print_line(text) io.stdout:write(text, text:sub(-1) == "\n" and "" or "\n") end

local function help(...)
  local manual = import "help/help"
  print_line(select("#", ...) == 0 and manual.tour() or manual.about((...)))
end

local function show(values)
  if values.n == 1 and rawequal(values[1], help) then return help() end
  local width = internals.stdout_width() or DEFAULT_WIDTH
  print_line(display.values(values, width, style.painter("stdout")))
end

-- Sets `_`. A nil is ignored, so that a misspelt name does not lose the last value.
local function set_last_value(value)
  if value == nil then return end
  locals.forget("_")
  rawset(_G, "_", value)
end

-- Runs an action and waits for the device. It waits after an error too, or the next entry would be
-- blamed for a fault of this entry.
local function run_and_wait(action, source)
  local results = failure.call(action, source)
  return (failure.is_gpu_lost() or failure.call(sync)) and results
end

local function compile(text, keeps_locals)
  local parse, message = syntax.parse(text)
  local compiled
  if parse then compiled, message = chunk.compile(parse, keeps_locals) end
  if message then failure.report_syntax(message, text) end
  return compiled, parse
end

-- Whether an entry's values are not to be printed: it ends in ";", or it called gpu.bench or
-- gpu.tune, which has already printed its table or was told to be quiet.
local function is_hidden(parse, values)
  if parse.tokens[#parse.tokens].text == ";" then return true end
  local metatable = debug.getmetatable(values[1])
  if not metatable or rawget(metatable, "__name") ~= "gpush.results" then return false end
  for i = 1, #(parse.expression or {}) do
    local named = members.at_path(parse.expression, i)
    if rawequal(named, gpu.bench) or rawequal(named, gpu.tune) then return true end
  end
  return false
end

-- A function for each kind of part. It runs the part, and returns a true value if that succeeded.
local runners = {}

function runners.lua(part)
  local compiled, parse = compile(part.text, true)
  local values = compiled and run_and_wait(compiled, part.text)
  if not values or values.n == 0 then return values end
  set_last_value(values[1])
  return is_hidden(parse, values) or failure.call(function() show(values) end)
end

-- gpush's names take precedence: `?select` is about gpu.select, and not about Lua's select.
function runners.help(part)
  local list = tokens.of(part.name)
  local value = rawget(gpu, part.name) == nil and members.at_path(list, #list) or nil
  local is_described = type(value) == "function" or #list == 1 and type(value) ~= "string"
  return failure.call(function()
    if part.name == "" then help() else help(is_described and value or part.name) end
  end)
end

-- The work of a command. If the entry only names a function, the user means a call of it.
local function work_of(compiled, parse)
  local named = #parse.statements == 1 and members.at_path(parse.tokens, #parse.tokens)
  return parse.expression and type(named) == "function" and named or compiled
end

local COMMANDS = {
  timeit = {call = gpu.timeit, verb = "time"}, inspect = {call = gpu.inspect, verb = "inspect"},
}

function runners.command(part)
  local command = COMMANDS[part.name]
  if not command then
    local advice = internals.suggestion("command", part.name, {"%timeit", "%inspect"})
    return failure.report(("unknown command '%%%s'%s"):format(part.name, advice))
  end
  if not part.text:find("%S") then
    return failure.report(("%%%s needs something to %s, as in: %%%s x:select('x < 50')")
      :format(part.name, command.verb, part.name))
  end
  local compiled, parse = compile(part.text, false)
  local work = compiled and work_of(compiled, parse)
  local results = work and run_and_wait(function() return command.call(work) end, part.text)
  if not results then return false end
  local result = results[1]
  set_last_value(result)
  print_line(tostring(result))
  if result.samples and result.samples[1] then print_line(result:histogram()) end
  return true
end

local function asks_to_leave(text)
  local word = text:match("^%s*(%l+)%s*$") or text:match("^%s*(%l+)%(%)%s*$")
  return (word == "exit" or word == "quit") and locals.look_up(word) == nil
end

---@type gpush.Reading
local reading

---Takes the next line of an entry, or all the lines of a paste.
---@param text string
---@param is_first boolean
---@return boolean is_unfinished
function session.read(text, is_first)
  reading = entry.read(not is_first and reading or nil, text)
  return entry.is_unfinished(reading)
end

---Runs the entry that has been read.
---@param text string All of its lines.
---@return boolean keep_going False if the user has asked to leave.
function session.run(text)
  if asks_to_leave(text) then return false end
  for _, part in ipairs(entry.parts(reading)) do
    if not runners[part.kind](part) then break end
  end
  locals.close(run_and_wait)
  return true
end

-- The path of one of the user's files, under the XDG folder in `variable` or its default `in_home`.
-- The XDG specification says to ignore a relative path in the variable.
local function user_file(variable, in_home, name)
  local folder, home = os.getenv(variable) or "", os.getenv("HOME") or ""
  if folder:find("^/") then return folder .. "/gpush/" .. name end
  return home ~= "" and ("%s/%s/gpush/%s"):format(home, in_home, name) or nil
end

local function run_init_file()
  local NO_SUCH_FILE, NO_SUCH_FOLDER = 2, 20
  local path = user_file("XDG_CONFIG_HOME", ".config", "init.lua")
  if not path then return end
  local file <close>, _, code = io.open(path)
  if not file and (code == NO_SUCH_FILE or code == NO_SUCH_FOLDER) then return end
  local compiled, message = loadfile(path)
  if compiled then run_and_wait(compiled) else failure.report(message) end
end

function session.start()
  if rawget(_G, "help") == nil then rawset(_G, "help", help) end
  run_init_file()
end

function session.finish() locals.close(run_and_wait, true) end

---@return string? path
function session.history_file() return user_file("XDG_STATE_HOME", ".local/state", "history") end

---The two prompts. Colour codes are put between \1 and \2, which tells Readline that they have no
---width.
---@param for_readline boolean
---@return string first
---@return string next
function session.prompts(for_readline)
  local paint = for_readline and style.painter("stdout") or style.plain
  local function prompt(text) return (paint("prompt", text):gsub("\27%[[%d;]*m", "\1%0\2")) end
  return prompt(entry.PROMPT), prompt(entry.NEXT_PROMPT)
end

return session
