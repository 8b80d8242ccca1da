-- A sweep's progress bar, on stderr if that is a terminal.
local import = ...
local internals = import "internals"
local timer = import "timer"

local BAR_WIDTH = 20

---@class gpush.Progress
---@field total integer The number of states.
---@field began number
---@field drawn? integer The width of the line on the screen.
local Progress = {}
Progress.__index = Progress

---@param total integer
---@return gpush.Progress
function Progress.new(total) return setmetatable({total = total, began = timer.now()}, Progress) end

local function duration(seconds)
  seconds = math.ceil(seconds)
  if seconds < 60 then return ("%d s"):format(seconds) end
  if seconds < 3600 then return ("%d min %02d s"):format(seconds // 60, seconds % 60) end
  return ("%d h %02d min"):format(seconds // 3600, seconds // 60 % 60)
end

local function estimate(progress, done)
  if done == 0 then return "" end
  local seconds = (timer.now() - progress.began) / done * (progress.total - done)
  return (", about %s left"):format(duration(seconds))
end

---Draws the bar. It is padded to the terminal's width, so that any other output starts a new line.
---@param done integer
---@param title string The title of the next state.
function Progress:show(done, title)
  local width, filled = internals.stderr_width(), BAR_WIDTH * done // self.total
  if not width then return end
  local line = ("[%s%s] %d/%d%s  %s"):format(("#"):rep(filled), ("."):rep(BAR_WIDTH - filled), done,
    self.total, estimate(self, done), title:gsub("[^ -~]+", "?"))
  self.drawn = width
  io.stderr:write("\r", (line .. (" "):rep(width)):sub(1, width))
end

function Progress:clear()
  if self.drawn then io.stderr:write("\r", (" "):rep(self.drawn), "\r") end
  self.drawn = nil
end

return Progress
