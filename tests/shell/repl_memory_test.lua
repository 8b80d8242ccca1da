-- A long session keeps its memory flat. GPUSH_TEST_COUNT sets the number of calls and of lines.
local t = require "check"
local command = require "command"

local COUNT = math.tointeger(tonumber(os.getenv("GPUSH_TEST_COUNT") or ""))

local PRELUDE = [[
x = gpu.buffer("i32", {1, 2, 3, 4})
function resident()
  local status <close> = assert(io.open("/proc/self/status"))
  return tonumber(status:read("a"):match("VmRSS:%s*(%d+)"))
end
function mark()
  collectgarbage() collectgarbage()
  print(("mark %.0f %d %d %.2f"):format(collectgarbage("count"), resident(), gpu.memory().used,
    os.clock()))
end
]]

-- Compares the memory after a fifth of the work with that at its end.
local function stays_flat(what, entries_for, count)
  local input = PRELUDE .. entries_for(1, count // 5) .. "mark()\n"
    .. entries_for(count // 5 + 1, count) .. "mark()\n"
  local result = command.gpush {"-i", input = input, env = {"XDG_CONFIG_HOME=/dev/null"}}
  t.is(result.status, 0)
  assert(not result.err:find("stdin:"), result.err:sub(1, 1000))
  local marks = {}
  for lua, resident, device, seconds in result.out:gmatch("mark (%d+) (%d+) (%d+) (%S+)") do
    table.insert(marks, {lua = tonumber(lua), resident = tonumber(resident), device = device})
    print(("%s, mark %d: Lua %s KiB, resident %s KiB, device %s B, %s s of CPU time")
      :format(what, #marks, lua, resident, device, seconds))
  end
  t.is(#marks, 2)
  t.is(marks[2].device, marks[1].device)
  assert(marks[2].lua - marks[1].lua < 64, "Lua's memory has grown")
  -- AddressSanitizer holds freed memory back, and a driver takes its own in large steps.
  if t.is_sanitized() or gpu.device().backend ~= "host" then return end
  assert(marks[2].resident - marks[1].resident < 2048, "the process has grown")
end

-- Lua's heap reaches its full size between collections only after about 50,000 calls.
t.case("many calls", function()
  stays_flat("calls", function(first, last)
    return ("for i = %d, %d do x:select(function(v) return v < i end) end\n"):format(first, last)
  end, COUNT or 250000)
end)

t.case("many lines, each with new locals, a new function and a call", function()
  local line = "local k <const>, y = %d; local function f(v) return v < k end; "
    .. "local z <close> = x:select(f); y = z; {#y}\n"
  stays_flat("lines", function(first, last)
    local lines = {}
    for i = first, last do lines[#lines + 1] = line:format(i) end
    return table.concat(lines)
  end, COUNT or 3000)
end)
