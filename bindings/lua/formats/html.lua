-- The HTML format: one page that needs no scripts, no network and no other file.
local import = ...
local chart = import "plot/chart"
local drawing = import "plot/drawing"
local lists = import "util/lists"
local markup = import "util/markup"
local report = import "report/report"

local fill = markup.fill

local HEAD = [[
<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>%s</title>]]

local STYLE = [[
<style>
body { font: 15px/1.5 system-ui, sans-serif; color: #1f2328; background: #fff;
  max-width: 1160px; margin: 2em auto; padding: 0 1em }
h2 { margin: 1.5em 0 0 }
h2 + p { margin-top: 0; color: #59636e }
svg { max-width: 100%; height: auto; vertical-align: top }
.scroll { overflow-x: auto }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; margin: 1em 0 }
th, td { padding: .2em .7em; text-align: right; white-space: nowrap }
th { border-bottom: 2px solid #d1d9e0 }
tbody tr:nth-child(even) { background: #f6f8fa }
.left { text-align: left }
.FAST { color: #1a7f37; font-weight: 600 }
.SLOW, .FAILED { color: #cf222e; font-weight: 600 }
</style>
</head>
<body>]]

local COLOURED = {FAST = true, SLOW = true, FAILED = true}

local function cell_of(tag, column, text)
  local classes, word = {column.left and "left" or nil}, text:match("^[A-Z]+")
  if COLOURED[word] and not column.free_text then classes[#classes + 1] = word end
  local attribute = #classes > 0 and fill(' class="%s"', table.concat(classes, " ")) or ""
  return ("<%s%s>%s</%s>"):format(tag, attribute, markup.escape(text), tag)
end

-- Renders row `number` of the table. Row 0 is the heading.
local function line_of(columns, number)
  local cells = {}
  for i, column in ipairs(columns) do
    cells[i] = cell_of(number == 0 and "th" or "td", column, column.cells[number] or column.title)
  end
  return "<tr>" .. table.concat(cells) .. "</tr>"
end

local function table_of(results)
  local columns = report.columns(results)
  local lines = {'<div class="scroll"><table>', "<thead>" .. line_of(columns, 0) .. "</thead>"}
  for i = 1, #results.rows do lines[#lines + 1] = line_of(columns, i) end
  return table.concat(lines, "\n") .. "\n</table></div>"
end

local function list_of(tag, sentences)
  local items = {}
  for i, sentence in ipairs(sentences) do items[i] = fill("<li>%s</li>", sentence) end
  return #items > 0 and ("<%s>%s</%s>"):format(tag, table.concat(items, "\n"), tag) or nil
end

local function add_charts(parts, results, charts)
  for _, figure in ipairs(charts) do
    parts[#parts + 1] = drawing.svg {drawing.of(figure, report.caption(results))}
  end
end

-- If the user gave no `y`, there are charts of the times, and of the bandwidths that are known.
local function charts_of(list, view)
  local charts = chart.of_each(list, view)
  if view.y then return charts end
  for i, more in ipairs(chart.of_each(list, {caller = view.caller, x = view.x, y = "bandwidth"})) do
    lists.append(charts[i], more)
  end
  return charts
end

local function add_section(parts, results, charts)
  parts[#parts + 1] = fill("<h2>%s</h2>\n<p>%s</p>", results.name, report.caption(results))
  parts[#parts + 1] = list_of("ul", report.means(results))
  add_charts(parts, results, charts)
  parts[#parts + 1] = table_of(results)
  parts[#parts + 1] = list_of("ol", (report.reasons(results)))
end

---@type gpush.Format
return function(write, list, view)
  local charts = charts_of(list, view)
  local parts = {fill(HEAD, #list == 1 and list[1].name or "Benchmark results"), STYLE}
  for i, results in ipairs(list) do add_section(parts, results, charts[i]) end
  if #list == 0 then parts[#parts + 1] = "<p>No states were run.</p>" end
  write(table.concat(parts, "\n") .. "\n</body>\n</html>\n")
end
