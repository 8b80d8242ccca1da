-- Tracks the state that is in hand: the one whose setup, run or check is going on. That state is to
-- blame for a fault of the device. Under --restart it is also written to a file, from which the
-- process that watches this one learns what has hung or crashed (workers/restart.lua).
local import = ...
local attempt = import "util/attempt"

local in_hand = {}

---@class gpush.Label
---@field token string Identifies the state in every run of the script. It has no spaces.
---@field title string One line.
---@field number integer Its benchmark's position in the script.
---@field inner_sweeps integer How many sweeps the state has started.

---The state that was in hand when the GPU faulted.
---@type gpush.Label?
in_hand.culprit = nil

local file, current, steps = nil, nil, 0

-- By token: why a state ended an earlier process of this run.
local failures = {}

-- The file's first line is "STEP TOKEN TITLE", where STEP is a count or "fault"; or else empty.
local function take(label)
  current, steps = label, steps + 1
  if not file then return end
  label = in_hand.culprit or label
  local step = in_hand.culprit and "fault" or steps
  file:seek("set")
  file:write(label and ("%s %s %s\n"):format(step, label.token, label.title) or "\n")
  file:flush()
end

---@param folder string Has the files "in_hand" and "failures".
function in_hand.report_to(folder)
  file = assert(io.open(folder .. "/in_hand", "w"))
  for line in io.lines(folder .. "/failures") do
    local token, reason = line:match("^(%S+) (.*)")
    failures[token] = reason
  end
end

---Why the state ended an earlier process of this run, if it did.
---@param label gpush.Label
---@return string?
function in_hand.earlier_failure(label) return failures[label.token] end

---@return gpush.Label?
function in_hand.current() return current end

local Step = {__close = function(step) take(step.outer) end}

---Like util/attempt, for one step of a state.
---@param label gpush.Label? Nil for work outside a sweep.
---@param action function
---@return any raised
---@return boolean? is_device_fault
function in_hand.attempt(label, action, ...)
  if not label then return attempt(action, ...) end
  local _ <close> = setmetatable({outer = current}, Step)
  take(label)
  local raised, is_device_fault = attempt(action, ...)
  if is_device_fault then in_hand.culprit = in_hand.culprit or label end
  return raised, is_device_fault
end

return in_hand
