-- Limits a repeated task to a share of the elapsed time. This is for tasks that get slower as
-- results pile up, such as rewriting a file: doing one after every state would make a sweep's cost
-- quadratic.
local import = ...
local timer = import "timer"

---@class gpush.TimeBudget
---@field ended number When the task last ended.
---@field took number The seconds that the task last took.
local TimeBudget = {}
TimeBudget.__index = TimeBudget

---@return gpush.TimeBudget
function TimeBudget.new() return setmetatable({ended = 0, took = 0}, TimeBudget) end

---Whether the task's last duration is at most `share` of the time since the task last began.
---@param share number
---@return boolean
function TimeBudget:allows(share)
  return self.took <= share * (self.took + timer.now() - self.ended)
end

---Does the task, and records how long it took.
---@param task function
function TimeBudget:spend(task)
  local began = timer.now()
  task()
  self.ended = timer.now()
  self.took = self.ended - began
end

return TimeBudget
