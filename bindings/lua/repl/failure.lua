-- Reports errors at the prompt: the message, and a traceback of the user's own code only.
local import = ...
local display = import "repl/display"
local format = import "util/format"
local internals = import "internals"
local interrupt = import "util/interrupt"
local missing = import "help/missing"
local style = import "repl/style"

local failure = {}

local MAX_QUOTE = 100

local gpu_has_faulted = false

---Whether an error has been reported since a fatal fault of the GPU was raised. Every later wait
---would only repeat the message of that fault.
---@return boolean
function failure.is_gpu_lost() return gpu_has_faulted end

local function describe(raised)
  local metatable = debug.getmetatable(raised)
  if type(raised) == "string" or metatable and rawget(metatable, "__tostring") then
    return display.error_text(raised)
  end
  local values = display.values(table.pack(raised), MAX_QUOTE, style.plain)
  return "error: " .. values
end

local function quote(source, number)
  local count = 0
  for line in source:gmatch("[^\n]*") do
    count = count + 1
    if count == tonumber(number) then
      return ("stdin:%d: %s"):format(count, line:match("^%s*(.*)"):sub(1, MAX_QUOTE))
    end
  end
end

local function is_multiline(source) return source:find("^%s*%S[^\n]*\n%s*%S") ~= nil end

-- The frames of a traceback that are in the user's code. The outermost frame is the entry itself,
-- unless a tail call has replaced it. That frame becomes a quote of the entry's line, or is left
-- out if it is the only frame and the entry has one line.
local function frames_of(traceback, source)
  local frames, replaced = {}, false
  for frame in traceback:gmatch("\n\t([^\n]+)") do
    if frame == "(...tail calls...)" then
      replaced = true
    elseif not frame:find("^%[C%]") and not frame:find("^%[gpush%]") then
      frames[#frames + 1], replaced = frame, false
    end
  end
  local line = source and not replaced and (frames[#frames] or ""):match("^stdin:(%d+):")
  if line and #frames == 1 and not is_multiline(source) then return {} end
  if line then frames[#frames] = quote(source, line) or frames[#frames] end
  return frames
end

---@param raised any
---@param frames? string[]
function failure.report(raised, frames)
  local paint, message = style.painter("stderr"), describe(raised)
  gpu_has_faulted = internals.device_faults() > 0
  -- After Ctrl-C, start a new line: the terminal has just echoed ^C.
  local lines = {interrupt.prefix(raised) == "" and internals.stderr_width() and "" or nil}
  lines[#lines + 1] = paint("error", format.visible(missing.advise(message)))
  for _, frame in ipairs(frames or {}) do lines[#lines + 1] = paint("aside", "  " .. frame) end
  io.stdout:flush()
  io.stderr:write(table.concat(lines, "\n"), "\n")
end

---@param message string The message from Lua's compiler.
---@param source string
function failure.report_syntax(message, source)
  local line = is_multiline(source) and message:match("^stdin:(%d+):")
  failure.report(message, {line and quote(source, line) or nil})
end

---Calls a function, and reports any error that it raises.
---@param action function
---@param source? string The entry that the function runs.
---@return table? results As from table.pack; nil after an error.
function failure.call(action, source)
  local traceback = ""
  local results = table.pack(xpcall(action, function(raised)
    traceback = debug.traceback()
    return raised
  end))
  if not results[1] then return failure.report(results[2], frames_of(traceback, source)) end
  return table.move(results, 2, results.n, 1, {n = results.n - 1})
end

return failure
