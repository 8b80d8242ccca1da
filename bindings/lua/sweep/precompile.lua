-- Builds the code of a sweep's states on all cores, before they are measured. Each state gets an
-- extra run (sweep/extra_run.lua). While one run waits for a build, the next is started.
local import = ...
local ExtraRun = import "sweep/extra_run"
local Progress = import "sweep/progress"
local attempt = import "util/attempt"
local builds = import "builds"
local gpu = import "gpush"
local internals = import "internals"
local memory = import "memory"
local options = import "config/options"
local settings = import "config/settings"
local states = import "report/states"
local stop_after_fault = import "sweep/fault"
local timer = import "timer"

local precompile = {}

-- No further run is started while this many are paused, or while the queue of builds is this long.
-- A long queue lets a process find builds that no other process with the same cache has begun.
local MAX_PAUSED_RUNS, MIN_QUEUE, QUEUE_PER_JOB = 1024, 64, 4

-- Paused runs may hold this share of the device's free memory, and this much of Lua's heap.
local SHARE_OF_FREE, MAX_HEAP_KIB = 0.25, 256 << 10

local POLL_SECONDS = 0.05

---One call of precompile.run.
---@class gpush.PrecompilePass
---@field sweep gpush.Sweep
---@field rows gpush.Row[]
---@field started integer How many of the rows have had a run.
---@field runs gpush.ExtraRun[] Those that have not ended, oldest first.
---@field max_queue integer
---@field max_bytes number
---@field max_kib number
---@field is_full boolean Whether the runs hold all the memory that they may.
---@field progress gpush.Progress
---@field shown number When the progress was last shown.

local function is_over_budget(pass)
  return builds.used_bytes() > pass.max_bytes or (collectgarbage("count") or 0) > pass.max_kib
end

local function check_memory(pass)
  if pass.runs[1] and is_over_budget(pass) then collectgarbage() end
  pass.is_full = pass.runs[1] ~= nil and is_over_budget(pass)
end

local function advance(pass, position)
  local run, sweep = pass.runs[position], pass.sweep
  local fault = run:advance()
  if not run.awaited then table.remove(pass.runs, position) end
  if fault then
    run.row.error = fault
    internals.count_failed_state()
    stop_after_fault(sweep, "stopped while precompiling, because the GPU has faulted in %s: %s",
      states.title(sweep.results, run.row), fault)
  end
  check_memory(pass)
end

-- The position of the oldest run that can go on. When memory is short, the others wait for the
-- oldest of all, which then releases its share.
local function find_ready(pass)
  for position, run in ipairs(pass.runs) do
    if builds.has_ended(run.awaited) then return position end
    if pass.is_full then return nil end
  end
end

local function start_next(pass, queued)
  local is_busy = pass.is_full or #pass.runs >= MAX_PAUSED_RUNS or queued >= pass.max_queue
  if is_busy or pass.started == #pass.rows then return nil end
  pass.started = pass.started + 1
  table.insert(pass.runs, ExtraRun.new(pass.sweep, pass.rows[pass.started]))
  return #pass.runs
end

-- The bar counts states until the last has been started, since only then are most builds known.
local function show_progress(pass, ended, added)
  if settings.given.quiet or timer.now() < pass.shown + POLL_SECONDS then return end
  local by_states = pass.started < #pass.rows or added == 0
  pass.shown, pass.progress.total = timer.now(), by_states and #pass.rows or added
  pass.progress:show(by_states and pass.started - #pass.runs or ended,
    ("precompiling %s (%s)"):format(pass.sweep.results.name, by_states and "states" or "builds"))
end

-- The kernels that time and verify work have caches of their own, which compile on this thread. It
-- has nothing else to do once the last run has ended.
local function load_harness()
  builds.load_timer()
  memory.prepare()
end

local function build_all(pass)
  local seconds = 0
  while pass.runs[1] or pass.started < #pass.rows do
    local ended, added = builds.collect(seconds)
    show_progress(pass, ended, added)
    local position = find_ready(pass) or start_next(pass, added - ended)
    if position then advance(pass, position) end
    seconds = position and 0 or POLL_SECONDS
  end
  local ended, added = builds.collect(0)
  if ended < added then attempt(load_harness) end
  while ended < added do
    show_progress(pass, ended, added)
    ended = builds.collect(POLL_SECONDS)
  end
end

-- This also runs when Ctrl-C or a fault ends the builds. The time spent here is left out of the
-- sweep's estimate of the time to come.
local function conclude(pass)
  builds.stop()
  pass.progress:clear()
  local progress = pass.sweep.progress
  progress.began = progress.began + (timer.now() - pass.progress.began)
  for position = #pass.runs, 1, -1 do pass.runs[position]:close() end
  pass.runs = {}
  collectgarbage() -- A setup may size its buffers by the free memory.
end

---Whether a sweep's options, or the settings, ask for precompiling.
---@param given table
---@param default boolean
---@return boolean
function precompile.is_wanted(given, default)
  if settings.given.precompile ~= nil then return settings.given.precompile end
  if given.precompile ~= nil then return given.precompile end
  return default
end

---Builds what the rows need. It fills in no row, unless one makes the GPU fault, which is an error.
---It does nothing in a profile, which should see each state once, or inside an extra run.
---@param sweep gpush.Sweep
---@param rows gpush.Row[]
function precompile.run(sweep, rows)
  if #rows == 0 or options.resolve(sweep.options).profile or builds.is_started() then return end
  local jobs = settings.given.jobs or builds.cores()
  local _ <close> = internals.save_seeds()
  local _ <close> = builds.save_generator(math.random)
  local before = gpu.memory()
  local pass = {
    sweep = sweep, rows = rows, started = 0, runs = {}, is_full = false,
    max_queue = math.max(MIN_QUEUE, QUEUE_PER_JOB * jobs),
    max_bytes = before.used + SHARE_OF_FREE * before.free,
    max_kib = (collectgarbage("count") or 0) + MAX_HEAP_KIB,
    progress = Progress.new(#rows), shown = timer.now(),
  }
  local _ <close> = setmetatable(pass, {__close = conclude})
  builds.start(jobs)
  build_all(pass)
end

---A build that has failed gives its error again, with no compile, until this is called.
precompile.forget_failures = builds.forget_failures

return precompile
