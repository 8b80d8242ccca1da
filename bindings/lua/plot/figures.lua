-- Chooses what is charted for each benchmark. The first chart answers what the sweep asks: which
-- pair of tuning values is fastest, or how much faster a variant is than its baseline.
local import = ...
local arguments = import "util/arguments"
local chart = import "plot/chart"
local heat = import "plot/heat"
local lists = import "util/lists"

local figures = {}

figures.X_RULE = arguments.rule("the name of an axis, or a list of two names", function(x)
  return type(x) == "string" or arguments.list.accepts(x) and #x == 2 and x[1] ~= x[2]
    and type(x[1]) == "string" and type(x[2]) == "string"
end)

local function names_in(x) return type(x) == "table" and x or {x} end

local function has_axes(results, x)
  return lists.all(names_in(x), function(name)
    return lists.find(results.axes, function(axis) return axis.name == name end)
  end)
end

local function chosen_map(results, view)
  if view.y then arguments.raise(view.caller, "a heat map shows times, so y must be left out") end
  return heat.charts(results, lists.map(view.x, function(name)
    return chart.named_axis(results, view.caller, name)
  end))
end

local function kinds_of(results, view, default_ys, make)
  if type(view.x) == "table" then return {chosen_map(results, view)} end
  local function charts_of(y) return make(results, {caller = view.caller, x = view.x, y = y}) end
  if view.y then return {charts_of(view.y)} end
  local kinds = lists.map(default_ys, charts_of)
  local pair = not view.x and heat.tuning_axes(results)
  local first = pair and heat.charts(results, pair) or charts_of("speedup")
  -- Heat maps replace lines that would take more charts. A search has a chart for each axis.
  if pair and not results.tuning and #kinds[1] > #first then kinds = {} end
  return lists.join({first}, kinds)
end

---The charts of several benchmarks. A benchmark that lacks the axis `x` uses its default axis; it
---is an error only if every benchmark lacks `x`.
---@param list gpush.Results[]
---@param view gpush.ChartView
---@param default_ys string[] The columns that are charted if the view names none.
---@param make? fun(results: gpush.Results, view: gpush.ChartView): gpush.Chart[] As chart.of.
---@return gpush.Chart[][][] For each benchmark, a list of charts for each thing that is shown.
function figures.of_each(list, view, default_ys, make)
  local has_x = lists.find(list, function(results) return has_axes(results, view.x) end)
  return lists.map(list, function(results)
    if #results.rows == 0 then return {} end
    local x = (not has_x or has_axes(results, view.x)) and view.x or nil
    local own_view = {caller = view.caller, x = x, y = view.y}
    return lists.filter(kinds_of(results, own_view, default_ys, make or chart.of), next)
  end)
end

return figures
