-- The strategy of gpu.tune. It gives the sweep's loop the search's candidates, one at a time, and
-- then the finalists together. A row may come back filled in from an earlier run.
local import = ...
local Budget = import "tune/budget"
local Candidates = import "tune/candidates"
local Reference = import "tune/reference"
local Search = import "tune/search"
local finals = import "tune/finals"
local gpu = import "gpush"
local lists = import "util/lists"
local record = import "results/record"
local run = import "results/run"
local states = import "report/states"
local tuning = import "report/tuning"

local strategy = {}

-- A candidate is a clear loser if all its samples are this many times the best time so far.
local LOSING_FACTOR = 1.05

-- The finalists are interleaved only if their buffers take less than this share of the free memory.
local MEMORY_SHARE = 0.8

-- JSON has no infinity, which the size of a space may reach.
local MAX_POINTS = 1e308

---@class gpush.Tuner: gpush.Strategy
---@field results gpush.Results
---@field search gpush.Search
---@field budget gpush.Budget
---@field candidates gpush.Candidates
---@field reference gpush.Reference
---@field after? fun(): gpush.Row[]? Looks at the latest rows. It may give some more to measure.
---@field measured integer How many rows this process has set up.
---@field has_run? boolean Whether it set up the latest rows.
---@field best_seconds number The best time so far.
---@field best_tier number Its row's tier.
---@field finalists? gpush.Row[] Set once the search is over.
---@field threshold number The latest trial's option of that name.
---@field memory {used: integer, free: integer} Before the latest group was set up.
---@field setup_bytes integer The most memory that a candidate's setup has taken.

local function repeats_of(rows)
  local repeats = lists.map(rows, function(row) return {params = row.params} end)
  return lists.merge(repeats, {is_repeat = true})
end

local function note_time(tuner, row, point)
  local tier, seconds = tuning.tier(row), row.search_time or row.time.median
  if tier > tuner.best_tier then return end
  if tier < tuner.best_tier then tuner.best_tier, tuner.best_seconds = tier, math.huge end
  tuner.best_seconds = math.min(tuner.best_seconds, seconds)
  tuner.search:tell(point, seconds)
end

-- Takes in a candidate's row. If that is the reference and was measured in an earlier run, returns
-- a repeat of it to measure, since the later candidates are compared with its results.
local function learn(tuner, row, point)
  row.standing = nil
  tuner.budget:spend(not tuner.has_run and row.time and row.time.walltime or 0)
  tuner.reference:vote(row)
  if not tuning.tier(row) then return nil end
  note_time(tuner, row, point)
  if tuner.reference:adopt_latest() then return nil end
  local repeats = repeats_of {row}
  tuner.after = function()
    if tuning.tier(repeats[1]) then tuner.reference:adopt_latest() end
  end
  return repeats
end

local function next_candidate(tuner, sweep)
  local candidate = not tuner.reference:has_lost() and tuner.candidates:next(sweep)
  if not candidate then return tuner.candidates:close(tuner.results) end
  tuner.after = function() return learn(tuner, candidate.row, candidate.point) end
  return {candidate.row}
end

local function finish(tuner)
  tuner.reference:mark_dispute(tuner.results.rows)
  tuner.results.finished = nil
  record.save(tuner.results, tuner.results.rows)
end

local function is_winner(row) return row.standing == "best" end

-- A resumed run takes a search that had ended as it is. A second final might have another winner,
-- while the saved states of later sweeps were measured with the first.
local function restore_if_decided(tuner, sweep)
  local results, space = tuner.results, tuner.search.space
  local saved = run.saved(results)
  if not (saved and saved.tuning and lists.find(saved.rows, is_winner)) then return end
  local points = lists.map(saved.rows, function(row)
    return space:point_of(saved.places[row.params])
  end)
  if #points < #saved.rows or saved.tuning.points ~= results.tuning.points then return end
  for i, point in ipairs(points) do results.groups[i] = {space:add_row(results, point)} end
  sweep.resume:restore(results.rows)
  results.tuning, results.finished = saved.tuning, nil
end

-- If all the finalists fail, the next best candidates take their place.
local function next_final(tuner)
  local finalists = tuner.reference:is_outvoted() and {} or finals.choose(tuner.results.rows)
  if not finalists[1] then return finish(tuner) end
  local repeats = repeats_of(finalists)
  tuner.finalists, tuner.after = finalists, function()
    for i, row in ipairs(finalists) do finals.replace(row, repeats[i]) end
    if finals.decide(finalists, tuner.threshold) then finish(tuner) end
  end
  return repeats
end

local function next_rows(tuner, sweep)
  if not tuner.results.rows[1] then restore_if_decided(tuner, sweep) end
  local after = tuner.after
  tuner.after = nil
  local rows = after and after()
  tuner.has_run = false
  tuner.reference:forget_latest()
  if rows or tuner.results.finished ~= false then return rows end
  return not tuner.finalists and next_candidate(tuner, sweep) or next_final(tuner)
end

local function estimate_total(tuner, rows)
  local used = tuner.budget.used
  local untried = used > 0 and tuner.search.space.size - used or #tuner.candidates.waiting
  local left = tuner.finalists and 0 or math.floor(math.min(tuner.budget:room(), untried))
  return tuner.measured + #rows + left
end

local function prepare(tuner, trial, row)
  local options, count = trial.options, tuner.finalists and #tuner.finalists
  trial.title, tuner.threshold = states.label(tuner.results.axes, row), options.threshold
  if count then
    options.timeout = math.min(options.timeout, tuner.budget:for_a_finalist(count))
    options.interleave = options.interleave and
      count * tuner.setup_bytes < MEMORY_SHARE * tuner.memory.free
  else
    options.timeout = math.min(options.timeout, tuner.budget:for_a_candidate())
    options.batch, options.counters, trial.cutoff = false, false, LOSING_FACTOR * tuner.best_seconds
    tuner.setup_bytes = math.max(tuner.setup_bytes, gpu.memory().used - tuner.memory.used)
  end
end

---@param results gpush.Results
---@param space gpush.Space
---@param given table The options of gpu.tune.
---@return gpush.Tuner
function strategy.new(results, space, given)
  local seed = math.floor(given.seed or 1)
  local search, budget = Search.new(space, seed, given.tries), Budget.new(given)
  local tuner = {
    caller = "tune", total = 1, reports_failures = true, results = results, search = search,
    budget = budget, candidates = Candidates.new(search, budget), reference = Reference.new(),
    measured = 0, best_seconds = math.huge, best_tier = math.huge, threshold = 0, setup_bytes = 0,
  }
  function tuner.prepare(trial, row) prepare(tuner, trial, row) end
  function tuner.new_verifier()
    tuner.has_run, tuner.memory = true, gpu.memory()
    tuner.measured = tuner.measured + (tuner.finalists and #tuner.finalists or 1)
    return tuner.reference:new_verifier()
  end
  function tuner.next(sweep)
    local rows = next_rows(tuner, sweep)
    tuner.total = estimate_total(tuner, rows or {})
    sweep.progress.total = tuner.total
    return rows
  end
  results.tuning, results.finished = {points = math.min(space.size, MAX_POINTS), seed = seed}, false
  return tuner
end

return strategy
