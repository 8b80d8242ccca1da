-- Sets the items of a table between braces, on as few lines as read well.
local import = ...
local style = import "repl/style"

local layout = {INDENT = 2}

local MARGIN = (" "):rep(layout.INDENT)

local function spans_lines(text) return text:find("\n", 1, true) ~= nil end

local function filled(items, room)
  local lines, used = {}, math.huge
  for _, item in ipairs(items) do
    local width = style.width(item) + #", "
    if used + width > room + 1 then
      lines[#lines + 1], used = item, width
    else
      lines[#lines], used = lines[#lines] .. ", " .. item, used + width
    end
  end
  return lines
end

---@param items string[]
---@param room integer The columns of a line.
---@param taken integer Those of the first line that come before the brace.
---@param may_fill boolean Whether several items may share a line when not all fit on one.
---@return string
function layout.braces(items, room, taken, may_fill)
  local flat = "{" .. table.concat(items, ", ") .. "}"
  local tall = spans_lines(flat)
  if #items == 0 or not tall and taken + style.width(flat) <= room then return flat end
  local lines = may_fill and not tall and filled(items, room - layout.INDENT) or items
  return "{\n" .. MARGIN .. table.concat(lines, ",\n"):gsub("\n", "\n" .. MARGIN) .. "\n}"
end

return layout
