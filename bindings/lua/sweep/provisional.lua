-- Variants that are sampled together finish together, which may take long. So now and then, what
-- their samples say so far is saved, in case the run is killed.
local import = ...
local lists = import "util/lists"
local measurement = import "measure/measurement"
local record = import "results/record"
local settings = import "config/settings"
local timer = import "timer"

local provisional = {}

-- The pause after a save is at least this share of the sampling so far, which keeps the saves few.
local MIN_PAUSE_SECONDS, PAUSE_SHARE = 0.5, 0.25

local REASON = "the run ended while it was being sampled"

local function row_of(state)
  local trial = state.trial
  if not (state.is_saved and trial) or trial.error or #trial.samples == 0 then return nil end
  local time = measurement.of(trial)
  time.samples, time.unchecked_reason = lists.copy(time.samples), REASON
  return {
    params = state.row.params, time = time, columns = state.columns, suspect = time.suspect,
    unchecked = true, unchecked_reason = REASON,
  }
end

---@param live table[] The states that are about to be sampled.
---@return function? after_round For sampling.run.
function provisional.saver(live)
  if #live < 2 or #settings.files == 0 then return nil end
  local began = timer.now()
  local due = began + MIN_PAUSE_SECONDS
  return function()
    if timer.now() < due then return end
    record.save_provisional(live[1].sweep.results, lists.map(live, row_of))
    due = timer.now() + math.max(MIN_PAUSE_SECONDS, PAUSE_SHARE * (timer.now() - began))
  end
end

return provisional
