-- The limits of sweeps and files, and their cost below those limits.
local command = require "command"
local files = require "array_files"
local sweep = require "sweep"
local t = require "check"

local ends = command.ends

local function case(name, body)
  t.case(name, function()
    if t.is_sanitized() then t.skip("a sanitizer needs more memory than these allow") end
    body()
  end)
end

-- With 200 MB of address space.
local function capped(script, ...)
  return command.run {"sh", "-c", 'ulimit -v 200000; exec "$@"', "sh", command.program,
    "--backend", "host", "-", input = sweep.PRELUDE .. script, ...}
end

case("a sweep of too many states is refused before any is made", function()
  local axes = "local n = gpu.steps(1, 1e5) bench('a', {{A = n}, {B = n}, {C = n}, {D = n}})"
  ends(capped(axes), 1, "err", "'a' has 1e+20 states, and a sweep may have 100000")
  ends(capped(axes, "--list"), 0, "out", "1e+20 states")
  ends(capped(axes, "-a", "A=1", "-a", "B=2", "-a", "C=3", "-a", "D=4"), 0, "out",
    "A=1 B=2 C=3 D=4")
  local small = "bench('a', {{A = {1}}, {B = {1}}})"
  ends(capped(small, "-a", "A=[1:11]", "-a", "B=[1:9091]"), 1, "err", "has 100001 states")
  ends(capped(small, "-a", "A=[1:1e18]"), 2, "err", "more than 100000 values")
  ends(capped(small, "-a", "A=" .. ("1:1e5,"):rep(9999) .. "1"), 2, "err", "more than 100000")
  ends(capped "gpu.steps(0, 1, 1e-300)", 1, "err", "more than 100000 values")
end)

case("an axis of too many values is refused, unless -a narrows it", function()
  local script = "local n = {} for i = 1, %d do n[i] = i end " ..
    "gpu.%s {axes = {{N = n}}, setup = next}"
  ends(capped(script:format(100001, "bench")), 1, "err", "100001 values, and may have 100000")
  ends(capped(script:format(2000000, "tune")), 1, "err", "tune: axis 'N' has 2000000 values")
  ends(capped(script:format(100001, "bench"), "-a", "N=7"), 1, "out", "7 | FAILED")
end)

case("a search has at most 100,000 tries, and a run 999,999 shards", function()
  local tune = "gpu.tune {tries = %d, timeout = 0, setup = function() return os.time end}"
  ends(capped(tune:format(100000)), 0, "out")
  ends(capped(tune:format(100001)), 1, "err", "tries must be a whole number from 1 to 100000")
  ends(capped("bench 'a'", "--shard", "0/999999"), 0, "out", "a")
  ends(capped("bench 'a'", "--shard", "0/1000000"), 2, "err", "shard must be I/N")
  ends(capped("bench 'a'", "--slurm", "1000000"), 2, "err", "--slurm needs at most 999999")
end)

case("where is asked about at most 10 million states", function()
  local script = "gpu.bench {axes = {{A = gpu.steps(1, %d)}, {B = gpu.steps(1, %d)}}, " ..
    "where = next, setup = next}"
  ends(capped(script:format(10000, 1001)), 1, "err", "before where, and may have 10000000")
  ends(capped(script:format(11, 9091)), 1, "err", "has more than 100000 states")
end)

case("a spec of any length is read in one pass", function()
  for _, filler in ipairs {" ", "[", "^", "1"} do
    local long = filler:rep(60000)
    t.is(capped("", "-a", "A" .. long .. "B=1" .. long .. "x]").status, 2)
  end
end)

local function sparse_file(start, size)
  local made = command.file(start)
  local file <close> = assert(io.open(made.path, "r+b"))
  assert(file:seek("set", size - 1) and file:write("\0"))
  return made
end

local function refuses(call, file, why)
  local _ <close> = file
  ends(capped(("gpu.%s(%q)"):format(call, file.path)), 1, "err", why)
end

case("a result file that is too large is refused", function()
  refuses("results", sparse_file("{", (4 << 30) + 1), "a result file may have 4 GiB")
  refuses("results", command.file('{"benchmarks": [{"states": ["' .. ("a"):rep(33 << 20)),
    "a state or any other part of a result file may have 32 MiB")
  refuses("results", command.file('{"benchmarks": [' .. ("1,"):rep(1e6)), "may have 1000000 states")
  refuses("results", command.file('{"meta": ' .. ("["):rep(1e6)), "maximum parsing depth")
end)

case("a journal that is too large is refused", function()
  local file <close> = command.file(files.read(files.sample("format1_killed.json")))
  files.write(file.path .. ".journal", ("{}\n"):rep(1000001))
  local result = capped(("gpu.results(%q)"):format(file.path))
  os.remove(file.path .. ".journal")
  ends(result, 1, "err", "its journal is too large")
end)

case("what could not be read is not written", function()
  local file <close> = command.file("old")
  ends(sweep.run(([[
    local results = gpu.bench {quiet = true, setup = function() return nil, ("a"):rep(33 << 20) end}
    results:save(%q, {format = "json"})
  ]]):format(file.path)), 1, "err", "may have 32 MiB")
  t.is(sweep.read(file.path), "old")
end)

