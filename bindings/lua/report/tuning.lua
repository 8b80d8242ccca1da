-- What is reported of a search by gpu.tune: its best rows, what became of the others, and how much
-- each axis matters. All of it comes from the rows, so results from a file give the same report.
local import = ...
local format = import "util/format"
local lists = import "util/lists"
local outcome = import "report/outcome"
local report = import "report/report"
local states = import "report/states"

local tuning = {EFFECTS_CAPTION = "The time that is lost by changing one axis alone:"}

local SHOWN_ROWS, SHOWN_PROBLEMS, PROBLEM_LENGTH = 10, 5, 400

-- An axis's effect is taken from at least this many of its values, if some rows allow that.
local ENOUGH_VALUES = 3

local STANDINGS = {best = 1, tie = 2, slower = 3}

---Only rows of the lowest tier can win. A checked row beats an unchecked one, and then a time by
---the GPU's clock beats one by the host's.
---@param row gpush.Row
---@return integer? tier Nil if the row has no believable time.
function tuning.tier(row)
  if not (row.time and row.time.median) or outcome.suspicion(row) then return nil end
  return (row.unchecked and 2 or 0) + (row.time.mode == "wall" and 1 or 0)
end

---The rows that have a believable time, best first. The finalists lead.
---@param rows gpush.Row[]
---@return gpush.Row[]
function tuning.ranked(rows)
  return lists.sorted(lists.filter(rows, tuning.tier), function(row)
    return STANDINGS[row.standing] or math.huge, tuning.tier(row), row.time.median
  end)
end

local function ties_of(rows)
  return tuning.ranked(lists.filter(rows, function(row) return row.standing == "tie" end))
end

---Sets `ties`, and makes each row's `params` print as the state's label.
---@param results gpush.Results
function tuning.complete(results)
  local list = results.axes
  local Params = {__tostring = function(params) return states.label(list, {params = params}) end}
  for _, row in ipairs(results.rows) do setmetatable(row.params, Params) end
  results.ties = ties_of(results.rows)
end

---Results of one axis, with the best row for each of its values. A search tries too few points of
---its space for any other line through it to be drawn.
---@param results gpush.Results
---@param axis gpush.Axis
---@return gpush.Results
function tuning.best_along(results, axis)
  local function value_of(row) return states.show(axis, row) end
  local function first(rows) return rows[1] end
  local by_value = lists.group(tuning.ranked(results.rows), value_of)
  return {
    name = ("%s, the best for each %s"):format(results.name, axis.name), device = results.device,
    axes = {axis}, compared = {}, rows = lists.map(by_value, first), groups = {}, places = {},
  }
end

---A copy of the results with only the best few rows.
---@param results gpush.Results
---@return gpush.Results
function tuning.best_part(results)
  return lists.merge(results, {rows = lists.take(tuning.ranked(results.rows), SHOWN_ROWS)})
end

local function label_of(results, row)
  return results.axes[1] and states.label(results.axes, row) or results.name
end

local function winner_sentence(results)
  local best, ties = tuning.ranked(results.rows)[1], #ties_of(results.rows)
  if not best then return "No candidate can win." end
  return ("%s: %s, %s%s%s."):format(best.standing and "Best" or "Best so far",
    label_of(results, best), format.time(best.time.median), best.unchecked and ", unchecked" or "",
    ties > 0 and ("; %s cannot be told from it"):format(format.counted(ties, "other")) or "")
end

local function problem_of(row)
  if row.error then return "failed", row.error end
  if row.skipped then return "skipped", row.skipped end
  if outcome.suspicion(row) then return "suspect", outcome.suspicion(row) end
  return row.unchecked and "unchecked", row.unchecked_reason or ""
end

---A sentence for each of the commonest reasons why rows failed, were skipped, or are in doubt.
---Reasons that differ only in their numbers count as one.
---@param results gpush.Results
---@return string[]
function tuning.problems(results)
  local rows = lists.filter(results.rows, problem_of)
  local kinds = lists.group(rows, function(row)
    return (table.concat({problem_of(row)}):gsub("%-?%d[%d.e+-]*", ""))
  end)
  kinds = lists.sorted(kinds, function(kind) return -#kind end)
  local sentences, rest = {}, #rows
  for i, kind in ipairs(lists.take(kinds, SHOWN_PROBLEMS)) do
    local word, reason = problem_of(kind[1])
    rest = rest - #kind
    sentences[i] = ("%d %s%s %s: %s"):format(#kind, word, #kind > 1 and ", such as" or ",",
      label_of(results, kind[1]), format.shortened(reason, PROBLEM_LENGTH))
  end
  if rest > 0 then sentences[#sentences + 1] = ("%d more, for other reasons."):format(rest) end
  return sentences
end

---@param results gpush.Results
---@return string[]
function tuning.sentences(results)
  local about, tried = assert(results.tuning), format.counted(#results.rows, "state")
  local extent = about.is_whole and ("Tried the whole space: %s."):format(tried) or
    ("Tried %s of %s, with seed %d."):format(tried, format.value(about.points), about.seed)
  return lists.append({winner_sentence(results), extent}, tuning.problems(results))
end

-- Rows that differ only on one entry of the axes, fastest first: those through the best row that
-- has enough of them.
local function line_along(results, ranked, axis)
  local others = lists.filter(results.axes, function(other) return other.entry ~= axis.entry end)
  local lines = lists.group(ranked, function(row) return states.label(others, row) end)
  return lists.find(lines, function(line) return #line >= math.min(ENOUGH_VALUES, #axis.values) end)
    or lists.find(lines, function(line) return #line > 1 end)
end

local function effect_of(results, ranked, axis)
  local line = #axis.values > 1 and line_along(results, ranked, axis)
  if not line then return nil end
  local times = lists.map(line, function(row) return row.time.median end)
  table.sort(times)
  return {
    axis = axis, count = #line, typical = times[(#times + 3) // 2] / times[1],
    worst = times[#times] / times[1],
  }
end

---The table of how much each axis matters, which has no columns if nothing is known.
---@param results gpush.Results
---@return gpush.PrintedColumn[]
function tuning.effects(results)
  local ranked, printed = tuning.ranked(results.rows), {}
  ranked = lists.filter(ranked, function(row) return tuning.tier(row) == tuning.tier(ranked[1]) end)
  local effects = lists.sorted(
    lists.map(results.axes, function(axis) return effect_of(results, ranked, axis) end),
    function(effect) return -effect.typical end)
  local function add(column, cell_of) report.add_column(printed, effects, column, cell_of) end
  add({title = "Axis", left = true, free_text = true}, function(effect) return effect.axis.name end)
  add({title = "Best", free_text = true},
    function(effect) return states.show(effect.axis, ranked[1]) end)
  add({title = "A typical other value"},
    function(effect) return format.change(effect.typical - 1, 1) end)
  add({title = "The worst"}, function(effect) return format.change(effect.worst - 1, 1) end)
  add({title = "Values timed"},
    function(effect) return ("%d of %d"):format(effect.count, #effect.axis.values) end)
  return printed
end

return tuning
