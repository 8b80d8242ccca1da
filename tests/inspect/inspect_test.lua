-- gpu.inspect, %inspect and the option `counters`, on the host back end and on recorded counters.
local command = require "command"
local made_up = require "made_up"
local replay = require "replay"
local t = require "check"

local has, lacks = made_up.has, made_up.lacks
local READ, WARPS = "dram__bytes_read.sum", "sm__warps_active.avg.pct_of_peak_sustained_active"
local HOST = "the host back end has none; they need a GPU"

local function nothing() end
local function is_near(got, want) return math.abs(got / want - 1) < 0.01 end

local function sweep(counters)
  return gpu.bench {counters = counters, quiet = true, timeout = 0,
    setup = function() return nothing end}
end

t.case("the host back end gives the time and the reason", function()
  local x = gpu.buffer("i32", 1000)
  local inspection = gpu.inspect(function() x:fill(1) end)
  t.is({#inspection.launches, #inspection.findings, inspection.time.bytes}, {0, 0, 4000})
  has(tostring(inspection), "CPU time", "No launches or counters: " .. HOST)
  has(tostring(sweep(true)), "no counters (1)", HOST)
  has(tostring(gpu.timeit(nothing, {counters = true, timeout = 0})), "no counters: " .. HOST)
end)

t.case("bad arguments", function()
  t.fails("inspect: the work must be a function", function() gpu.inspect(1) end)
  t.fails("unknown option 'counter'", function() gpu.inspect(nothing, {counter = true}) end)
  for _, counters in ipairs {READ, {}, {1}, {a = READ}} do
    t.fails("counters must be true, false or a list of names",
      function() gpu.inspect(nothing, {counters = counters}) end)
  end
  t.fails("only builds an iterator",
    function() gpu.inspect(function() return gpu.counting() end) end)
  t.fails("cannot time other work", function() gpu.inspect(function() gpu.inspect(nothing) end) end)
  t.fails("inspect: this GPU (GH100) has no counter 'dram__bytes_red.sum'",
    function() replay.inspect("copy", {counters = {"dram__bytes_red.sum"}}) end)
  local _ <close> = replay.start("copy")
  t.fails("bench: the counter 'dram__bytes_read' needs a suffix",
    function() sweep {"dram__bytes_read"} end)
end)

t.case("a launch's fields and its row", function()
  local inspection = replay.inspect("stride 8", {counters = {READ}})
  local launch = inspection.launches[1]
  t.is({launch.kind, launch.name, launch.full_name},
    {"kernel", "strided", "strided(float const*, float*, int)"})
  t.is({launch.grid, launch.block}, {{65536, 1, 1}, {256, 1, 1}})
  t.is({launch.max_occupancy, launch.occupancy_limit, launch.sectors_per_load},
    {1.0, "warps", 32.0})
  assert(is_near(launch.dram_read, 1 << 29) and launch.counters[READ] == launch.dram_read)
  assert(is_near(launch.utilization * inspection.device.peak_bandwidth * launch.time,
    launch.dram_read + launch.dram_written))
  has(tostring(inspection), "| sectors a load |\n| strided |", "65536 x 256", "537 MB",
    "| strided | " .. READ .. " | 536.9 M |", "the loads are not coalesced")
end)

t.case("a launch's time is the lesser of its two traced times", function()
  local recording = made_up.fields_of(replay.subjects.copy)
  for _, times in ipairs {{1000, 2000}, {2000, 1000}} do
    recording.concurrent[1].ended = recording.concurrent[1].began + times[1]
    recording.serial[1].ended = recording.serial[1].began + times[2]
    assert(is_near(replay.inspect(recording).launches[1].time, 1e-6))
  end
end)

t.case("reset comes before every run", function()
  local _ <close>, is_fresh = replay.start("copy"), false
  local inspection = gpu.inspect(function() is_fresh = not assert(is_fresh, "no reset") end,
    {reset = function() is_fresh = true end})
  assert(inspection.launches[1].dram_read)
end)

t.case("without permission the launches are still shown", function()
  local text = tostring(replay.inspect("few blocks", nil,
    {count = function() return nil, "run as root" end}))
  has(text, "8 x 256", "at most 100%", "The grid is too small", "No counters: run as root.")
  lacks(text, "DRAM")
end)

t.case("work that cannot be counted is not", function()
  local function note_after(change)
    local recording = made_up.fields_of(replay.subjects["cub select"])
    change(recording, recording.concurrent[1], recording.concurrent[2])
    local inspection = replay.inspect(recording)
    t.is({#inspection.launches, inspection.launches[2].counters == nil}, {2, true})
    return inspection.note
  end
  has(note_after(function(_, first) first.is_in_graph = true end), "CUDA graph")
  has(note_after(function(_, a, b) b.stream, b.began = a.stream + 1, a.began end), "one at a time")
  has(note_after(function(recording) table.remove(recording.counts) end), "the same kernels")
  has(note_after(function(recording) recording.counts[3] = {} end), "the same kernels")
end)

t.case("a sweep adds sums, and weights other counters by time", function()
  local read, warps, seconds = 0, 0, 0
  for _, launch in ipairs(replay.inspect("cub sort").launches) do
    if launch.counters then
      read, seconds = read + launch.dram_read, seconds + launch.time
      warps = warps + launch.counters[WARPS] * launch.time
    end
  end
  local _ <close> = replay.start("cub sort")
  local usual, named = sweep(true).rows[1].time, sweep {READ, WARPS}.rows[1].time
  assert(is_near(read, 5 << 28), "a histogram and four passes read the keys")
  t.is({usual.dram_read, named.counters[READ]}, {read, read + 0.0})
  assert(is_near(usual.occupancy, warps / seconds / 100))
  assert(is_near(named.counters[WARPS], warps / seconds))
  t.is({usual.counters == nil, named.dram_read == nil, sweep(false).rows[1].time.dram_read == nil},
    {true, true, true})
end)

t.case("counters are in tables and files, and read back", function()
  local _ <close> = replay.start("stride 8")
  local usual, named = sweep(true), sweep {READ}
  has(tostring(usual), "| DRAM read | Written | L2 hits | Occupancy | Sectors |", "537 MB", "32.0")
  has(tostring(named), READ, "536.9 M")
  has(tostring(usual.rows[1].time), "\nDRAM read 537 MB")
  has(made_up.saved(usual, "csv"), '"DRAM read","DRAM written"',
    "," .. usual.rows[1].time.dram_read)
  has(made_up.saved(named, "csv"), '"' .. READ .. '"')
  lacks(made_up.saved(sweep(false), "csv"), "DRAM")
  has(made_up.saved(named, "html"), READ)
  for _, results in ipairs {usual, named} do
    local before = results.rows[1].time
    local after = made_up.load(made_up.saved(results, "json")).rows[1].time
    for field in ("dram_read dram_written l2_hit_rate occupancy sectors_per_load"):gmatch("%S+") do
      t.is(after[field], before[field])
    end
    assert((after.counters or {})[READ] == (before.counters or {})[READ])
  end
end)

t.case("a file with counters from a GPU", function()
  local rows = gpu.results(made_up.data("format1_counters.json")).rows
  assert(is_near(rows[1].time.dram_read, 1 << 26))
  assert(is_near(rows[2].time.counters["lts__t_sector_hit_rate.pct"], 50.35))
  has(rows[3].time.uncounted_reason, "1100 kernels")
end)

t.case("--counters takes names only if they follow it", function()
  local parse = require "import" "config/command_line".parse
  for line, wanted in pairs {
    ["--counters a.lua"] = true, ["a.lua --counters"] = true, ["--counters -q a.lua"] = true,
    ["--counters my__sweep.lua"] = true, ["--counters=x a.lua"] = {"x"},
    ["--counters a__b.sum,c__d.pct a.lua"] = {"a__b.sum", "c__d.pct"},
  } do
    local words = {}
    for word in line:gmatch("%S+") do words[#words + 1] = word end
    local parsed = parse(words)
    t.is(parsed.settings.counters, wanted)
    has(words[parsed.script], ".lua")
  end
  command.ends(command.gpush {"--counters=", "-e", ""}, 2, "err", "--counters= needs names")
  command.ends(command.gpush {"--backend", "host", "--counters", "--timeout", "0", "-e",
    "gpu.bench {setup = function() return os.clock end}"}, 0, "out", HOST)
end)

t.case("%inspect", function()
  local result = command.gpush {"--backend", "host", "-i",
    input = "%inspect os.clock\n%inspect\n"}
  command.ends(result, 0, "out", "No launches or counters")
  command.ends(result, 0, "err", "%inspect needs something to inspect")
end)