case("a state with too many samples for a file keeps its statistics", function()
  local file <close> = command.file("")
  ends(sweep.run(([[
    local results = bench("a", {{N = {1, 2}}})
    local time = results.rows[1].time
    time.median = 0.125
    for i = 1, (1 << 20) + 1 do time.samples[i] = 0.125 end
    results:save(%q, {format = "json"})
  ]]):format(file.path)), 0, "err", "some states keep only statistics")
  local rows = gpu.results(file.path).rows
  t.is({rows[1].time.median, rows[1].time.sample_count, #rows[2].time.samples},
    {0.125, (1 << 20) + 1, 3})
end)

case("a file of too many samples is left out", function()
  local folder <close> = command.folder()
  local path, count = folder.path .. "/out.json", (1 << 24) + 1
  require "made_up".single(1e-3):save(path, {jsonbin = true})
  files.write(path, (files.read(path):gsub('"[%d.]+ [%d. ]+"', '""')
    :gsub('("size", "type": "int64", "value": )"5"', '%1"' .. count .. '"')))
  command.prints(command.run {"truncate", "-s", tostring(4 * count), path .. "-bin/0.bin"}, "")
  local result = capped(("print(gpu.results(%q).rows[1].time.median)"):format(path))
  ends(result, 0, "err", "has more than 2^24 samples")
  t.is(result.out, "0.001\n")
end)

case("an .npy file is refused by its header, however large", function()
  local function npy(header) return command.file("\x93NUMPY\2\0" .. ("<s4"):pack(header)) end
  refuses("load", sparse_file("\x93NUMPY\2\0\0\0\0\128", 3 << 30), "header is too long")
  refuses("load", npy("{'descr': '<f8', 'shape': (" .. ("2,"):rep(500000) .. ")}"), "more items")
  refuses("load", npy "{'descr': '<f8', 'shape': (1000000, 1000000)}", "it is truncated")
  refuses("load", npy "{'descr': [('a', '|u1', (1000000,))], 'shape': ()}", "at most 32 fields")
  refuses("load", npy "{'descr': [('a', [], (4611686018427387904,))], 'shape': ()}", "no fields")
end)

case("an .npz or .safetensors file is refused by its header, however large", function()
  refuses("load", sparse_file(("<i8"):pack(2 << 30) .. '{"' .. ("a"):rep(64), 3 << 30), "32 MiB")
  refuses("load", command.file(files.safetensors('{"a":[' .. ("{},"):rep(1e7))), "1048576 values")
  local function archive(length, method)
    local npy = files.npy(files.npy_header("'|u1'", ("(%d,)"):format(length)))
    return command.file(files.zip {{"x.npy", npy, method = method, size = #npy + length}})
  end
  refuses("load", archive(1 << 40, 0), "the ZIP directory claims")
  refuses("load", archive(1 << 40, files.DEFLATE), "the ZIP directory claims")
end)

local function instructions(states)
  local result = command.gpush {"--backend", "host", "tests/shell/scale.lua", states, "counted"}
  local costs = {}
  ends(result, 0, "out", "narrowed")
  for name, cost in result.out:gmatch("(%S+) +([%d.]+) +peak") do costs[name] = tonumber(cost) end
  return costs
end

case("the instructions run grow in proportion to the states", function()
  local few, many = instructions "50", instructions "400"
  for name, cost in pairs(few) do
    assert(many[name] < 10 * cost, ("%s: %g, and then %g"):format(name, cost, many[name]))
  end
end)

case("finding the saved states of a search takes no longer on a longer axis", function()
  local function instructions_at(count)
    local space = require "import" "sweep/space".new {
      {name = "N", entry = 1, values = gpu.steps(1, count)},
      {name = "A b", entry = 2, values = {"x", "x y", "x y"}},
    }
    local results, counted = {rows = {}, places = {}}, 0
    local place = results.places[space:add_row(results, {count, 3}).params]
    t.is(space:point_of(place), {count, 3})
    debug.sethook(function() counted = counted + 1 end, "", 1)
    space:point_of(place)
    debug.sethook()
    return counted
  end
  t.is(instructions_at(1000), instructions_at(10))
end)

case("a large heap is not collected after every state", function()
  ends(sweep.run [[
    local heap, collections, Counter = {}, 0, {}
    for i = 1, 300000 do heap[i] = {} end
    function Counter.__gc()
      collections = collections + 1
      setmetatable({}, Counter)
    end
    setmetatable({}, Counter)
    bench("a", {{N = gpu.steps(1, 200)}})
    assert(collections > 0 and collections < 100, collections)
  ]], 0, "out")
end)

case("JSON is written and read in little more memory than the results take", function()
  local file <close> = command.file("")
  local script = ([[
    bench("a", {{N = gpu.steps(1, 1000)}}):save(%q, {format = "json"})
    print(#gpu.results(%q).rows .. " rows")
  ]]):format(file.path, file.path)
  ends(command.run {"sh", "-c", 'ulimit -d 25000; exec "$0" --backend host -', command.program,
    input = sweep.PRELUDE .. script}, 0, "out", "1000 rows")
end)
