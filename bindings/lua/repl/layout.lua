-- Lays out the items of a table between braces: on one line if they fit, or else indented.
local import = ...
local style = import "repl/style"

local layout = {INDENT = 2}

local MARGIN = (" "):rep(layout.INDENT)

local function spans_lines(text) return text:find("\n", 1, true) ~= nil end

local function filled(items, line_width)
  local lines, used = {}, math.huge
  for _, item in ipairs(items) do
    local width = style.width(item) + #", "
    if used + width > line_width + 1 then
      lines[#lines + 1], used = item, width
    else
      lines[#lines], used = lines[#lines] .. ", " .. item, used + width
    end
  end
  return lines
end

---@param items string[]
---@param line_width integer The width of a line.
---@param offset integer The columns of the first line that come before the brace.
---@param may_fill boolean Whether several items may share a line when not all fit on one.
---@return string
function layout.braces(items, line_width, offset, may_fill)
  local flat = "{" .. table.concat(items, ", ") .. "}"
  local multiline = spans_lines(flat)
  if #items == 0 or not multiline and offset + style.width(flat) <= line_width then return flat end
  local lines = may_fill and not multiline and filled(items, line_width - layout.INDENT) or items
  return "{\n" .. MARGIN .. table.concat(lines, ",\n"):gsub("\n", "\n" .. MARGIN) .. "\n}"
end

return layout
