-- The Markdown format: the tables that gpu.bench prints.
local import = ...
local markdown = import "report/markdown"

---@type gpush.Format
return function(write, list)
  for i, results in ipairs(list) do
    write((i > 1 and "\n" or "") .. markdown.render(results) .. "\n")
  end
end
