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
  ends(gpush {"--compare", "a", "b", "-a", "N=1"}, 2, "err", "--axis does not go with --compare")
end)
