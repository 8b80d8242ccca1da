-- The SVG format: every chart of the results in one image.
local import = ...
local chart = import "plot/chart"
local drawing = import "plot/drawing"
local report = import "report/report"

---@type gpush.Format
return function(write, list, view)
  local drawings = {}
  for i, charts in ipairs(chart.of_each(list, view)) do
    for _, figure in ipairs(charts) do
      drawings[#drawings + 1] = drawing.of(figure, report.caption(list[i]))
    end
  end
  drawings[1] = drawings[1] or drawing.of_text("Nothing to plot.")
  write(drawing.svg(drawings) .. "\n")
end
