-- For a chore that takes longer as results pile up. Doing it after every state would make the cost
-- of a sweep quadratic.
local import = ...
local timer = import "timer"

---@class gpush.Pace
---@field ended number When the chore was last done.
---@field took number The seconds that it took then.
local Pace = {}
Pace.__index = Pace

---@return gpush.Pace
function Pace.new() return setmetatable({ended = 0, took = 0}, Pace) end

---Whether doing the chore now keeps it within `share` of the time.
---@param share number
---@return boolean
function Pace:allows(share) return self.took <= share * (self.took + timer.now() - self.ended) end

---@param chore function
function Pace:run(chore)
  local began = timer.now()
  chore()
  self.ended = timer.now()
  self.took = self.ended - began
end

return Pace
