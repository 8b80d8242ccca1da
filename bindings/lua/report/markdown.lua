-- Renders results as Markdown that also reads well in a terminal.
local import = ...
local format = import "util/format"
local report = import "report/report"
local speedups = import "report/speedups"
local tuning = import "report/tuning"

local markdown = {}

local WIDTH = 120
local MIN_SHORTENED_WIDTH = 7

local function width_of(text) return utf8.len(text) or #text end

-- Underscores inside a word are left alone: they are common in names, and are not markup there.
local function escape(text)
  text = format.line(text):gsub("[\\`*|<>%[%]&~$]", "\\%0")
  return (text:gsub("()(_+)", function(at, run)
    return at > 1 and text:find("^[0-9A-Za-z]_+[0-9A-Za-z]", at - 1) and run or ("\\_"):rep(#run)
  end))
end

-- Most cells are numbers with units, which need no escapes.
local function is_plain(text) return text:find("^[0-9A-Za-z .%%^+-]*$") end

local function escape_within(text, width)
  if #text <= width and is_plain(text) then return text end
  local escaped = escape(text)
  for length = math.min(width, width_of(escaped)), 1, -1 do
    if width_of(escaped) <= width then break end
    escaped = escape(format.shortened(text, length))
  end
  return escaped
end

local function natural_width(column)
  local width = math.max(2, width_of(escape(column.title)))
  for _, cell in ipairs(column.cells) do
    width = math.max(width, is_plain(cell) and #cell or width_of(escape(cell)))
  end
  return width
end

local function table_width(columns)
  local width = 1
  for _, column in ipairs(columns) do width = width + column.width + 3 end
  return width
end

local function position_of_highest(columns, score)
  local position, highest = nil, 0
  for i, column in ipairs(columns) do
    local value = score(column) or 0
    if value > highest then position, highest = i, value end
  end
  return position
end

local function drop_order(column) return column.drop_order end
local function slack(column) return column.free_text and column.width - MIN_SHORTENED_WIDTH end

-- Fits the table in WIDTH: first drops derived columns, and then shortens the widest free text.
local function fit(columns)
  for _, column in ipairs(columns) do column.width = math.min(natural_width(column), WIDTH) end
  while table_width(columns) > WIDTH do
    local droppable = position_of_highest(columns, drop_order)
    local widest = position_of_highest(columns, slack)
    if droppable then
      table.remove(columns, droppable)
    elseif widest then
      columns[widest].width = columns[widest].width - 1
    else
      return
    end
  end
end

local function padded(column, text)
  return format.padded(escape_within(text, column.width), column.width, column.left)
end

local function rule_under(column)
  local dashes = ("-"):rep(column.width - 1)
  return column.left and ":" .. dashes or dashes .. ":"
end

local function line_of(columns, cell_of)
  local cells = {}
  for i, column in ipairs(columns) do cells[i] = cell_of(column) end
  return "| " .. table.concat(cells, " | ") .. " |"
end

---@param columns gpush.PrintedColumn[] Columns that do not fit are removed from this list.
---@return string
function markdown.table(columns)
  if #columns == 0 then return "No states were run." end
  fit(columns)
  local lines = {
    line_of(columns, function(column) return padded(column, column.title) end),
    line_of(columns, rule_under),
  }
  for i = 1, #columns[1].cells do
    lines[i + 2] = line_of(columns, function(column) return padded(column, column.cells[i]) end)
  end
  return table.concat(lines, "\n")
end

-- Escapes a line's first word, which Markdown could take for a heading or a list marker.
local function escape_first(word)
  if word:find("^[+-]%d") then return word end
  return (word:gsub("^[#+=-]", "\\%0"):gsub("^(%d+)([.)])$", "%1\\%2"))
end

local function list_item(marker, text)
  local lines, line = {}, marker
  for word in escape(text):gmatch("[^ ]+") do
    if line ~= marker and width_of(line) + 1 + width_of(word) > WIDTH then
      lines[#lines + 1] = line
      line = (" "):rep(#marker + 1) .. escape_first(word)
    else
      line = line .. " " .. word
    end
  end
  lines[#lines + 1] = line
  return table.concat(lines, "\n")
end

---@param sentences string[]
---@param numbered boolean
---@return string? list Nil if there are no sentences.
function markdown.list(sentences, numbered)
  local items = {}
  for i, sentence in ipairs(sentences) do
    items[i] = list_item(numbered and i .. "." or "-", sentence)
  end
  return #items > 0 and table.concat(items, "\n") or nil
end

markdown.escape = escape

---@param text string
---@return string
function markdown.heading(text) return "## " .. escape_within(text, WIDTH - 3) end

local function render_tuning(results)
  local best, effects = tuning.best_part(results), tuning.effects(results)
  local blocks = {markdown.heading(results.name), escape(report.caption(results))}
  blocks[#blocks + 1] = best.rows[1] and markdown.table(report.columns(best))
  blocks[#blocks + 1] = markdown.list(report.reasons(best), true)
  blocks[#blocks + 1] = markdown.list(tuning.sentences(results), false)
  blocks[#blocks + 1] = effects[1] and tuning.EFFECTS_CAPTION .. "\n\n" .. markdown.table(effects)
  return table.concat(blocks, "\n\n")
end

---@param results gpush.Results
---@return string
function markdown.render(results)
  if results.tuning then return render_tuning(results) end
  local blocks = {
    markdown.heading(results.name),
    escape(report.caption(results)),
    markdown.table(report.columns(results)),
  }
  blocks[#blocks + 1] = markdown.list(speedups.sentences(results), false)
  blocks[#blocks + 1] = markdown.list(report.reasons(results), true)
  return table.concat(blocks, "\n\n")
end

return markdown
