-- The format1 files in tests/fixtures stand for the files that users already have, so every gpush
-- must read all that they hold. Never regenerate them: for a new field, add a fixture.
local made_up = require "made_up"
local t = require "check"

local fields_of, time = made_up.fields_of, made_up.time

local HOST = {
  backend = "host", name = "Test CPU", index = 2, memory = 1 << 33, architecture = 0, sm_count = 0,
  l2_bytes = 0, peak_bandwidth = 0.0,
}
local OTHER_GPU = fields_of(made_up.GPU)
OTHER_GPU.name, OTHER_GPU.index = "Other GPU", 1

local function axis(name, entry, values, more)
  more = more or {}
  return {name = name, entry = entry, values = values, pow2 = more.pow2 or false,
    compared = more.compared or false}
end

local function select_params(large, impl)
  return {Elements = large and 1 << 20 or 1 << 16, Fused = large, Share = large and 0.5 or 0.25,
    Impl = impl}
end

local SELECT = {
  name = "select", device = made_up.GPU, groups = {{1, 2, 3}, {4, 5, 6}},
  axes = {
    axis("Elements", 1, {1 << 16, 1 << 20}, {pow2 = true}), axis("Fused", 1, {false, true}),
    axis("Share", 1, {0.25, 0.5}),
    axis("Impl", 2, {"cub", "gpush", "persistent"}, {compared = true}),
  },
  rows = {
    {params = select_params(false, "cub"), time = time(2e-5), baseline = true, speedup = 1.0},
    {params = select_params(false, "gpush"), speedup = 2.0, low = 1.98, high = 2.02,
      verdict = "FAST", columns = {Regs = 32, Spills = false},
      time = time(1e-5, {batch = 8e-6, clock = 1.98e9, throttled = 2, elements = 65536,
        bytes = 262144, bandwidth = 2.62144e10, utilization = 0.0131072})},
    {params = select_params(false, "persistent"), speedup = 0.5, low = 0.49, high = 0.51,
      verdict = "SLOW", unchecked = true,
      time = time(4e-5, {mode = "wall", flush = "none", timed_out = true})},
    {params = select_params(true, "cub"), skipped = "no room"},
    {params = select_params(true, "gpush"), baseline = true, speedup = 1.0,
      time = time(1e-4, {mode = "sync", flush = "write"})},
    {params = select_params(true, "persistent"), error = "differs from the baseline"},
  },
}

local MIXED = {1, "1", 0.1, true, math.huge, 0 / 0, math.mininteger, 'a"\n\0é', "function 9"}

local function warm(device)
  local function row(value, more)
    more.params, more.time = {V = value}, time(1e-3, {flush = "none", device = device.name})
    return more
  end
  return {
    name = "warm", device = device, groups = {{1, 2, 3}},
    axes = {axis("V", 1, {1, 2, 3, 4}, {compared = true})},
    rows = {
      row(1, {baseline = true, speedup = 1.0}),
      row(2, {verdict = "SAME", speedup = 1.0, low = 0.995, high = 1.005}),
      row(3, {verdict = "UNSURE", speedup = 1.0, low = 0.0, high = math.huge}),
    },
  }
end

local function mixed()
  local rows, groups = {}, {}
  for i, value in ipairs(MIXED) do
    rows[i], groups[i] = {params = {["Größe"] = value}, skipped = "profiled, not timed"}, {i}
  end
  return {name = "mixed", device = made_up.GPU, axes = {axis("Größe", 1, MIXED)}, rows = rows,
    groups = groups}
end

local function on_host(name, row, fields)
  row.params, row.time = {}, time(0.5, {mode = "wall", flush = "none", device = HOST.name,
    backend = "host", elements = 100, bytes = 400, bandwidth = 800.0})
  for key, value in pairs(fields) do row.time[key] = value end
  return {name = name, device = HOST, axes = {}, rows = {row}, groups = {{1}}}
end

local FIXTURES = {
  ["format1.json"] = {SELECT},
  ["format1_several.json"] = {
    warm(made_up.GPU), warm(OTHER_GPU), mixed(),
    on_host("one sample", {columns = {Note = "a,b", Share = 0.25, Worst = -math.huge}},
      {samples = {0.5}, ci = math.huge}),
    on_host("no samples", {}, {samples = {}, sample_count = 2000000, item_rate = 200.0,
      relative_stdev = 0.0158}),
  },
}

local function described(results)
  local place, groups = {}, {}
  for i, row in ipairs(results.rows) do place[row] = i end
  for i, rows in ipairs(results.groups) do
    groups[i] = {}
    for j, row in ipairs(rows) do groups[i][j] = place[row] end
  end
  return fields_of {name = results.name, device = results.device, axes = results.axes,
    rows = results.rows, groups = groups}
end

