-- The text that --list prints for a benchmark.
local import = ...
local format = import "util/format"
local lists = import "util/lists"
local states = import "report/states"

local listing = {}

local function remark_on(list, axis)
  local remarks, joined = {}, {}
  for _, other in ipairs(list) do
    if other ~= axis and other.entry == axis.entry then joined[#joined + 1] = other.name end
  end
  if #joined > 0 then remarks[1] = "joined to " .. table.concat(joined, ", ") end
  if axis.compared then remarks[#remarks + 1] = "compared" end
  return #remarks > 0 and (" (%s)"):format(table.concat(remarks, "; ")) or ""
end

-- An axis in the notation of -a, so that the line can be copied to a command.
local function line_for(list, axis)
  local shown = lists.map(axis.values, function(value) return states.show_value(axis, value) end)
  return ("    %s=[%s]%s"):format(axis.name, table.concat(shown, ","), remark_on(list, axis))
end

---@param number integer
---@param name string
---@param space gpush.Space
---@return string
function listing.render(number, name, space)
  local list = space.axes
  local lines = {("[%d] %s: %s%s"):format(number, name, format.counted(space.size, "state"),
    space.where and ", before `where`" or "")}
  for i, axis in ipairs(list) do lines[i + 1] = line_for(list, axis) end
  return table.concat(lists.map(lines, format.line), "\n")
end

return listing
