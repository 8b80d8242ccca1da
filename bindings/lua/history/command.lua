-- gpush --history: reads the runs, and prints or saves each state's times over them.
local import = ...
local charts = import "history/charts"
local content = import "history/content"
local drawing = import "plot/drawing"
local glyphs = import "plot/glyphs"
local history = import "history/history"
local html = import "report/html"
local lists = import "util/lists"
local markdown = import "report/markdown"
local output = import "results/output"
local printing = import "sweep/printing"
local record = import "results/record"
local runs = import "history/runs"
local say = import "util/say"
local settings = import "config/settings"
local summary = import "history/summary"

-- A terminal shows the end of a text, so there the summary goes last.
local function markdown_of(found, set_of_glyphs)
  local blocks = {}
  for _, set in ipairs(found.sets) do
    lists.append(blocks, {markdown.heading(set.name), markdown.escape(content.caption(set)),
      markdown.table(content.columns(set, set_of_glyphs))})
  end
  lists.append(blocks, {markdown.heading("Summary"), markdown.list(summary(found), false)})
  return table.concat(blocks, "\n\n") .. "\n"
end

local function html_of(found, set_of_glyphs)
  local parts = {html.heading("Summary"), html.list("ul", summary(found))}
  for _, set in ipairs(found.sets) do
    local stepped, flat, note = charts.of(set)
    parts[#parts + 1] = html.heading(set.name, content.caption(set))
    parts[#parts + 1] = drawing.html(stepped, content.caption(set))
    parts[#parts + 1] = html.table(content.columns(set, set_of_glyphs))
    parts[#parts + 1] = html.list("ul", {note})
    parts[#parts + 1] = drawing.html(flat, content.caption(set))
  end
  lists.append(parts, {html.heading("Runs"), html.table(content.run_columns(found.runs))})
  return html.page("History", parts)
end

local WRITERS = {md = markdown_of, html = html_of}

---@param operands string[] Files and folders.
return function(operands)
  local is_quiet = printing.is_quiet()
  local files, paths = record.take_files(), runs.paths(operands)
  record.refuse_to_replace(files, paths)
  local found = history.of(paths, settings.given)
  if not is_quiet then io.stdout:write(markdown_of(found, glyphs.choose())) end
  for _, warning in ipairs(is_quiet and found.warnings or {}) do say("warning: %s", warning) end
  for _, file in ipairs(files) do
    local text = WRITERS[file.format](found, glyphs.choose(false))
    output.write_text(file.path, function(write) write(text) end)
  end
end
