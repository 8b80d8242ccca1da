-- Turns the scoreboard's measurements into table cells, and checks the cells against the targets.
local plain_time = require "scoreboard.plain"

local score = {}

---One workload's times, by CUB and by gpush.
---@class scoreboard.Cell
---@field params table
---@field cub number Seconds.
---@field gpush number Seconds.
---@field speedup number
---@field of_plain number gpush's speed, over that of a plain copy or memset.
---@field of_first number `of_plain`, divided by `of_plain` of the family's first cell.

---@class scoreboard.Verdict
---@field name string
---@field measured string
---@field target string
---@field met boolean

local function same_traffic(_, time) return "copy", time.bytes // 2 end

---@param family scoreboard.Family
---@param rows table[] The rows of a sweep in which CUB is each group's baseline.
---@return scoreboard.Cell[] cells One for each group in which both CUB and gpush were timed.
function score.cells(family, rows)
  local cells = {}
  for i, row in ipairs(rows) do
    if row.params.Impl == "gpush" and row.verdict then
      local cell = {params = row.params, cub = rows[i - 1].time.median, gpush = row.time.median}
      cells[#cells + 1] = cell
      cell.speedup = row.speedup
      cell.of_plain = plain_time((family.plain or same_traffic)(row.params, row.time)) / cell.gpush
      cell.of_first = cell.of_plain / cells[1].of_plain
    end
  end
  return cells
end

local function line(fields) return "| " .. table.concat(fields, " | ") .. " |" end

---@param rows string[][] The first is the heading.
local function markdown(title, rows)
  local lines = {"## " .. title, "", line(rows[1]), ("|---"):rep(#rows[1]) .. "|"}
  for i = 2, #rows do lines[#lines + 1] = line(rows[i]) end
  return table.concat(lines, "\n") .. "\n"
end

local function value_text(axis, value)
  local is_power = axis == "Elements" and value & value - 1 == 0
  return is_power and ("2^%.0f"):format(math.log(value, 2)) or tostring(value)
end

local function speedup_text(ratio) return ("%.2fx"):format(ratio) end
local function percent_text(ratio) return ("%.0f%%"):format(100 * ratio) end

---Four digits, with no exponent.
---@param seconds number
local function microseconds_text(seconds)
  return ("%.9g"):format(tonumber(("%.4g"):format(seconds * 1e6)))
end

---@param cell scoreboard.Cell
local function cell_text(cell)
  return ("%s / %s = %s, %s"):format(microseconds_text(cell.cub), microseconds_text(cell.gpush),
    speedup_text(cell.speedup), percent_text(cell.of_plain))
end

---@param cell {params: table} A cell, or a row of a sweep.
---@return string[] values One for each of the family's axes.
local function values_of(family, cell)
  local values = {}
  for i, entry in ipairs(family.axes) do
    values[i] = value_text(next(entry), cell.params[next(entry)])
  end
  return values
end

---The last axis runs across the page, unless it has too many values for that.
---@param family scoreboard.Family
---@param cells scoreboard.Cell[]
---@return string
function score.table(family, cells)
  local heading, rows, row_named, column_named = {}, {}, {}, {}
  for i, entry in ipairs(family.axes) do heading[i] = next(entry) end
  local across = #select(2, next(family.axes[#family.axes])) <= 4 and table.remove(heading)
  for _, cell in ipairs(cells) do
    local values = values_of(family, cell)
    local column = across and across .. " " .. table.remove(values) or "time"
    local name = table.concat(values, " ")
    if not column_named[column] then
      heading[#heading + 1] = column
      column_named[column] = #heading
    end
    if not row_named[name] then row_named[name], rows[#rows + 1] = values, values end
    local row = row_named[name]
    for i = #row + 1, column_named[column] do row[i] = "" end
    row[column_named[column]] = cell_text(cell)
  end
  table.insert(rows, 1, heading)
  return markdown(family.name .. ": CUB us / gpush us = speed-up, share of plain speed", rows)
end

---@param target scoreboard.Target
---@return scoreboard.Verdict? verdict Nil if the target applies to no measured cell.
local function judge_target(family, target, cells)
  local count, logarithms, worst = 0, 0, nil
  for _, cell in ipairs(cells) do
    if not target.applies or target.applies(cell.params) then
      count, logarithms = count + 1, logarithms + math.log(cell[target.of])
      if not worst or cell[target.of] < worst[target.of] then worst = cell end
    end
  end
  if not worst then return nil end
  local text = target.of == "speedup" and speedup_text or percent_text
  local mean = math.exp(logarithms / count)
  return {
    name = family.name .. ", " .. target.name,
    measured = ("mean %s, worst %s (%s)"):format(text(mean), text(worst[target.of]),
      table.concat(values_of(family, worst), " ")),
    target = (target.mean and "mean " .. text(target.mean) .. ", " or "") .. "worst "
      .. text(target.worst),
    met = mean >= (target.mean or 0) and worst[target.of] >= target.worst,
  }
end

---@param family scoreboard.Family
---@param cells scoreboard.Cell[]
---@return scoreboard.Verdict[]
function score.judge(family, cells)
  local verdicts = {}
  for _, target in ipairs(family.targets) do
    verdicts[#verdicts + 1] = judge_target(family, target, cells)
  end
  return verdicts
end

---A miss for each state that failed or is suspect, since the means leave its cell out.
---@param family scoreboard.Family
---@param rows table[]
---@return scoreboard.Verdict[]
function score.lost_states(family, rows)
  local verdicts = {}
  for _, row in ipairs(rows) do
    local reason = row.error or row.suspect
    verdicts[#verdicts + 1] = reason and {
      name = ("%s, %s, %s"):format(family.name, table.concat(values_of(family, row), " "),
        row.params.Impl),
      measured = reason:match("[^\n|]*"), target = "a time", met = false,
    }
  end
  return verdicts
end

---@param verdicts scoreboard.Verdict[]
---@return string
function score.summary(verdicts)
  local rows = {{"what", "measured", "target", "met"}}
  for i, verdict in ipairs(verdicts) do
    rows[i + 1] = {verdict.name, verdict.measured, verdict.target, verdict.met and "yes" or "NO"}
  end
  return markdown("Summary: " .. gpu.device().name, rows)
end

return score
