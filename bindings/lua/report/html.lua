-- The parts of an HTML page that needs no scripts, no network and no other file.
local import = ...
local markup = import "util/markup"

local html = {}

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
figure { margin: 1em 0 }
svg { max-width: 100%; height: auto; vertical-align: top }
.scroll { overflow-x: auto }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; margin: 1em 0 }
th, td { padding: .2em .7em; text-align: right; white-space: nowrap }
th { border-bottom: 2px solid #d1d9e0 }
tbody tr:nth-child(even) { background: #f6f8fa }
dl { display: grid; grid-template-columns: max-content 1fr; gap: 0 1em }
dt { color: #59636e }
dd { margin: 0; overflow-wrap: anywhere }
.left { text-align: left }
.drawing { font-family: monospace; white-space: pre; color: #0072b2 }
.FAST { color: #1a7f37; font-weight: 600 }
.SLOW, .FAILED, .SUSPECT { color: #cf222e; font-weight: 600 }
</style>
</head>
<body>]]

local COLOURED = {FAST = true, SLOW = true, FAILED = true, SUSPECT = true}

local function cell_of(tag, column, text)
  local classes, word = {column.left and "left" or nil}, text:match("^[A-Z]+")
  if column.is_drawing and tag == "td" then classes[#classes + 1] = "drawing" end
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

---@param columns gpush.PrintedColumn[]
---@return string
function html.table(columns)
  local lines = {'<div class="scroll"><table>', "<thead>" .. line_of(columns, 0) .. "</thead>"}
  for i = 1, columns[1] and #columns[1].cells or 0 do lines[#lines + 1] = line_of(columns, i) end
  return table.concat(lines, "\n") .. "\n</table></div>"
end

---@param tag "ul"|"ol"
---@param sentences string[]
---@return string? list Nil if there are no sentences.
function html.list(tag, sentences)
  local items = {}
  for i, sentence in ipairs(sentences) do items[i] = fill("<li>%s</li>", sentence) end
  return #items > 0 and ("<%s>%s</%s>"):format(tag, table.concat(items, "\n"), tag) or nil
end

---@param title string
---@param caption? string
---@return string
function html.heading(title, caption)
  return fill("<h2>%s</h2>", title) .. (caption and fill("\n<p>%s</p>", caption) or "")
end

---A heading, and under it a list of names with their texts.
---@param title string
---@param facts string[][]
---@return string? section Nil if there are no facts.
function html.facts(title, facts)
  local items = {}
  for i, fact in ipairs(facts) do items[i] = fill("<dt>%s</dt><dd>%s</dd>", fact[1], fact[2]) end
  return #items > 0 and ("%s\n<dl>%s</dl>"):format(html.heading(title), table.concat(items, "\n"))
    or nil
end

---@param title string
---@param parts string[] The HTML of the body.
---@return string
function html.page(title, parts)
  return ("%s\n%s\n%s\n</body>\n</html>\n"):format(fill(HEAD, title), STYLE,
    table.concat(parts, "\n"))
end

return html
