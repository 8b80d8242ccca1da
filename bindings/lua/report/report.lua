-- The content of a report, shared by Markdown and HTML: the caption, the table's cells, and the
-- reasons for its notes.
local import = ...
local columns = import "report/columns"
local format = import "util/format"
local lists = import "util/lists"
local outcome = import "report/outcome"
local states = import "report/states"

local report = {}

---@class gpush.PrintedColumn
---@field title string
---@field cells string[] The text for each row.
---@field left? boolean Aligned to the left.
---@field free_text? boolean The cells are the user's own text, which may have any length.
---@field is_drawing? boolean The cells are drawn with characters, which need a fixed width.
---@field drop_order? integer A table that is too wide drops the highest of these first.

local CACHE_CAPTIONS = {
  read = "cold L2 (evicted by reading)", write = "cold L2 (evicted by writing)", none = "warm L2",
}

---The `flush` of the first row timed on the device. A row with another `flush` gets a note.
---@param results gpush.Results
---@return string?
function report.usual_flush(results)
  for _, row in ipairs(results.rows) do
    local mode = row.time and row.time.mode
    if mode and mode ~= "wall" and mode ~= "profile" then return row.time.flush end
  end
end

---@param device table
---@return string
function report.device_caption(device)
  return device.name .. (device.backend == "host" and ": CPU times, not GPU times." or ".")
end

local function has_only_means(results)
  for _, row in ipairs(results.rows) do
    if row.time and row.time.mean and not row.time.median then return true end
  end
end

---@param results gpush.Results
---@return string
function report.caption(results)
  local flush = report.usual_flush(results)
  local caption = flush and ("%s, %s."):format(results.device.name, CACHE_CAPTIONS[flush])
    or report.device_caption(results.device)
  return caption .. (has_only_means(results) and " Mean times." or "") ..
    (results.finished == false and " The run did not finish." or "")
end

local OUTPUT_IN_L2 = "part of the output is still in L2 when the time is taken, so the rates " ..
  'are too high; flush = "write" includes the cost of such writes'

-- The row's notes that refer to a numbered reason below the table, as {note, reason}.
local function footnotes_of(row)
  local footnotes = {}
  local function add(note, reason)
    footnotes[#footnotes + 1] = reason and {note, format.lower(note) .. ": " .. reason} or nil
  end
  add("FAILED", row.error)
  add("skipped", not row.error and row.skipped)
  add("SUSPECT", outcome.suspicion(row))
  add("unchecked", row.unchecked and row.unchecked_reason)
  add("no counters", row.time and row.time.uncounted_reason)
  add("cached writes", row.time and row.time.output_in_l2 and OUTPUT_IN_L2)
  return footnotes
end

---The reasons for the table's notes, such as why states failed, each listed once.
---@param results gpush.Results
---@return string[] reasons
---@return table<string, integer> numbers Each reason's position in that list.
function report.reasons(results)
  local reasons, numbers = {}, {}
  for _, row in ipairs(results.rows) do
    for _, footnote in ipairs(footnotes_of(row)) do
      local reason = footnote[2]
      if not numbers[reason] then
        reasons[#reasons + 1] = reason
        numbers[reason] = #reasons
      end
    end
  end
  return reasons, numbers
end

local function notes_on_time(row, flush)
  local notes, time = {}, row.time
  if time.mode == "profile" then return {"profiled, not timed"} end
  if time.backend ~= "host" and time.mode ~= "gated" then
    notes[#notes + 1] = time.google_timer or time.mode
  end
  if time.mode ~= "wall" and time.flush ~= flush then notes[#notes + 1] = "flush=" .. time.flush end
  for _, column in ipairs(columns.declared("note")) do
    if columns.value(column, row) then notes[#notes + 1] = column.title end
  end
  -- The first release's files hold no reason.
  if row.unchecked and not row.unchecked_reason then notes[#notes + 1] = "unchecked" end
  return notes
end

local function notes_cell(results)
  local flush, _, numbers = report.usual_flush(results), report.reasons(results)
  return function(row)
    local notes = lists.map(footnotes_of(row), function(footnote)
      return ("%s (%d)"):format(footnote[1], numbers[footnote[2]])
    end)
    return table.concat(lists.append(notes, row.time and notes_on_time(row, flush) or {}), ", ")
  end
end

---Fills in a column's cells, and appends the column to `printed` unless all are empty.
---@param printed gpush.PrintedColumn[]
---@param rows table[]
---@param column table A column without its cells.
---@param cell_of fun(row: table): string|false|nil
function report.add_column(printed, rows, column, cell_of)
  local is_empty = true
  column.cells = {}
  for i, row in ipairs(rows) do
    column.cells[i] = cell_of(row) or ""
    is_empty = is_empty and column.cells[i] == ""
  end
  if not is_empty then printed[#printed + 1] = column end
end

---@param add fun(column: table, cell_of: fun(row: table): string)
---@param results gpush.Results
function report.add_axes(add, results)
  for _, axis in ipairs(results.axes) do
    add({title = axis.name, left = not math.type(axis.values[1]), free_text = true},
      function(row) return states.show(axis, row) end)
  end
end

---The columns of the printed table, with their cells.
---@param results gpush.Results
---@return gpush.PrintedColumn[]
function report.columns(results)
  local printed = {}
  local function add(column, cell_of) report.add_column(printed, results.rows, column, cell_of) end
  report.add_axes(add, results)
  for _, column in ipairs(columns.list("printed", results.rows)) do
    add({
      title = columns.title(column, results.device), left = column.left,
      drop_order = column.drop_order, free_text = column.key ~= nil,
    }, function(row)
      local value = columns.value(column, row)
      return value ~= nil and column.show(value)
    end)
  end
  add({title = "Notes", left = true}, notes_cell(results))
  return printed
end

return report
