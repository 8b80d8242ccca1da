-- Errors at the prompt: the message, and the way to it through the user's own code.
local import = ...
local internals = import "internals"
local interrupt = import "util/interrupt"
local style = import "repl/style"

local failure = {}

local LONGEST_QUOTE = 100

local gpu_has_faulted = false

---Whether the user has been told of a fault after which every wait fails.
---@return boolean
function failure.is_gpu_lost() return gpu_has_faulted end

---@param raised any
---@return string
function failure.message(raised)
  local converted, text = pcall(tostring, raised)
  return converted and text or ("error: a %s whose __tostring fails"):format(type(raised))
end

local function describe(raised)
  local metatable = debug.getmetatable(raised)
  if type(raised) == "string" or metatable and rawget(metatable, "__tostring") then
    return failure.message(raised)
  end
  local values = import("repl/display").values(table.pack(raised), LONGEST_QUOTE, style.plain)
  return "error: " .. values
end

local function quote(source, number)
  local count = 0
  for line in source:gmatch("[^\n]*") do
    count = count + 1
    if count == tonumber(number) then
      return ("stdin:%d: %s"):format(count, line:match("^%s*(.*)"):sub(1, LONGEST_QUOTE))
    end
  end
end

local function is_block(source) return source:find("^%s*%S[^\n]*\n%s*%S") ~= nil end

-- The outermost frame is the entry itself, unless a tail call has replaced it.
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
  if line and #frames == 1 and not is_block(source) then return {} end
  if line then frames[#frames] = quote(source, line) or frames[#frames] end
  return frames
end

---@param raised any
---@param frames? string[]
function failure.report(raised, frames)
  local paint, message = style.painter("stderr"), describe(raised)
  gpu_has_faulted = gpu_has_faulted or message:find("the GPU has faulted", 1, true) ~= nil
  -- The terminal has just echoed ^C.
  local lines = {interrupt.prefix(raised) == "" and internals.stderr_width() and "" or nil}
  lines[#lines + 1] = paint("error", message)
  for _, frame in ipairs(frames or {}) do lines[#lines + 1] = paint("aside", "  " .. frame) end
  io.stdout:flush()
  io.stderr:write(table.concat(lines, "\n"), "\n")
end

---@param complaint string The compiler's.
---@param source string
function failure.report_syntax(complaint, source)
  local line = is_block(source) and complaint:match("^stdin:(%d+):")
  failure.report(complaint, {line and quote(source, line) or nil})
end

---Calls a function, and reports its error.
---@param action function
---@param source? string The entry that the function runs.
---@return table? results As from table.pack.
function failure.attempt(action, source)
  local traceback = ""
  local results = table.pack(xpcall(action, function(raised)
    traceback = debug.traceback()
    return raised
  end))
  if not results[1] then return failure.report(results[2], frames_of(traceback, source)) end
  return table.move(results, 2, results.n, 1, {n = results.n - 1})
end

return failure
