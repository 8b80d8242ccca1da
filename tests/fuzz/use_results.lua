-- Returns a function that shows results in every way, compares them with others, saves them and
-- reads them again.
local import = require "import"
local made_up = require "made_up"
local t = require "check"

local QUANTITIES = {"time", "batch", "items", "bandwidth", "utilization", "speedup"}

local function use_parts(random, results)
  for _, one in ipairs(results.benchmarks or {results}) do
    local x = #one.axes > 0 and random:pick(one.axes).name or nil
    for _, row in ipairs(one.rows) do
      assert(tostring(row.time))
      if row.time and row.time.histogram and #row.time.samples > 0 then row.time:histogram() end
      for name in pairs(row.columns or {}) do one:plot {x = x, y = name} end
    end
    one:plot {x = x, y = random:pick(QUANTITIES)}
    if #one.axes > 1 then one:plot {x = {one.axes[1].name, one.axes[2].name}} end
  end
end

local function use_history(path)
  local found = import("history/history").of({path, made_up.data("format1.json")}, {})
  import("history/summary")(found)
  for _, set in ipairs(found.sets) do
    import("history/content").columns(set, import("plot/glyphs").choose())
    import("history/charts").of(set)
  end
end

return function(random, results, other)
  local file <close> = made_up.file("")
  assert(utf8.len(tostring(results)) and utf8.len(results:plot()))
  results:best()
  use_parts(random, results)
  assert(tostring(gpu.compare(results, other)) and tostring(gpu.compare(other, results)))
  for _, format in ipairs {"csv", "html", "json"} do
    gpu.compare(results, other):save(file.path, {format = format})
  end
  if #results.rows == 0 then return end
  for _, format in ipairs {"csv", "md", "html", "svg", "json"} do
    results:save(file.path, {format = format})
    assert(utf8.len(made_up.read(file.path)), format)
  end
  use_history(file.path)
  local again = gpu.results(file.path)
  t.is(#again.rows, #results.rows)
  assert(tostring(gpu.compare(results, again)))
end
