-- Google Benchmark's JSON, read and compared. tests/fixtures/google_benchmark.cc wrote the fixture.
local made_up = require "made_up"
local t = require "check"

local command, has = made_up.command, made_up.has
local FIXTURE = made_up.data("google_benchmark.json")

local function near(got, want) assert(math.abs(got / want - 1) < 1e-3, got .. " ~= " .. want) end
local function benchmark(name) return gpu.results(FIXTURE, {benchmark = name}) end

-- A file with a record for each {name, real_time, more keys}.
local function text_of(records)
  for i, record in ipairs(records) do
    records[i] = ('{"name": "%s", "real_time": %s%s}'):format(record[1], record[2],
      record[3] and ", " .. record[3] or "")
  end
  return ('{"context": {}, "benchmarks": [%s]}'):format(table.concat(records, ", "))
end

local function load(records) return made_up.load(text_of(records)) end
local function compare(ref, new, options) return gpu.compare(load(ref), load(new), options) end

t.case("a run is a state, and a fit of the complexity is none", function()
  local names = {}
  for i, results in ipairs(gpu.results(FIXTURE).benchmarks) do
    names[i] = results.name .. " " .. #results.rows
  end
  t.is(names, {"copy 2", "kernel<float> 1", "summed/int 1", "idle 1", "broken 1", "skipped 1"})
  local row = benchmark("copy").rows[2]
  t.is({row.params, row.time.google_timer, row.time.ci}, {{arg0 = 65536}, "real"})
  near(row.time.bandwidth * row.columns.busy_time, 65536)
  t.is(benchmark("idle").rows[1].params, {threads = 2})
end)

t.case("repetitions give the median and its interval, and counters give columns", function()
  local row = benchmark("kernel<float>").rows[1]
  t.is({row.params, row.time.sample_count, row.time.google_timer},
    {{rows = 200, arg1 = -1}, 3, "manual"})
  near(row.time.median, 202e-6)
  near(row.time.max, 204e-6)
  assert(row.time.ci > 0.01 and row.time.ci < 0.05)
  row.columns.busy_time = nil
  t.is(row.columns, {recall = 0.75, ratio = 0 / 0, floor = -math.huge, label = "k = 10"})
  has(tostring(row.time), "median manual time")
end)

t.case("aggregates alone are enough", function()
  local time = benchmark("summed/int").rows[1].time
  near(time.median, 50.5e-6)
  near(time.ci, 4.30 * 1.253 * 0.5 / math.sqrt(3) / 50.5)
  t.is(time.sample_count, 3)
end)

t.case("errors and skips keep their reasons, and one failed repetition fails a state", function()
  t.is({benchmark("broken").rows[1].error, benchmark("skipped").rows[1].skipped},
    {"no device", "too large"})
  t.is(load {{"a", 5}, {"a", 0, '"error_occurred": true'}}.rows[1].error, "no reason given")
end)

t.case("everything comes back from gpush's own format", function()
  local all = gpu.results(FIXTURE)
  local again = made_up.load(made_up.saved(all, "json"))
  t.is(tostring(again), tostring(all))
  t.is(tostring(gpu.compare(FIXTURE, again)), tostring(gpu.compare(all, all)))
  for _, ending in ipairs {"csv", "html", "svg"} do has(made_up.saved(all, ending), "summed") end
end)

t.case("names are split into a benchmark and its arguments", function()
  for name, want in pairs {
    ["S/C<a::b>/8/n:3/real_time/threads:4"] = {"S/C<a::b>", {arg0 = 8, n = 3, threads = 4}},
    ["a/n:1/n:2/min_warmup_time:0.100"] = {"a", {n = 1, n_ = 2}},
    ["a/007"] = {"a/007", {}}, ["a/1/b"] = {"a/1/b", {}}, ["12"] = {"12", {}}, [""] = {"", {}},
    ["manual_time"] = {"manual_time", {}}, ["a/1e3"] = {"a/1e3", {}},
  } do
    local results = load {{name, 1}}
    t.is({results.name, results.rows[1].params}, want)
  end
end)

t.case("old files mark aggregates only by name, and spell NaN otherwise", function()
  local results = load {{"a", 10}, {"a", 12}, {"a_mean", 11}, {"a_stddev", 1, '"x": -nan'}}
  t.is({#results.rows, results.rows[1].time.sample_count}, {1, 2})
  t.is(load {{"running_mean", 10}}.name, "running_mean")
  near(load {{"a_mean", 11}, {"a_stddev", 1}}.rows[1].time.mean, 11e-9)
end)

t.case("a name that was registered twice is two states", function()
  t.is(#load {{"a", 1, '"family_index": 0'}, {"a", 9, '"family_index": 1'}}.rows, 2)
end)

t.case("single runs of nanoseconds are judged, whatever their units", function()
  local slower = compare({{"a", 2}}, {{"a", 3}})
  t.is({slower.rows[1].verdict, slower.passed}, {"SLOW", false})
  has(slower.warnings[1], "--benchmark_repetitions")
  t.is(compare({{"a", 2}}, {{"a", 3}}, {min_difference = 1e-8}).passed, true)
  for unit, time in pairs {ns = 2e6, us = 2e3, ms = 2, s = 2e-3} do
    local new = {"a", time, ('"time_unit": "%s"'):format(unit)}
    t.is(compare({{"a", 2e6}}, {new}).rows[1].verdict, "SAME")
  end
  t.fails("'time_unit' of benchmark 'a' must be one of", function()
    load {{"a", 1, '"time_unit": "ps"'}}
  end)
end)

t.case("noisy repetitions are UNSURE, and a run's settings are no part of its state", function()
  local name = "a/1/min_time:2.000/repeats:3"
  t.is(compare({{"a/1", 100}}, {{name, 90}, {name, 110}, {name, 130}}).rows[1].verdict, "UNSURE")
end)

t.case("another timer, or a time of 0 or NaN, is a lost state", function()
  for _, new in ipairs {{"a/manual_time", 1}, {"a", 0}, {"a", "NaN"}, {"a", "inf"}, {"a", -1}} do
    local comparison = compare({{"a", 1}}, {new})
    t.is({#comparison.rows, comparison.regressed}, {0, true})
  end
end)

t.case("gpush --compare takes the files, and refuses those of a run that crashed", function()
  local text = made_up.read(FIXTURE)
  local slower <close> = made_up.file((text:gsub('"time_unit": "us"', '"time_unit": "ms"')))
  local crashed <close> = made_up.file(text:match("^.*}"):match("^(.*})%s*%]"))
  command.ends(command.gpush {"--compare", FIXTURE, FIXTURE}, 0, "out", "5 SAME")
  command.ends(command.gpush {"--compare", FIXTURE, slower.path}, 1, "out", "1 SLOW, 4 SAME")
  command.ends(command.gpush {"--compare", FIXTURE, slower.path, "-b", "copy"}, 0, "out", "2 SAME")
  command.ends(command.gpush {"--compare", FIXTURE, crashed.path}, 2, "err", "truncated")
end)
