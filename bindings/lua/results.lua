-- What gpu.bench returns.
local import = ...
local grid = import "grid"
local lists = import "lists"
local markdown = import "markdown"
local report = import "report"

---One state. Once it has run, it has exactly one of `time`, `skipped` and `error`.
---@class gpush.Row
---@field params table<string, any>
---@field time? gpush.Measurement
---@field skipped? string
---@field error? string
---@field columns? table<string, any>
---@field baseline? boolean
---@field speedup? number The baseline's time over this one's.
---@field low? number Of the speed-up's 95% interval.
---@field high? number
---@field verdict? "FAST"|"SLOW"|"SAME"|"UNSURE"
---@field unchecked? boolean

---@class gpush.Results
---@field name string
---@field device table As from gpu.device.
---@field axes gpush.Axis[]
---@field compared gpush.Axis[] Those of the axes that are compared.
---@field rows gpush.Row[]
---@field groups gpush.Row[][]
---@field origin? table For results from a file: the version, date and command line of their run.
---@field benchmarks? gpush.Results[] For results from a file: a list of themselves.
local Results = {__name = "gpush.results", __tostring = markdown.render}
Results.__index = Results

---Results with no rows.
---@param name string
---@param device table
---@param list gpush.Axis[]
---@return gpush.Results
function Results.empty(name, device, list)
  local results = {name = name, device = device, axes = list, rows = {}, groups = {}}
  results.compared = lists.filter(list, function(axis) return axis.compared end)
  return setmetatable(results, Results)
end

---Its rows have only their `params` so far.
---@param name string
---@param device table
---@param list gpush.Axis[]
---@return gpush.Results
function Results.new(name, device, list)
  local results = Results.empty(name, device, list)
  results.rows, results.groups = grid.span(list)
  return results
end

local function fastest(rows)
  local best
  for _, row in ipairs(rows) do
    local seconds = row.time and report.seconds(row.time)
    if seconds and (not best or seconds < report.seconds(best.time)) then best = row end
  end
  return best
end

---The fastest row; with `compare`, a list of the fastest of each group that has a time.
---@return gpush.Row|gpush.Row[]|nil
function Results:best()
  if #self.compared == 0 then return fastest(self.rows) end
  return lists.map(self.groups, fastest)
end

---@param options? {x?: string, y?: string, ascii?: boolean}
---@return string
function Results:plot(options, ...) return import("plot").text({self}, options, ...) end

---@param path string Its ending chooses the format.
---@param options? {format?: string, x?: string, y?: string}
function Results:save(path, options, ...) import("output").save({self}, path, options, ...) end

return Results
