-- Wraps text, for the help and for the files that are generated from it.
local WIDTH = 79

---Breaks a text at spaces into lines that fit a terminal.
---@param text string
---@param head? string What the first line starts with.
---@param margin? string What the other lines start with; by default spaces as wide as `head`.
---@return string
return function(text, head, margin)
  local lines, line, gap = {}, head or "", ""
  margin = margin or (" "):rep(#line)
  for word in text:gmatch("%S+") do
    if gap ~= "" and #line + #gap + #word > WIDTH then
      lines[#lines + 1], line, gap = line, margin, ""
    end
    line, gap = line .. gap .. word, " "
  end
  lines[#lines + 1] = line
  return table.concat(lines, "\n")
end
