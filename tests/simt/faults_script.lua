-- The script that faults_test.c runs in a new Lua state while driver calls fail. `driver` queries
-- the shim, and each error must contain one of the texts in `expected`.
local driver, expected, json = ...
local gpu = require "gpush"

local function same(got, want)
  got, want = table.concat(got, " "), table.concat(want, " ")
  assert(got == want, ("got %s, want %s"):format(got, want))
end

local function is_expected(message)
  for _, text in ipairs(expected) do
    if message:find(text, 1, true) then return true end
  end
  return false
end

local function check_error(message)
  assert(driver.has_failed() and is_expected(message), message)
end

local function select_and_sum()
  local x = gpu.buffer("i32", {5, 1, 7, 3})
  local kept = x:select("x > 2")
  same(kept:totable(), {5, 7, 3})
  same({kept:reduce()}, {15})
end

-- A long range takes a second launch, and counters that each call hands on to the next.
local function copy_ranges()
  local LONG = 20000
  local from, to = gpu.buffer("i32", LONG), gpu.buffer("i32", LONG)
  from[0], from[LONG - 1] = 3, 4
  gpu.copy_batched({from}, {to}, {LONG})
  same({to[0], to[LONG - 1]}, {3, 4})
end

local function use_memory()
  local pinned <close> = gpu.buffer("i32", 4, {memory = "pinned"})
  pinned[1] = 9
  same(pinned:totable(), {0, 9, 0, 0})
  gpu.stream():sync()
  local _, message = pcall(gpu.buffer, "u8", gpu.memory().total - 2^16)
  assert(message:find("bytes wanted"), message)
end

local BRIEF = {timeout = 1e-9, batch = false, flush = "write"}

local function time_work()
  local x = gpu.buffer("i32", 4)
  same({gpu.timeit(function() x:select("x > 2") end, BRIEF).mode}, {"gated"})
end

local function check_saved(finished)
  if finished == 0 then return end
  local rows = gpu.results(json).rows
  for i = 1, finished do assert(rows[i].time, "a finished state was not saved") end
  for _, row in ipairs(rows) do
    if row.error then check_error(row.error) end
  end
end

local function sweep()
  local finished = 0
  os.remove(json)
  gpu.configure {json = json}
  local ran, message = pcall(gpu.bench, {axes = {{N = {1, 2}}}, quiet = true, setup = function(p)
    if not driver.has_failed() then finished = p.N - 1 end
    local x = gpu.buffer("i32", p.N)
    return function() x:select("x > 2") end, BRIEF
  end})
  check_saved(driver.has_failed() and finished or 2)
  assert(ran, message)
end

-- Runs each step, and returns the number of steps that raised an error.
local function run(...)
  local failures = 0
  for _, step in ipairs {...} do
    local ran, message = pcall(step)
    assert(not driver.gate_is_closed(), "the gate was left closed")
    if not ran then
      check_error(message)
      failures = failures + 1
    end
  end
  return failures
end

-- Silences the sweep's reports of its failed states.
io.stderr = assert(io.open("/dev/null", "w")) -- luacheck: ignore
gpu.configure {backend = "cuda"}
local failures = run(select_and_sum, copy_ranges, use_memory, sweep)
if driver.recover() then
  expected = {}
  run(select_and_sum, copy_ranges, time_work)
end
return failures
