-- The flags and the settings of gpu.configure that change measurements and their output.
local t = require "check"
local command = require "command"
local run = require("sweep").run
local prints, ends = command.prints, command.ends

local ENDLESS = "{min_samples = 5, precision = 0, timeout = 1e9}"
local SAMPLES = ([[
  local function work() end
  print(#gpu.timeit(work, %s).samples)
  local options = %s
  options.quiet, options.setup = true, function() return work, %s end
  print(#gpu.bench(options).rows[1].time.samples)
]]):format(ENDLESS, ENDLESS, ENDLESS)

t.case("flags win over the options of timeit, bench and setup", function()
  prints(run(SAMPLES, "--min-samples", "37", "--precision", "1e9"), "37\n37\n")
  prints(run(SAMPLES, "--timeout", "0"), "3\n3\n")
end)

t.case("gpu.configure does the same, unless a flag has said otherwise", function()
  local script = "gpu.configure {min_samples = 11} gpu.configure {precision = 1e9}" .. SAMPLES
  prints(run(script), "11\n11\n")
  prints(run(script, "--min-samples=12"), "12\n12\n")
end)

t.case("gpu.configure takes settings from a metatable too", function()
  local script = "gpu.configure(setmetatable({precision = 1e9}, {__index = {min_samples = 11}}))"
  prints(run(script .. SAMPLES), "11\n11\n")
end)

t.case("a bad spec or path names gpu.configure and its line, unless a flag gave it", function()
  ends(run('gpu.configure {axis = "T=["}'), 2, "err", "stdin:", ": configure: axis 'T=['")
  ends(run('gpu.configure {json = "~/a.json"}'), 1, "err", ": configure: cannot write ~/a.json")
  ends(run("", "-a", "T=["), 2, "err", "gpush: axis 'T=['")
  ends(run("", "--json", "~/a.json"), 2, "err", "gpush: cannot write ~/a.json")
end)

t.case("a refused gpu.configure changes nothing", function()
  local script = "print((pcall(gpu.configure, {timeout = 0, min_samples = 0})))" .. SAMPLES
  prints(run(script, "--precision", "1e9"), "false\n5\n5\n")
end)

t.case("--threshold decides verdicts", function()
  local script = [[
    local function visit(p) return function() for _ = 1, p.N do end end end
    print(bench("a", {{N = {1000, 3000}}}, {compare = "N", visit = visit}).rows[2].verdict)
  ]]
  ends(run(script, "--threshold", "1e9", "--timeout", "60", "--precision", "1e9"), 0, "out", "SAME")
end)

t.case("bad values are bad usage", function()
  for _, value in ipairs {"", "soon", "-1", "nan", "1s"} do
    ends(run("", "--timeout", value), 2, "err", "--timeout needs a number of 0 or more")
  end
  ends(run("", "--min-samples", "0"), 2, "err", "min_samples must be a whole number of 1 or more")
  ends(run("", "--flush", "wirte"), 2, "err", "did you mean 'write'")
  ends(run("", "--cccl", "no/such"), 2, "err", "no/such", "CCCL")
  ends(run("", "--json", "--plot"), 2, "err", "--json needs a value")
  ends(run("", "--quiet=1"), 2, "err", "--quiet takes no value")
end)

t.case("-q prints no table, but still tells of a failed state", function()
  local script = "bench('a', {{N = {1}}}, {table = true, visit = function() error('boom', 0) end})"
  ends(run(script), 1, "out", "## a", "boom")
  t.is(run(script, "-q"), {status = 1, out = "a N=1\n", err = "gpush: a N=1 failed: boom\n"})
end)

t.case("flags reach gpu.versus", function()
  local script = ([[
    local runs = 0
    gpu.versus(function() runs = runs + 1 end, function() end, %s)
    print(runs < 10)
  ]]):format(ENDLESS)
  prints(run(script, "--timeout", "0"), "true\n")
end)

t.case("--profile runs each state once, and every report copes", function()
  local script = [[
    local runs = 0
    local function visit() return function() runs = runs + 1 end end
    local results = bench("a", {{N = {1, 2}}}, {visit = visit, table = true, compare = "N"})
    print(results.rows[2].time.mode, runs, #results:best())
  ]]
  local folder <close> = command.folder()
  local stem = folder.path .. "/out."
  ends(run(script, "--profile", "--plot", "--json", stem .. 1, "--csv", stem .. 2, "--html",
    stem .. 3), 0, "out", "profile\t2\t0\n")
end)

t.case("--plot prints each benchmark's plot, whatever its axes", function()
  for _, axes in ipairs {"{{N = {1, 2, 4}}}", "{{T = {'i8', 'u8'}}}", "{}"} do
    local script = ("io.stderr:write(bench('a', %s):plot {})"):format(axes)
    local result = run(script, "--plot")
    assert(#result.err > 0)
    ends(result, 0, "out", result.err)
  end
  local result = run("bench('a', {{N = {1, 2}}})", "--plot", "--json", "stdout")
  assert(result.out:find("^%b{}\n?$"), result.out)
end)
