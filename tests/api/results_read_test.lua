-- gpu.results: gpush's own files and NVBench's.
local made_up = require "made_up"
local t = require "check"

local FORMAT_1, NVBENCH = made_up.data("format1.json"), made_up.data("nvbench.json")

local function fields_of(value)
  if type(value) ~= "table" then return value end
  local copy = {}
  for key, field in pairs(value) do copy[key] = fields_of(field) end
  return copy
end

local function reloaded(results) return made_up.load(made_up.saved(results, "json")) end

-- format1.json stands for files that users hold. Never write it again; add a fixture instead.
t.case("a file of format 1 opens", function()
  local results = gpu.results(FORMAT_1)
  t.is({results.name, #results.rows, #results.groups}, {"select", 6, 2})
  t.is(results.device, made_up.GPU)
  t.is(results.origin.date, "2026-12-25T12:00:00Z")
  t.is(fields_of(results.rows[2]), {
    params = {Elements = 65536, Fused = false, Share = 0.25, Impl = "gpush"},
    speedup = 2.0, low = 1.98, high = 2.02, verdict = "FAST", columns = {Regs = 32, Spills = false},
    time = made_up.time(1e-5, {batch = 8e-6, clock = 1.98e9, throttled = 2, elements = 65536,
      bytes = 262144, bandwidth = 2.62144e10, utilization = 0.0131072}),
  })
  t.is(fields_of(results.rows[3].time),
    made_up.time(4e-5, {mode = "wall", flush = "none", timed_out = true}))
  t.is({results.rows[1].baseline, results.rows[3].unchecked}, {true, true})
  t.is({results.rows[4].skipped, results.rows[6].error}, {"no room", "differs from the baseline"})
  t.is(results:best()[2].time.mode, "sync")
  made_up.has(tostring(results), "2^16", "speed-up of Impl=gpush over Impl=cub: 2.00x")
end)

t.case("a real sweep comes back whole", function()
  local results = gpu.bench {
    quiet = true, timeout = 0, compare = "Way", axes = {{N = {10, 20}}, {Way = {"a", "b"}}},
    setup = function(p)
      return function() return p.N end, {elements = p.N, bytes = 4 * p.N, columns = {Third = 1 / 3}}
    end,
  }
  local back = reloaded(results)
  t.is(fields_of(back.rows), fields_of(results.rows))
  t.is({back.axes, back.device}, {results.axes, results.device})
  t.is(tostring(back), tostring(results))
  t.is(tostring(back.rows[1].time), tostring(results.rows[1].time))
end)

t.case("axis values of every kind come back", function()
  local mixed = {1, "1", 0.1, true, math.huge, math.mininteger, 'a"\n\0é'}
  local back = reloaded(made_up.results({axes = {{V = mixed}}}, function()
    return made_up.time(1e-3, {ci = math.huge})
  end))
  for i, value in ipairs(mixed) do t.is(back.rows[i].params.V, value) end
  t.is(back.axes[1].values, mixed)
  t.is(back.rows[1].time.ci, math.huge)
end)

t.case("values that JSON cannot hold get names that are the same in every run", function()
  local back = reloaded(made_up.results({axes = {{V = {print, {}, "\255"}}}}, function()
    return made_up.time(1e-3)
  end))
  t.is(back.axes[1].values, {"function 1", "table 2", "?"})
end)

t.case("NVBench's files give results for each benchmark and device", function()
  local all = gpu.results(NVBENCH)
  t.is({#all.benchmarks, #all.rows, #all:best()}, {3, 5, 3})
  t.is(all.benchmarks[2].device.name, "Other GPU")
  t.is(all.rows[1].params, {T = "I8", Elements = 65536})
  local time = all.rows[1].time
  t.is({time.median, time.mean, time.batch, time.elements}, {1.9e-5, 2e-5, 1.5e-5, 65536})
  t.is({time.flush, time.sample_count, time.samples}, {"write", 400, {}})
  t.is(all.rows[2].skipped, "too wide")
  t.is(tostring(reloaded(all)), tostring(all))
end)

t.case("an old file's means are not passed off as medians", function()
  local old = gpu.results(NVBENCH).benchmarks[2]
  t.is({old.rows[1].time.median, old.rows[1].time.mean}, {nil, 4e-5})
  t.is(old.rows[2].time.ci, math.huge)
  made_up.has(tostring(old), "Mean times.", "40.00 us")
end)

t.case("NVBench's CPU-only times stay CPU times", function()
  local parse = gpu.results(NVBENCH, {benchmark = "parse"})
  made_up.has(tostring(parse), "CPU time", "500.0 ms")
  made_up.has(tostring(parse.rows[1].time), "mean CPU time")
  t.fails("did you mean 'parse'", function() gpu.results(NVBENCH, {benchmark = "prase"}) end)
end)

t.case("a byte order mark and CRLF make no difference", function()
  local windows = "\239\187\191" .. made_up.read(FORMAT_1):gsub("\n", "\r\n")
  t.is(tostring(made_up.load(windows)), tostring(gpu.results(FORMAT_1)))
end)

t.case("a file that cannot be read says why", function()
  local function refuses(why, text) t.fails(why, function() made_up.load(text) end) end
  local function changed(from, to) return (made_up.read(FORMAT_1):gsub(from, to, 1)) end
  t.fails("results: cannot read none.json: No such file", function() gpu.results("none.json") end)
  t.fails("Is a directory", function() gpu.results(".") end)
  t.fails("the path must be a string", function() gpu.results() end)
  refuses("not valid JSON: line 1", "")
  refuses("not valid JSON: line", made_up.read(FORMAT_1):sub(1, 900))
  refuses("UTF-16", "\255\254{\0}\0")
  refuses("has no 'benchmarks'", "[1, 2]")
  refuses("'benchmarks' of the file must be a list of objects", '{"benchmarks": [null]}')
  refuses("format 2, and this gpush reads up to 1", changed('"format": 1', '"format": 2'))
  refuses("version 2 of NVBench's format", changed('"major": 1', '"major": 2'))
  refuses("names device 7", changed('"device": 0', '"device": 7'))
  refuses("nv/cold/time/gpu/median of state 1 of benchmark 'select' must be of type float64",
    changed('"2e%-05"', '"2,5"'))
end)

t.case("whichever value is wrong, a file is read or refused with its name", function()
  local text, count = made_up.read(NVBENCH), 0
  for from, to in text:gmatch('": ()[^%[{,}]+()[,}]') do
    for _, wrong in ipairs {"null", "-1", '"x"', "[1]"} do
      local ok, why = pcall(function()
        local results = made_up.load(text:sub(1, from - 1) .. wrong .. text:sub(to))
        return tostring(results), tostring(gpu.compare(results, results)), results:plot()
      end)
      if not ok then made_up.has(why, "results: cannot read") end
      count = count + 1
    end
  end
  assert(count > 400)
end)