local function check_whole(results, name)
  t.is(#results.benchmarks, #FIXTURES[name])
  for i, want in ipairs(FIXTURES[name]) do
    t.is(described(results.benchmarks[i]), want)
    t.is(results.benchmarks[i].origin, {date = "2026-12-25T12:00:00Z", lua = "Lua 5.4",
      version = "0.1.0", argv = {"gpush", "sweep.lua", "--json", name}})
  end
end

for name in pairs(FIXTURES) do
  t.case(name .. " opens whole, and is whole once it is saved again", function()
    local results = gpu.results(made_up.data(name))
    check_whole(results, name)
    check_whole(made_up.load(made_up.saved(results, "json")), name)
    t.is(gpu.compare(results, results).regressed, false)
  end)
end

t.case("format1_unfinished.json says so, and an older file counts as finished", function()
  local unfinished = gpu.results(made_up.data("format1_unfinished.json"))
  t.is({unfinished.finished, unfinished.rows[1].time.google_timer}, {false, "manual"})
  made_up.has(tostring(unfinished), "The run did not finish.")
  local silent = gpu.results(made_up.data("format1.json"))
  t.is({gpu.compare(silent, silent).passed, silent.finished}, {true})
end)

t.case("format1_checked.json keeps what checking found, also once it is saved again", function()
  local opened = gpu.results(made_up.data("format1_checked.json"))
  for _, results in ipairs {opened, made_up.load(made_up.saved(opened, "json"))} do
    local row = results.rows[1]
    t.is({row.suspect, row.time.suspect}, {"it was too fast", "it was too fast"})
    t.is({row.unchecked, row.unchecked_reason}, {true, "it returns nothing"})
    t.is({row.time.flops == 2e6, row.time.output_in_l2, results:best()}, {true, true})
    made_up.has(tostring(results), "200.0 G", "SUSPECT (1), unchecked (2), cached writes (3)",
      "1. suspect: it was too fast", "2. unchecked: it returns nothing", 'flush = "write"')
    made_up.has(made_up.saved(results, "csv"), '"Suspect","FLOP/s"', '"it returns nothing"')
  end
end)

t.case("format1_h100.json, from a real GPU, opens whole, and is whole once saved again", function()
  local opened = gpu.results(made_up.data("format1_h100.json"))
  local text, again = made_up.read(made_up.data("format1_h100.json")), made_up.saved(opened, "json")
  local function values_in(json)
    local found = {}
    for value, tag in json:gmatch('"value": "([^"]*)"}%][^}]*"tag": "([^"]*)"') do
      local words = {tag}
      for word in value:gmatch("%S+") do words[#words + 1] = tonumber(word) or word end
      found[#found + 1] = words
    end
    return found
  end
  t.is(#values_in(text), 4 * (26 + 29) + 4)
  t.is(values_in(again), values_in(text))
  t.is(described(made_up.load(again)), described(opened))
  t.is({opened.device.name, opened.device.sm_count, #opened.rows, #opened.groups},
    {"NVIDIA H100 80GB HBM3", 132, 8, 4})
  local row = opened.rows[8]
  t.is(row.params, {T = "i32", Elements = 1 << 28, Keep = 50, Impl = "gpush"})
  t.is({row.time.median, #row.time.samples, row.speedup, row.verdict},
    {0.00052249598503112794, 42, 1.3289135626762771, "FAST"})
end)

t.case("format1_killed.json opens with the states that only its journal has", function()
  local results = gpu.results(made_up.data("format1_killed.json"))
  local outcomes = {}
  for i, row in ipairs(results.rows) do outcomes[i] = {row.params.N, row.error or row.time.mode} end
  t.is(outcomes, {{1, "wall"}, {4, "no good"}, {5, "wall"}})
  t.is(results.finished, false)
  t.fails("missing: shard 1/2", function() gpu.merge_results(results) end)
  t.fails("with no nil among them", function() gpu.merge_results(nil, results) end)
  t.fails("with no nil among them", function() gpu.merge_results {nil, results} end)
end)

t.case("the fixtures have every key and tag that gpush writes", function()
  local known = made_up.read(made_up.data("format1_unfinished.json")) ..
    made_up.read(made_up.data("format1_checked.json")) ..
    made_up.read(made_up.data("format1_origin.json")) ..
    made_up.read(made_up.data("format1_killed.json"))
  for name in pairs(FIXTURES) do known = known .. made_up.read(made_up.data(name)) end
  local function work(x, out) return function() return x:copy(out) end end
  local text = made_up.saved(gpu.bench {
    quiet = true, timeout = 0, axes = {{V = {1, 2}}}, compare = "V",
    setup = function() return work(gpu.buffer("i32", 99), gpu.buffer("i32", 99)) end,
  }, "json")
  for key in text:gmatch('"[%w_]+":') do made_up.has(known, key) end
  for tag in text:gmatch('"tag": "[^"]+"') do made_up.has(known, tag) end
end)

t.case("a newer format is refused as that, whatever else has changed", function()
  for _, text in ipairs {
    (made_up.read(made_up.data("format1.json")):gsub('"format": 1', '"format": 2')),
    '{"meta": {"gpush": {"format": 2}}, "runs": []}',
    '{"benchmarks": [{"states": {"a": 1}}, 3], "meta": {"gpush": {"format": 2}}}',
  } do
    t.fails("it is in gpush's format 2, and this gpush reads up to 1; use a newer gpush",
      function() made_up.load(text) end)
  end
end)
