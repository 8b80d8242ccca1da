-- The prompt's side of the shell: what becomes of each entry. shell/repl.c reads them.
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

local session = {is_unfinished = entry.is_unfinished}

local USUAL_WIDTH = 80
local sync, timeit = gpu.sync, gpu.timeit

local function say(text) io.stdout:write(text, text:sub(-1) == "\n" and "" or "\n") end

local function help(...)
  local manual = import "help/help"
  say(select("#", ...) == 0 and manual.tour() or manual.about((...)))
end

local function show(values)
  if values.n == 1 and rawequal(values[1], help) then return help() end
  say(display.values(values, internals.stdout_width() or USUAL_WIDTH, style.painter("stdout")))
end

-- A misspelt name gives nil, which must not cost the user the last value.
local function remember(value)
  if value == nil then return end
  locals.forget("_")
  rawset(_G, "_", value)
end

-- Waits after an error too, or the next entry would be blamed for this one's fault.
local function run_and_wait(action, source)
  local results = failure.attempt(action, source)
  return (failure.is_gpu_lost() or failure.attempt(sync)) and results
end

local function compile(text, keeps_locals)
  local parse, complaint = syntax.parse(text)
  local compiled
  if parse then compiled, complaint = chunk.compile(parse, keeps_locals) end
  if complaint then failure.report_syntax(complaint, text) end
  return compiled, parse
end

-- gpu.bench has printed its table already, or was told to be quiet.
local function is_hidden(parse, values)
  if parse.tokens[#parse.tokens].text == ";" then return true end
  local metatable = debug.getmetatable(values[1])
  if not metatable or rawget(metatable, "__name") ~= "gpush.results" then return false end
  for i = 1, #(parse.expression or {}) do
    if rawequal(members.at_path(parse.expression, i), gpu.bench) then return true end
  end
  return false
end

-- Each runs one kind of part, and tells whether it went well.
local runners = {}

function runners.lua(part)
  local compiled, parse = compile(part.text, true)
  local values = compiled and run_and_wait(compiled, part.text)
  if not values or values.n == 0 then return values end
  remember(values[1])
  return is_hidden(parse, values) or failure.attempt(function() show(values) end)
end

-- gpush's names come first: `?select` is not about Lua's function.
function runners.help(part)
  local list = tokens.of(part.name)
  local value = gpu[part.name] == nil and members.at_path(list, #list) or nil
  local is_described = type(value) == "function" or #list == 1 and type(value) ~= "string"
  return failure.attempt(function()
    if part.name == "" then help() else help(is_described and value or part.name) end
  end)
end

-- Merely naming a function takes no time, so whoever does wants it called.
local function work_of(compiled, parse)
  local named = #parse.statements == 1 and members.at_path(parse.tokens, #parse.tokens)
  return parse.expression and type(named) == "function" and named or compiled
end

function runners.magic(part)
  if part.name ~= "timeit" then
    return failure.report(("unknown command '%%%s'; did you mean '%%timeit'?"):format(part.name))
  end
  if not part.text:find("%S") then
    return failure.report("%timeit needs something to time, as in: %timeit x:select('x < 50')")
  end
  local compiled, parse = compile(part.text, false)
  local work = compiled and work_of(compiled, parse)
  local results = work and run_and_wait(function() return timeit(work) end, part.text)
  if not results then return false end
  local time = results[1]
  remember(time)
  say(tostring(time))
  if #time.samples > 0 then say(time:histogram()) end
  return true
end

local function asks_to_leave(text)
  local word = text:match("^%s*(%l+)%s*$") or text:match("^%s*(%l+)%(%)%s*$")
  return (word == "exit" or word == "quit") and locals.look_up(word) == nil
end

---@param text string
---@return boolean goes_on
function session.run(text)
  if asks_to_leave(text) then return false end
  for _, part in ipairs(entry.parts(text)) do
    if not runners[part.kind](part) then break end
  end
  locals.close(run_and_wait)
  return true
end

-- As the XDG specification says, a relative path does not count.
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
  local compiled, complaint = loadfile(path)
  if compiled then run_and_wait(compiled) else failure.report(complaint) end
end

function session.start()
  if rawget(_G, "help") == nil then rawset(_G, "help", help) end
  run_init_file()
end

function session.finish() locals.close(run_and_wait, true) end

---@return string? path
function session.history_file() return user_file("XDG_STATE_HOME", ".local/state", "history") end

---Readline takes what stands between \1 and \2 to have no width.
---@param for_readline boolean
---@return string first
---@return string next
function session.prompts(for_readline)
  local paint = for_readline and style.painter("stdout") or style.plain
  local function prompt(text) return (paint("prompt", text):gsub("\27%[[%d;]*m", "\1%0\2")) end
  return prompt(entry.PROMPT), prompt(entry.NEXT_PROMPT)
end

return session
