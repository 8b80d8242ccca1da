-- --compare: its exit statuses, and the files that it refuses.
local t = require "check"
local command = require "command"
local sweep = require "sweep"
local gpush, ends = command.gpush, command.ends

-- A JSON file with a state for each of `seconds`, whose times are made up and have no noise.
local function results(seconds)
  local file = command.file("")
  ends(sweep.run(([[
    local seconds = {%s}
    local results = bench("a", {{N = gpu.steps(1, #seconds)}})
    for i, row in ipairs(results.rows) do
      local time, value = row.time, seconds[i]
      time.median, time.mean, time.min, time.max = value, value, value, value
      time.ci, time.stdev, time.timed_out = 0, 0, false
      for sample = 1, 30 do time.samples[sample] = value end
    end
    results:save(%q, {format = "json"})
  ]]):format(table.concat(seconds, ", "), file.path)), 0, "out")
  return file
end

t.case("--compare exits with 1 for a slower or missing state", function()
  local ref <close> = results {1, 1}
  local faster <close> = results {1, 0.5}
  local slower <close> = results {1, 1.2}
  local shorter <close> = results {1}
  ends(gpush {"--compare", ref.path, ref.path}, 0, "out", "SAME")
  ends(gpush {"--compare", ref.path, faster.path}, 0, "out", "FAST")
  ends(gpush {"--compare", ref.path, slower.path}, 1, "out", "SLOW")
  ends(gpush {"--compare", ref.path, shorter.path}, 1, "out")
  ends(gpush {"--compare", ref.path, slower.path, "--threshold", "50"}, 0, "out", "SAME")
  t.is(gpush {"-q", "--compare", ref.path, slower.path}, {status = 1, out = "", err = ""})
end)

t.case("a file that cannot be read is bad usage, not a regression", function()
  local ref <close> = results {1}
  local junk <close> = command.file("{")
  ends(gpush {"--compare", ref.path, "no/such.json"}, 2, "err", "no/such.json")
  ends(gpush {"--compare", junk.path, ref.path}, 2, "err", junk.path)
end)

t.case("--compare takes two files, and no flag that it would ignore", function()
  ends(gpush {"--compare"}, 2, "err", "needs two files")
  ends(gpush {"--compare", "a"}, 2, "err", "needs two files")
  ends(gpush {"--compare", "a", "b", "c"}, 2, "err", "needs two files")
  ends(gpush {"--compare", "a", "b", "--plot"}, 2, "err", "--plot does not go with --compare")
end)

t.case("another tool's JSON is refused, though it has a list of benchmarks", function()
  local ref <close> = results {1}
  for _, text in ipairs {
    '{"benchmarks": [{"name": "a", "stats": {"median": 1}}], "machine_info": {}}',
    '{"context": {}, "benchmarks": [{"name": "a", "metrics": {}}]}',
    '{"meta": {"version": "1.0"}, "devices": [], "benchmarks": [{"runs": []}]}',
  } do
    local other <close> = command.file(text)
    ends(gpush {"--compare", other.path, other.path}, 2, "err", "it is not a file of gpush's")
    ends(gpush {"--compare", ref.path, other.path}, 2, "err", "it is not a file of gpush's")
  end
end)

t.case("a reference with no measured state is bad usage, and such a new run regresses", function()
  local ref <close> = results {1}
  local empty <close> = command.file('{"benchmarks": []}')
  local zero <close> = results {0}
  local skipped <close> = command.file("")
  local profiled <close> = command.file("")
  sweep.run("gpu.bench {name = 'a', axes = {{N = {1}}}, setup = function() return nil, 'no' end}",
    "--json", skipped.path)
  sweep.run("bench('a', {{N = {1}}})", "--profile", "--json", profiled.path)
  for _, file in ipairs {empty, zero, skipped, profiled} do
    local result = gpush {"--compare", file.path, ref.path}
    ends(result, 2, "err", file.path .. ": the reference has no measured state")
    assert(not result.out:find("No regression"))
    ends(gpush {"-q", "--compare", file.path, file.path}, 2, "err", "no measured state")
    ends(gpush {"--compare", ref.path, file.path}, 1, "out", "1 lost")
  end
end)

local KILL = "io.popen('kill -KILL $PPID'):close()"

-- Two benchmarks. `within` runs in the last state's setup, `between` and `after` outside them.
local function two_benchmarks(steps)
  return ([[
    bench("a", {{N = {1}}}) %s
    local function visit(p) if p.N == 2 then %s end end
    pcall(bench, "b", {{N = {1, 2}}}, {visit = visit}) %s
  ]]):format(steps.between or "", steps.within or "", steps.after or "")
end

t.case("a file says whether its run finished, and an unfinished reference is bad usage", function()
  for _, steps in ipairs {
    {finished = true}, {after = "os.exit(0)", finished = true},
    {within = "error 'a failed state'", finished = true},
    {between = KILL}, {within = KILL}, {after = KILL}, {between = "press()"}, {within = "press()"},
    {within = "press()", after = "os.exit(0)"}, {between = "error 'boom'"},
    {between = "os.exit(1)"}, {within = "os.exit(0)"},
    {between = "io.popen('kill $PPID'):close()"},
  } do
    local file <close> = command.file("")
    sweep.run(two_benchmarks(steps), "--json", file.path)
    local read = gpu.results(file.path)
    t.is(read.benchmarks[1].finished, steps.finished or false)
    read:save(file.path, {format = "json"})
    local result = gpush {"--compare", file.path, file.path}
    if steps.finished then ends(result, 0, "out") else ends(result, 2, "err", "did not finish") end
  end
end)

t.case("in another host, a file is unfinished while a sweep runs", function()
  for within, finished in pairs {[""] = true, [KILL] = false} do
    local file <close> = command.file("")
    local script = ([[
      gpu = package.loadlib(%q, "luaopen_gpush")()
      gpu.configure {backend = "host", json = %q}
    ]]):format(command.module, file.path) .. sweep.PRELUDE
    script = script .. two_benchmarks {within = within, after = "os.exit(0)"}
    command.run {command.stock_lua, "-", input = script}
    t.is(gpu.results(file.path).benchmarks[1].finished, finished)
  end
end)
