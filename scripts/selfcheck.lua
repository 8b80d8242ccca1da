-- Shows how far this machine's measurements can be trusted, and exits with 1 if a check misses its
-- target. It takes about a minute, and the GPU should be otherwise idle.
-- usage: gpush scripts/selfcheck.lua [SECONDS] [CHECK ...]
--   SECONDS  the time limit for all checks, by default 300; it never cuts a measurement short
--   CHECK    same, longer, interval, wrong, spin, runs, sweep or stalls
local device = gpu.device()
if device.backend ~= "cuda" then
  print("selfcheck needs a GPU: it qualifies the GPU's timer, and this is the host back end.")
  return
end

local US, MS = 1e-6, 1e-3

-- Lua has no wall clock that is finer than a second.
---@return number seconds
local function now()
  local file <close> = assert(io.open("/proc/uptime"))
  return file:read("n")
end

-- The time limit. On a card that throttles, every measurement runs to its timeout.

local USUAL_SECONDS = 300
local OutOfTime = {}
local deadline = math.huge

---Ends the running check if its time is up.
---@param progress string A format string that says how far the check has come.
local function stop_if_late(progress, ...)
  if now() >= deadline then error(setmetatable({progress = progress:format(...)}, OutOfTime)) end
end

-- Work of a chosen length

---The `i`th of `count` times that are spaced evenly on a logarithmic scale.
---@return number
local function between(shortest, longest, i, count)
  return shortest * (longest / shortest) ^ ((i - 1) / (count - 1))
end

-- The kinds of work. `bytes` is the traffic for one i32 item.
local KINDS = {
  {bytes = 8, run = function(x, out) return x:copy(out) end},
  {bytes = 6, run = function(x, out) return x:select("x < 50", {out = out}) end},
}

---The number of items that makes the work take about `seconds`. It assumes 4.8 us for the launch
---and the first memory access, and then 80% of the peak bandwidth.
---@return integer
local function items_for(kind, seconds)
  return math.floor((seconds - 4.8 * US) * 0.8 * device.peak_bandwidth / kind.bytes)
end

---@return function work Work on new buffers.
local function work_on(kind, items)
  local x, out = gpu.random("i32", items, {max = 99, seed = 1}), gpu.buffer("i32", items)
  return function() kind.run(x, out) end
end

