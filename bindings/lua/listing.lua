-- What --list says of a benchmark.
local import = ...
local axes = import "axes"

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

-- In the notation of -a, so that a line can be copied.
local function line_for(list, axis)
  local shown = {}
  for i, value in ipairs(axis.values) do
    shown[i] = axes.show(axis, {params = {[axis.name] = value}})
  end
  return ("    %s=[%s]%s"):format(axis.name, table.concat(shown, ","), remark_on(list, axis))
end

---@param number integer
---@param results gpush.Results Not yet run.
---@return string
function listing.render(number, results)
  local count = #results.rows
  local lines = {("[%d] %s: %d %s"):format(number, results.name, count,
    count == 1 and "state" or "states")}
  for i, axis in ipairs(results.axes) do lines[i + 1] = line_for(results.axes, axis) end
  return table.concat(lines, "\n")
end

return listing
