-- The SVG format: every chart of the results in one image.
local import = ...
local drawing = import "plot/drawing"
local figures = import "plot/figures"
local lists = import "util/lists"
local report = import "report/report"

---@type gpush.Format
return function(write, list, view)
  local drawings = {}
  for i, kinds in ipairs(figures.of_each(list, view, {"time"})) do
    for _, figure in ipairs(lists.flatten(kinds)) do
      drawings[#drawings + 1] = drawing.of(figure, report.caption(list[i]))
    end
  end
  drawings[1] = drawings[1] or drawing.of_text("Nothing to plot.")
  write(drawing.svg(drawings) .. "\n")
end
