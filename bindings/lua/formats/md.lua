-- The tables that gpu.bench prints.
local import = ...
local markdown = import "markdown"

---@type gpush.Format
return function(list)
  local sections = {}
  for i, results in ipairs(list) do sections[i] = markdown.render(results) .. "\n" end
  return table.concat(sections, "\n")
end
