-- The HTML format: each benchmark's charts, table and notes, on one page.
local import = ...
local drawing = import "plot/drawing"
local figures = import "plot/figures"
local html = import "report/html"
local provenance = import "report/provenance"
local report = import "report/report"
local speedups = import "report/speedups"
local tuning = import "report/tuning"

local function add_charts(parts, results, kinds)
  for _, charts in ipairs(kinds) do
    parts[#parts + 1] = drawing.html(charts, report.caption(results))
  end
end

local function add_tuning(parts, results)
  local effects = tuning.effects(results)
  parts[#parts + 1] = html.list("ul", tuning.sentences(results))
  parts[#parts + 1] = html.table(report.columns(tuning.best_part(results)))
  if not effects[1] then return end
  parts[#parts + 1] = ("<p>%s</p>\n%s"):format(tuning.EFFECTS_CAPTION, html.table(effects))
end

local function add_section(parts, results, charts)
  parts[#parts + 1] = html.heading(results.name, report.caption(results))
  parts[#parts + 1] = html.list("ul", speedups.sentences(results))
  if results.tuning then add_tuning(parts, results) end
  add_charts(parts, results, charts)
  parts[#parts + 1] = html.table(report.columns(results))
  parts[#parts + 1] = html.list("ol", (report.reasons(results)))
end

---@type gpush.Format
return function(write, list, view)
  local charts, parts = figures.of_each(list, view, {"time", "bandwidth"}), {}
  for i, results in ipairs(list) do add_section(parts, results, charts[i]) end
  if #list == 0 then parts[1] = "<p>No states were run.</p>" end
  parts[#parts + 1] = html.facts("Origin", provenance.facts(view.origin))
  write(html.page(#list == 1 and list[1].name or "Benchmark results", parts))
end