---At `count` different lengths, compares some work with the same work on `factor` times the items.
---@return table<string, integer> counts How often each verdict was given.
---@return string summary
local function count_verdicts(count, shortest, factor)
  local counts, fastest, slowest = {FAST = 0, SLOW = 0, SAME = 0, UNSURE = 0}, math.huge, 0
  for i = 1, count do
    stop_if_late("%d of %d compared: %d FAST, %d SLOW", i - 1, count, counts.FAST, counts.SLOW)
    local kind = KINDS[i % #KINDS + 1]
    local items = items_for(kind, between(shortest, MS, i, count))
    local v = gpu.versus(work_on(kind, items), work_on(kind, math.floor(items * factor)))
    assert(v.verdict, tostring(v))
    counts[v.verdict] = counts[v.verdict] + 1
    fastest, slowest = math.min(fastest, v.old.median), math.max(slowest, v.old.median)
    collectgarbage()
  end
  return counts, ("%d FAST, %d SLOW, %d SAME, %d UNSURE; %.0f to %.0f us")
    :format(counts.FAST, counts.SLOW, counts.SAME, counts.UNSURE, fastest / US, slowest / US)
end

-- Verdicts

local function check_same()
  local counts, summary = count_verdicts(200, 5 * US, 1)
  return counts.FAST + counts.SLOW <= 2, summary
end

local function check_longer()
  local counts, summary = count_verdicts(100, 50 * US, 1.03)
  return counts.SLOW >= 95, summary
end

-- Intervals

local INTERVAL_CALLS = 60

---@return integer count Of many measurements of some work, how many intervals hold their median.
local function count_holding(work, progress)
  local times, medians, holding = {}, {}, 0
  for i = 1, INTERVAL_CALLS do
    stop_if_late("%s", progress)
    times[i] = gpu.timeit(work)
    medians[i] = times[i].median
  end
  table.sort(medians)
  local middle = (medians[INTERVAL_CALLS // 2] + medians[INTERVAL_CALLS // 2 + 1]) / 2
  for _, time in ipairs(times) do
    if math.abs(time.median - middle) <= time.ci * time.median then holding = holding + 1 end
  end
  return holding
end

local function check_interval()
  local largest, counts = math.floor(math.log(device.memory / 32, 2)), {}
  for i, exponent in ipairs {16, 22, 26, 28} do
    local work = work_on(KINDS[2], 1 << math.min(exponent, largest))
    counts[i] = count_holding(work, ("%d of 4 sizes done"):format(i - 1))
    collectgarbage()
  end
  return math.min(table.unpack(counts)) >= 0.9 * INTERVAL_CALLS,
    ("%s of 60; selects of 2^16 to 2^28"):format(table.concat(counts, ", "))
end

-- Wrong kernels

local function check_wrong()
  local stem = arg[0]:gsub("[^/]*$", "") .. "selfcheck/kernels"
  return assert(loadfile(stem .. ".lua"))(stem .. ".cu")
end

-- Known times

local SPIN = [[
__device__ long long now() {
  long long time;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(time));
  return time;
}

__global__ void nothing() {}

// The limit on cycles ends the loop within about a second, even if the timer stands still.
__global__ void spin(long long nanoseconds) {
  long long start = now(), first_cycle = clock64();
  while (now() - start < nanoseconds && clock64() - first_cycle < (1 << 30)) {}
}
]]

local ONE_THREAD = {grid = 1, block = 1}

local function check_spin()
  local nothing, spin = gpu.kernel(SPIN, {name = "nothing"}), gpu.kernel(SPIN, {name = "spin"})
  local floor = gpu.timeit(function() nothing:launch(ONE_THREAD) end).median
  local passed, times = true, {}
  for i, microseconds in ipairs {20, 200, 2000} do
    local known = microseconds * US
    local median = gpu.timeit(function() spin:launch(ONE_THREAD, 1000 * microseconds) end).median
    passed = passed and median >= 0.99 * known and median <= 1.01 * known + floor
    times[i] = ("%.2f"):format(median / US)
  end
  return passed, ("%s us; floor %.2f us"):format(table.concat(times, ", "), floor / US)
end

-- Separate runs

local function short_sweep(factor)
  gpu.bench {
    name = "selfcheck",
    axes = {{Kind = {1, 2}}, {Microseconds = {10, 50, 250}}},
    setup = function(p)
      local kind = KINDS[p.Kind]
      return work_on(kind, math.floor(factor * items_for(kind, p.Microseconds * US)))
    end,
  }
end

local function quote(word) return "'" .. tostring(word):gsub("'", [['\'']]) .. "'" end

---Starts another gpush process, and waits for it.
---@return integer? status
---@return string output
local function run_gpush(...)
  local first, words = 0, {}
  while arg[first - 1] do first = first - 1 end
  for i, word in ipairs {arg[first], ...} do words[i] = quote(word) end
  local pipe = assert(io.popen(table.concat(words, " ") .. " 2>&1"))
  local output = pipe:read("a")
  return select(3, pipe:close()), output
end

local function sweep_into(path, factor)
  local status, output = run_gpush("--backend", "cuda", "--device", device.index, "--json", path,
    arg[0], "short-sweep", factor)
  assert(status == 0, output)
end

local Temporary = {__close = function(self) os.remove(self.path) end}
local function temporary() return setmetatable({path = os.tmpname()}, Temporary) end

-- Runs a sweep in 20 processes, and compares each result with the previous one. Every fourth result
-- is also compared with a sweep of 10% more items.
local function check_runs()
  local one <close>, alike, caught = temporary(), 0, 0
  local other <close> = temporary()
  local earlier, later = one.path, other.path
  sweep_into(earlier, 1)
  for run = 1, 20 do
    stop_if_late("exit 0 in %d of the first %d", alike, run - 1)
    sweep_into(later, 1)
    if run_gpush("--compare", earlier, later) == 0 then alike = alike + 1 end
    earlier, later = later, earlier
    if run % 4 == 0 then
      sweep_into(later, 1.1)
      local status, output = run_gpush("--compare", earlier, later)
      if status == 1 and output:find("|%s*SLOW") then caught = caught + 1 end
    end
  end
  return alike >= 19 and caught == 5,
    ("exit 0 in %d of 20; 10%% longer: exit 1 in %d of 5"):format(alike, caught)
end

-- The cost of measuring

local function sweep_select(timeout)
  local exponent = math.min(28, math.floor(math.log(device.memory / 32, 2)))
  return gpu.bench {
    name = "select", quiet = true, timeout = timeout,
    axes = {
      {T = {"i8", "i32", "i64"}}, {Items = gpu.pow2(exponent - 12, exponent, 4)},
      {Keep = {1, 50, 99}},
    },
    setup = function(p)
      if now() >= deadline then return nil, "out of time" end
      local x, out = gpu.random(p.T, p.Items, {max = 99}), gpu.buffer(p.T, p.Items)
      return function() x:select(function(v) return v < p.Keep end, {out = out}) end
    end,
  }
end

local function check_sweep()
  sweep_select(0) -- Only to compile.
  local began, imprecise = now(), 0
  local rows = sweep_select().rows
  local each = (now() - began) / #rows
  stop_if_late("the sweep did not end")
  for _, row in ipairs(rows) do
    if assert(row.time, row.error).timed_out then imprecise = imprecise + 1 end
  end
  return each <= 0.15, ("%.3f s a state; %d states, %d imprecise"):format(each, #rows, imprecise)
end

local WAITING = [[
__global__ void nothing() {}

cudaError_t launch_and_wait(cudaStream_t stream) {
  nothing<<<1, 1, 0, stream>>>();
  return cudaStreamSynchronize(stream);
}
]]

---@return number seconds The longest gap between two runs while `work` was being timed.
---@return string mode
local function longest_stall(work)
  work()
  local last, longest = now(), 0
  local function note_progress()
    local time = now()
    last, longest = time, math.max(longest, time - last)
  end
  local time = gpu.timeit(function() note_progress(); work() end)
  note_progress()
  return longest, time.mode
end

local function check_stalls()
  local launch_and_wait, x = gpu.native(WAITING, {name = "launch_and_wait"}), gpu.buffer("i32", 256)
  local waiting, waiting_mode = longest_stall(function() launch_and_wait() end)
  local queueing, queueing_mode = longest_stall(function()
    for _ = 1, 5000 do x:fill(1) end
  end)
  return math.max(waiting, queueing) <= 2, ("longest stalls %.2f s (%s mode), %.2f s (%s mode)")
    :format(waiting, waiting_mode, queueing, queueing_mode)
end

-- The table

---Each `run` returns whether it passed, and its figures.
---@type {name: string, run: (fun(): boolean, string), target: string}[]
local CHECKS = {
  {name = "same", run = check_same, target = "Equal work: at most 2 of 200 FAST or SLOW"},
  {name = "longer", run = check_longer, target = "3% more work: 95 of 100 SLOW"},
  {name = "interval", run = check_interval, target = "95% intervals: 54 of 60 hold at each size"},
  {name = "wrong", run = check_wrong, target = "Wrong kernels caught, right ones not"},
  {name = "spin", run = check_spin, target = "20, 200, 2000 us: within 1% + the floor"},
  {name = "runs", run = check_runs, target = "Separate runs: 19 of 20 alike; 10% caught"},
  {name = "sweep", run = check_sweep, target = "A compiled sweep: 0.15 s a state"},
  {name = "stalls", run = check_stalls, target = "Hidden waits, 5000 launches: no 2 s stall"},
}

local function read_arguments()
  local by_name, chosen, seconds = {}, {}, USUAL_SECONDS
  for _, check in ipairs(CHECKS) do by_name[check.name] = check end
  for _, word in ipairs(arg) do
    local is_known = by_name[word] or tonumber(word)
    if not is_known then error(("there is no check '%s'"):format(word), 0) end
    chosen[#chosen + 1], seconds = by_name[word], tonumber(word) or seconds
  end
  return chosen[1] and chosen or CHECKS, seconds
end

---@return "pass"|"MISS"|"LATE" result
---@return string figures
local function run_check(check)
  local ok, passed, figures = pcall(function()
    stop_if_late("not started")
    return check.run()
  end)
  if ok then return passed and "pass" or "MISS", figures end
  local raised = passed --[[@as any]]
  if getmetatable(raised) ~= OutOfTime then error(raised, 0) end
  return "LATE", "out of time; " .. raised.progress
end

local function print_row(...)
  print(("| %-8s | %-41s | %-54s | %-6s |"):format(...))
  io.stdout:flush()
end

if arg[1] == "short-sweep" then return short_sweep(tonumber(arg[2])) end

local checks, seconds = read_arguments()
local ends, misses = now() + seconds, 0
print(("Self-check of %s\n"):format(device.name))
print_row("Check", "Target", "Measured", "Result")
print_row(("-"):rep(8), ("-"):rep(41), ("-"):rep(54), ("-"):rep(6))
for i, check in ipairs(checks) do
  -- A check may use only half of the remaining time, so that the later checks get some.
  deadline = i < #checks and (now() + ends) / 2 or ends
  local result, figures = run_check(check)
  print_row(check.name, check.target, figures, result)
  if result ~= "pass" then misses = misses + 1 end
end
print(("\n%d of %d checks passed."):format(#checks - misses, #checks))
if misses > 0 then os.exit(1, true) end
