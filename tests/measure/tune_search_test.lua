-- The search of gpu.tune, on made-up and recorded landscapes. Nothing is timed: each row is filled
-- in with a noisy time, as a resumed run would fill it in.
local import = require "import"
local landscapes = require "landscapes"
local t = require "check"

local Results = import "results/results"
local Search = import "tune/search"
local Space = import "sweep/space"
local axes = import "report/axes"
local strategy = import "tune/strategy"

local SEEDS = tonumber(os.getenv("GPUSH_TEST_COUNT")) or 10

local function space_of(given) return Space.new(axes.read(given.axes, {}), given.where) end

-- A search's time is off by up to 2%. One in 40 is an outlier, from 15% too fast to 50% too slow.
-- A final's time has many more samples.
local function noisy(seconds, is_final)
  local is_outlier = not is_final and math.random(40) == 1
  local factor = is_outlier and 0.85 + 0.65 * math.random() or 1
  return seconds * factor * (1 + (is_final and 0.003 or 0.02) * (math.random() - math.random()))
end

local function tune(landscape, seed, tries)
  local space = space_of(landscape)
  local results = Results("test", gpu.device(), space.axes)
  local sweep = {results = results, options = {precompile = false}, progress = {}}
  math.randomseed(seed)
  for rows in strategy.new(results, space, {seed = seed, tries = tries}).next, sweep do
    for _, row in ipairs(rows) do
      local seconds = landscape.time(row.params)
      local median = seconds and noisy(seconds, rows.is_repeat)
      row.time = median and {median = median, samples = {median, median, median}, mode = "gated"}
      row.suspect = landscape.suspicion and landscape.suspicion(row.params, rows.is_repeat)
      row.error = not median and "it cannot be launched" or nil
    end
  end
  return results
end

local function survey(landscape)
  local space, count, least = space_of(landscape), 0, math.huge
  for point in space:points() do
    if space:has(point) then
      count, least = count + 1, math.min(least, landscape.time(space:params(point)) or math.huge)
    end
  end
  return count, least
end

for _, landscape in ipairs(landscapes) do
  t.case("9 of 10 seeds come within 2%, trying under 5%: " .. landscape.name, function()
    if t.is_sanitized() then t.skip("plain Lua, which the sanitizers only slow down") end
    local count, least = survey(landscape)
    local tries, hits = math.min(600, (count - 1) // 20), 0
    assert(count >= 10000, count)
    for seed = 1, SEEDS do
      local results = tune(landscape, seed, tries)
      t.is(#results.rows, tries)
      if landscape.time(results:best().params) <= 1.02 * least then hits = hits + 1 end
    end
    print(("%s: %d of %d seeds, %d of %d states"):format(landscape.name, hits, SEEDS, tries, count))
    assert(hits >= 0.9 * SEEDS, ("%d of %d"):format(hits, SEEDS))
  end)
end

t.case("a suspect time never wins, whether it shows in the search or only in the final", function()
  local results = tune({
    axes = {{A = gpu.steps(1, 60)}},
    time = function(p) return 1.1 ^ p.A end,
    suspicion = function(p, is_final) return p.A <= (is_final and 20 or 5) and "no" or nil end,
  }, 1, 60)
  t.is({results:best().params.A, results:best().standing}, {21, "best"})
end)

local function proposed(given, seed, most)
  local search, keys = Search.new(space_of(given), seed), {}
  for batch in search.propose, search do
    for _, point in ipairs(batch) do
      keys[#keys + 1] = table.concat(point, " ")
      search:tell(point, 1 + (point[1] or 0) % 5)
    end
    if #keys >= (most or math.huge) then break end
  end
  return keys, search
end

t.case("a space is searched whole, and each point once, whatever its axes hold", function()
  for _, given in ipairs {
    {axes = {}, count = 1},
    {axes = {{A = {1}}, {B = {"x"}}}, count = 1},
    {axes = {{A = gpu.steps(1, 257)}}, count = 257},
    {axes = {{A = {0, -1, 0 / 0, 2.5}}, {B = {math.huge, -math.huge, 0, 0}},
      {C = {math.mininteger, math.maxinteger, 0}}, {D = {print, true, {}}}}, count = 144},
    {axes = {{A = gpu.steps(1, 9), B = gpu.steps(9, 1, -1)}, {C = gpu.steps(-5, 5)}}, count = 99},
    {axes = {{A = gpu.steps(1, 300)}, {B = gpu.steps(1, 300)}}, count = 12,
      where = function(p) return p.A * p.B == 60 end},
  } do
    local keys, search = proposed(given, 1)
    local seen = {}
    for _, key in ipairs(keys) do seen[key] = assert(not seen[key], key) end
    t.is({#keys, search.is_whole}, {given.count, true})
  end
end)

t.case("the seed and the costs decide the search, which starts at the first point", function()
  local given = {axes = {{A = gpu.steps(1, 100)}, {B = gpu.steps(1, 100)}}}
  local keys = proposed(given, 7, 200)
  t.is(keys[1], "1 1")
  t.is(proposed(given, 7, 200), keys)
  assert(table.concat((proposed(given, 8, 200))) ~= table.concat(keys))
end)

t.case("memory does not grow with the space", function()
  local function kib_for(count)
    local given = {axes = {}}
    for i = 1, 12 do given.axes[i] = {["A" .. i] = gpu.steps(1, count)} end
    collectgarbage()
    local before = collectgarbage("count")
    local keys, search = proposed(given, 1, 500)
    collectgarbage()
    assert(#keys >= 500 and not search.is_whole)
    return collectgarbage("count") - before
  end
  local small = kib_for(2)
  for _, count in ipairs {6, 60} do assert(kib_for(count) < 2 * small) end
end)

t.case("if where refuses nearly all, the search spreads from the first point and ends", function()
  local search = Search.new(space_of {
    axes = {{A = gpu.steps(1, 1000)}, {B = gpu.steps(1, 1000)}, {C = gpu.steps(1, 1000)}},
    where = function(p) return p.A <= 3 and p.B <= 3 and p.C <= 3 end,
  }, 1)
  local count = 0
  search.refusals = Search.MAX_REFUSALS - 30000
  for batch in search.propose, search do
    for _, point in ipairs(batch) do search:tell(point, 1) end
    count = count + #batch
  end
  assert(count > 13 and count <= 27 and not search.is_whole, count)
end)
