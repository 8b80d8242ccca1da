-- The results of one benchmark on one device, which gpu.bench returns.
local import = ...
local arguments = import "util/arguments"
local lists = import "util/lists"
local markdown = import "report/markdown"
local outcome = import "report/outcome"
local tuning = import "report/tuning"

---Identifies a state in every run of its script.
---@class gpush.Place
---@field group string The values of the axes that are not compared.
---@field variant string The values of the compared axes.
---@field position integer Orders the rows.
---@field is_provisional? boolean The row is no final result, so a resumed run measures it again.

---@class gpush.Results
---@field name string
---@field device table As from gpu.device.
---@field axes gpush.Axis[]
---@field compared gpush.Axis[] The axes that the option `compare` covers.
---@field rows gpush.Row[]
---@field groups gpush.Row[][] The same rows, grouped so that only compared axes vary in a group.
---@field places table<table, gpush.Place> By a row's `params`. Other tools' files have none.
---@field number? integer The benchmark's position in its script, from 0.
---@field within? string For a sweep inside a state of another: identifies that state and the call.
---@field size? integer How many states it has in all shards together, if that is known beforehand.
---@field tuning? {points: number, seed: integer, is_whole: boolean?} Of gpu.tune: its search.
---@field ties? gpush.Row[] Of gpu.tune: the rows that cannot be told from the winner.
---@field finished? boolean For results from a file: whether its run finished, if the file says.
---@field origin? gpush.Origin For results from a file: when, where and how its run took place.
---@field benchmarks? gpush.Results[] For results from a file: a list of just these results.
---@overload fun(name: string, device: table, list: gpush.Axis[]): gpush.Results
local Results = {__name = "gpush.results"}
Results.__index = Results

-- Results(...) makes results with no rows. A field `new` would show up as a public method.
setmetatable(Results --[[@as table]], {__call = function(_, name, device, list)
  local results = {name = name, device = device, axes = list, rows = {}, groups = {}, places = {}}
  results.compared = lists.filter(list, function(axis) return axis.compared end)
  return setmetatable(results, Results --[[@as table]])
end})

local function check(name, self) arguments.check_self(name, self, Results --[[@as table]]) end

function Results:__tostring()
  check("printing", self)
  return markdown.render(self)
end

---The fastest row; with `compare`, a list of the fastest of each group that has a time.
---@return gpush.Row|gpush.Row[]|nil
function Results:best()
  check("best", self)
  if self.tuning then return tuning.ranked(self.rows)[1] end
  if #self.compared == 0 then return outcome.fastest(self.rows) end
  return lists.map(self.groups, outcome.fastest)
end

---@param options? {x?: string|string[], y?: string, ascii?: boolean}
---@return string
function Results:plot(options, ...)
  check("plot", self)
  return import("plot/plot").text({self}, options, ...)
end

---@param path string Its ending chooses the format.
---@param options? {format?: string, x?: string, y?: string, jsonbin?: boolean}
function Results:save(path, options, ...)
  check("save", self)
  import("results/output").save({self}, path, options, ...)
end

return Results
