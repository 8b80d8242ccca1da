-- The content of a comparison's report, shared by Markdown and HTML.
local import = ...
local format = import "util/format"
local lists = import "util/lists"
local report = import "report/report"
local states = import "report/states"

local content = {}

---A heading, and under it a caption and a table, or a list.
---@class gpush.Section
---@field title string
---@field caption? string
---@field columns? gpush.PrintedColumn[]
---@field rows? gpush.Difference[] The rows of the table.
---@field sentences? string[]

local function signed(time) return (time < 0 and "-" or "+") .. format.time(math.abs(time)) end
local function percent(fraction) return fraction and format.percent(fraction, 2) or "unknown" end
local function difference(row) return row.new_time.seconds - row.ref_time.seconds end

local MEASURES = {
  {"Ref Time", function(row) return format.time(row.ref_time.seconds) end},
  {"Ref Noise", function(row) return percent(row.ref_time.noise) end},
  {"Cmp Time", function(row) return format.time(row.new_time.seconds) end},
  {"Cmp Noise", function(row) return percent(row.new_time.noise) end},
  {"Diff", function(row) return signed(difference(row)) end},
  {"%Diff", function(row) return format.change(difference(row) / row.ref_time.seconds, 2) end},
}

local function columns_of(results, rows)
  local columns = {}
  local function add(column, cell_of) report.add_column(columns, rows, column, cell_of) end
  report.add_axes(add, results)
  for _, measure in ipairs(MEASURES) do add({title = measure[1]}, measure[2]) end
  add({title = "Status", left = true}, function(row) return row.verdict end)
  add({title = "Notes", left = true}, function(row)
    local time = row.ref.time
    return time.mode == "wall" and time.backend ~= "host" and (time.google_timer or "wall")
  end)
  return columns
end

local function table_section(rows)
  local results = rows[1].results
  return {title = results.name, caption = report.device_caption(results.device),
    columns = columns_of(results, rows), rows = rows}
end

local function unmatched_sentences(rows)
  local sentences = {}
  for i, row in ipairs(rows) do
    local state = states.title(row.results, row)
    sentences[i] = ("%s%s: %s"):format(row.regressed and "LOST " or "", state, row.problem)
  end
  return sentences
end

local function summary_sentences(self)
  local counts = {FAST = 0, SLOW = 0, SAME = 0, UNSURE = 0, lost = 0}
  for _, row in ipairs(self.rows) do counts[row.verdict] = counts[row.verdict] + 1 end
  for _, row in ipairs(self.unmatched) do counts.lost = counts.lost + (row.regressed and 1 or 0) end
  local parts = {}
  for _, name in ipairs {"FAST", "SLOW", "SAME", "UNSURE", "lost"} do
    if counts[name] > 0 then parts[#parts + 1] = counts[name] .. " " .. name end
  end
  local headline = self.problem and "Not judged, because " .. self.problem
    or self.regressed and "Regressed" or "No regression"
  local sentences = {
    ("%s: %s."):format(headline, #parts > 0 and table.concat(parts, ", ") or "no states"),
    ("A difference counts from %s%%%s."):format(format.value(self.threshold),
      self.min_difference > 0 and " and " .. format.time(self.min_difference) or ""),
  }
  for _, warning in ipairs(self.warnings) do sentences[#sentences + 1] = "Warning: " .. warning end
  return sentences
end

---A table for each benchmark, the states that were not compared, and last the summary.
---@param self gpush.Comparison
---@return gpush.Section[]
function content.sections(self)
  local groups = lists.group(self.rows, function(row) return row.results end)
  local sections = lists.map(groups, table_section)
  if #self.unmatched > 0 then
    local sentences = unmatched_sentences(self.unmatched)
    table.insert(sections, {title = "Not compared", sentences = sentences})
  end
  table.insert(sections, {title = "Summary", sentences = summary_sentences(self)})
  return sections
end

return content
