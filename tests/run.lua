-- Runs the cases of one test file: gpush tests/run.lua FILE [part of a case name]
local file, wanted = arg[1], arg[2] or ""
if not file then
  io.stderr:write("usage: gpush tests/run.lua FILE [part of a case name]\n")
  os.exit(2, true)
end

local function folder_of(path) return path:match("^(.*)/") or "." end
package.path = ("%s/?.lua;%s/support/?.lua;%s")
  :format(folder_of(file), folder_of(arg[0]), package.path)

local gpu = require "gpush"
local check = require "check"

local function with_traceback(raised)
  return check.skip_reason(raised) and raised or debug.traceback(tostring(raised), 2)
end

-- A case is skipped if it makes a call of CUB that the toolkit's CCCL is too old for.
local function lack_of_cub(raised)
  return check.is_real_gpu() and tostring(raised):match("unsupported: [^\n]* (needs CCCL %d%.%d)")
end

-- Collects several times, since an object that a finalizer releases is freed by the next cycle.
local function memory_in_use(expected)
  for _ = 1, 4 do
    if gpu.memory().used <= expected then break end
    collectgarbage()
  end
  return gpu.memory().used
end

-- Waits for the device even after a failure, so that no case inherits another's device fault.
local function run(case)
  local before = memory_in_use(0)
  local ok, raised = xpcall(case.body, with_traceback)
  local synced, fault = xpcall(gpu.sync, with_traceback)
  local skip_reason = not ok and (check.skip_reason(raised) or lack_of_cub(raised))
  if not ok and not skip_reason then return "failed", raised end
  if not synced then return "failed", fault end
  local left = memory_in_use(before) - before
  if left > 0 then return "failed", ("it left %d bytes of device memory behind"):format(left) end
  return ok and "passed" or "skipped", skip_reason
end

-- Line buffering keeps the earlier output if a case crashes the process.
io.stdout:setvbuf("line")
dofile(file)

local counts = {passed = 0, failed = 0, skipped = 0}
for _, case in ipairs(check.cases) do
  if case.name:find(wanted, 1, true) then
    local outcome, detail = run(case)
    counts[outcome] = counts[outcome] + 1
    if outcome == "failed" then print(("FAIL %s: %s\n%s\n"):format(file, case.name, detail)) end
    if outcome == "skipped" then print(("SKIP %s: %s (%s)"):format(file, case.name, detail)) end
  end
end

local found = counts.passed + counts.failed + counts.skipped > 0
if not found then print(("%s has no case to run"):format(file)) end
print(("%d passed, %d failed, %d skipped"):format(counts.passed, counts.failed, counts.skipped))

if not found or counts.failed > 0 then os.exit(false, true) end

-- A case may fail a benchmark state or give a bad axis on purpose, which gpush's os.exit would turn
-- into a failing status, so this calls Lua's own. It closes the Lua state for the leak checker.
local _, lua_exit = debug.getupvalue(os.exit, 1)
local exit = lua_exit or os.exit
exit(true, true)
