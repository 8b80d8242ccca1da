-- Renders the result of gpu.compare as Markdown.
local import = ...
local format = import "util/format"
local lists = import "util/lists"
local markdown = import "report/markdown"
local report = import "report/report"
local states = import "report/states"

local comparison_table = {}

local function signed(value, show) return (value < 0 and "-" or "+") .. show(math.abs(value)) end
local function percent(fraction) return fraction and format.percent(fraction, 2) or "unknown" end
local function difference(row) return row.new_time.seconds - row.ref_time.seconds end

local MEASURES = {
  {"Ref Time", function(row) return format.time(row.ref_time.seconds) end},
  {"Ref Noise", function(row) return percent(row.ref_time.noise) end},
  {"Cmp Time", function(row) return format.time(row.new_time.seconds) end},
  {"Cmp Noise", function(row) return percent(row.new_time.noise) end},
  {"Diff", function(row) return signed(difference(row), format.time) end},
  {"%Diff", function(row) return signed(difference(row) / row.ref_time.seconds, percent) end},
}

local function columns_of(results, rows)
  local columns = {}
  local function add(column, cell_of) report.add_column(columns, rows, column, cell_of) end
  report.add_axes(add, results)
  for _, measure in ipairs(MEASURES) do add({title = measure[1]}, measure[2]) end
  add({title = "Status", left = true}, function(row) return row.verdict end)
  add({title = "Notes", left = true}, function(row)
    return row.ref.time.mode == "wall" and row.ref.time.backend ~= "host" and "wall"
  end)
  return columns
end

local function add_tables(blocks, all_rows)
  local groups, order = lists.group(all_rows, function(row) return row.results end)
  for i, results in ipairs(order) do
    blocks[#blocks + 1] = markdown.heading(results.name)
    blocks[#blocks + 1] = markdown.escape(report.device_caption(results.device))
    blocks[#blocks + 1] = markdown.table(columns_of(results, groups[i]))
  end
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
  local sentences = {
    ("%s: %s."):format(self.regressed and "Regressed" or "No regression",
      #parts > 0 and table.concat(parts, ", ") or "no states"),
    ("A difference counts from %s%% and %s."):format(format.value(self.threshold),
      format.time(self.min_difference)),
  }
  for _, warning in ipairs(self.warnings) do sentences[#sentences + 1] = "Warning: " .. warning end
  return sentences
end

---@param self gpush.Comparison
---@return string
function comparison_table.render(self)
  local blocks = {}
  add_tables(blocks, self.rows)
  if #self.unmatched > 0 then blocks[#blocks + 1] = markdown.heading("Not compared") end
  blocks[#blocks + 1] = markdown.list(unmatched_sentences(self.unmatched), false)
  blocks[#blocks + 1] = markdown.heading("Summary")
  blocks[#blocks + 1] = markdown.list(summary_sentences(self), false)
  return table.concat(blocks, "\n\n")
end

return comparison_table
