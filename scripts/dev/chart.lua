-- Draws the chart of docs/performance.md from the scoreboard's tables: a row for each family, with
-- a dot for each cell's speed-up and a bar at their geometric mean.
-- usage: gpush scripts/scoreboard.lua | gpush scripts/dev/chart.lua > docs/performance.svg
local WIDTH, LEFT, RIGHT, TOP, ROW = 770, 140, 710, 58, 20
local TICKS = {0.5, 1, 2, 5, 10, 20, 50, 100, 200}

---@class chart.Family
---@field name string
---@field speedups number[]

---@return chart.Family[] families
---@return string? card
local function read_scoreboard()
  local families, card = {}, nil
  for line in io.lines() do
    local name = line:match("^## ([%w_]+): CUB")
    if name then families[#families + 1] = {name = name, speedups = {}} end
    for speedup in line:gmatch(" = ([%d.]+)x, ") do
      table.insert(families[#families].speedups, tonumber(speedup))
    end
    card = line:match("^## Summary: ([%w -]+)") or card
  end
  return families, card
end

---@param speedup number
---@return number x
local function x_of(speedup)
  local share = math.log(speedup / TICKS[1]) / math.log(TICKS[#TICKS] / TICKS[1])
  return LEFT + (RIGHT - LEFT) * math.min(math.max(share, 0), 1)
end

local function draw(format, ...) print(format:format(...)) end

local function text(x, y, anchor, words)
  draw('<text x="%.1f" y="%d" text-anchor="%s">%s</text>', x, y, anchor, words)
end

---@param family chart.Family
---@param y integer
local function draw_family(family, y)
  local logarithms = 0
  for i, speedup in ipairs(family.speedups) do
    logarithms = logarithms + math.log(speedup)
    draw('<circle cx="%.1f" cy="%d" r="2.5" fill="#2f7ed8" opacity=".5"/>', x_of(speedup),
      y + i % 3 * 3 - 3)
  end
  local mean = math.exp(logarithms / #family.speedups)
  draw('<path d="M%.1f %dv16" stroke="#000" stroke-width="2"/>', x_of(mean), y - 8)
  text(LEFT - 10, y + 4, "end", family.name)
  text(WIDTH - 10, y + 4, "end", ("%.1fx"):format(mean))
end

local families, card = read_scoreboard()
assert(card and families[1], "the input is not the output of scripts/scoreboard.lua on a GPU")
local bottom = TOP + ROW * #families - ROW // 2
draw('<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" font-size="13" %s>', WIDTH,
  bottom + 28, 'font-family="sans-serif"')
draw('<rect width="100%%" height="100%%" fill="#fff"/>')
text(WIDTH / 2, 22, "middle", ("Speed-up over CUB on an %s. A dot is one workload."):format(card))
text(WIDTH - 10, TOP - 16, "end", "mean")
for _, tick in ipairs(TICKS) do
  draw('<path d="M%.1f %dV%d" stroke="%s"/>', x_of(tick), TOP - ROW // 2, bottom,
    tick == 1 and "#c00" or "#ddd")
  text(x_of(tick), bottom + 18, "middle", tick .. "x")
end
for i, family in ipairs(families) do draw_family(family, TOP + ROW * (i - 1)) end
draw("</svg>")
