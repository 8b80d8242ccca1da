-- --shard, --merge, gpu.merge_results and --spread.
local command = require "command"
local long_sweep = require "long_sweep"
local sweep = require "sweep"
local t = require "check"

local ends = command.ends

local SCRIPT = [[
  local function visit(p)
    if at(p) then die() end
    if p.N == 6 then error("unsupported: too large", 0) end
    return function() return 1 end, {columns = {First = gpu.random("i32", 1)[0]}}
  end
  bench("a", {{V = {"x", "y"}}, {N = gpu.steps(1, 7)}}, {visit = visit, compare = "V"})
  bench("b", {{N = {8, 9}}}, {visit = visit})
]]
local ALL = "a 1x 2x 3x 4x 5x 6x 7x 1y 2y 3y 4y 5y 6y 7y, b 8 9"

local function run_shard(long, index, count, words)
  words = words or {}
  return long:gpush {at = words.at, "s.lua", "--shard", index .. "/" .. count, "--json",
    words.name or index .. ".json", table.unpack(words)}
end

-- All of each row but its times.
local function outline(run)
  local rows = {}
  for _, results in ipairs(run.benchmarks) do
    for number, group in ipairs(results.groups) do
      for _, row in ipairs(group) do
        rows[#rows + 1] = {results.name, number, row.params, row.columns or {}, row.skipped or "",
          row.baseline or false, row.verdict ~= nil}
      end
    end
  end
  return rows
end

t.case("four shards merged equal one run, state for state", function()
  local long <close> = long_sweep(SCRIPT)
  long:gpush {"s.lua", "--json", "whole.json"}
  for index = 0, 3 do
    t.is(run_shard(long, index, 4).status, 0)
    local count = #long:results(index .. ".json").rows
    assert(count >= 2 and count <= 5, count)
  end
  ends(long:gpush {"--merge", "3.json", "1.json", "0.json", "2.json", "--json", "out.json", "--csv",
    "out.csv"}, 0, "out", "## a", "## b")
  local whole = outline(long:results("whole.json"))
  t.is({long:states(), outline(long:results())}, {ALL, whole})
  t.is(select(2, sweep.read(long:path("out.csv")):gsub("\n", "")), 17)
  local merged = gpu.merge_results {long:path "0.json", long:results "1.json", long:path "2.json",
    long:path "3.json"}
  t.is({outline(merged), merged.benchmarks[1].finished}, {whole, true})
  t.is(long:run {"--resume"}.out, "")
end)

t.case("a shard that gets no state can be merged", function()
  local long <close> = long_sweep "bench('a', {{N = {1}}})"
  for index = 0, 1 do run_shard(long, index, 2) end
  t.is(#gpu.merge_results(long:path "0.json", long:results "1.json").rows, 1)
end)

t.case("shards from GPUs of different numbers are merged onto one", function()
  local long <close> = long_sweep "bench('a', {{N = {1}}}) bench('b', {{N = {1}}})"
  for index = 0, 1 do run_shard(long, index, 2) end
  local text = sweep.read(long:path "1.json")
  long:write("1.json", (text:gsub('"id": 0', '"id": 5'):gsub('"device": 0', '"device": 5')))
  t.is(long:results("1.json").device.index, 5)
  local merged = gpu.merge_results(long:path "0.json", long:path "1.json").benchmarks
  t.is({merged[1].device.index, merged[2].device.index}, {0, 0})
end)

t.case("a shard warns of a file that its script saves, and a merge of other arguments", function()
  local long <close> = long_sweep "bench('a', {{N = {1, 2}}}):save(...)"
  for index = 0, 1 do
    ends(run_shard(long, index, 2, {index .. ".csv"}), 0, "err",
      ".csv gets only the states of shard")
  end
  ends(long:gpush {"--merge", "0.json", "1.json"}, 0, "err", "with the arguments '1.csv'")
end)

t.case("a shard warns of a file that its script configures", function()
  local long <close> = long_sweep "gpu.configure {json = 'own.json'} bench('a', {{N = {1}}})"
  ends(long:gpush {"s.lua", "--spread", "0"}, 0, "err", "json file does not get the merged shards")
end)

t.case("missing, repeated and mismatched shards are named, and nothing is written", function()
  local long <close> = long_sweep(SCRIPT)
  for index = 0, 1 do run_shard(long, index, 2) end
  run_shard(long, 1, 3, {name = "third.json"})
  run_shard(long, 1, 2, {name = "axes.json", "-a", "V=[x,z]"})
  run_shard(long, 1, 2, {name = "b.json", "-b", "b"})
  long:gpush {"s.lua", "--json", "whole.json"}
  long:write("s.lua", "-- changed", "a")
  run_shard(long, 1, 2, {name = "changed.json"})
  for other, message in pairs {
    ["0.json"] = "shard 0/2 is repeated: in 0.json and in 0.json; missing: shard 1/2",
    ["third.json"] = "third.json is shard 1/3, and 0.json is shard 0/2",
    ["axes.json"] = "0.json and axes.json have different values on the axes of 'a'",
    ["b.json"] = "the shards have 6 of the 14 states of 'a'",
    ["whole.json"] = "whole.json is no shard",
    ["changed.json"] = "changed.json does not go with 0.json: it is from another script",
    ["none.json"] = "cannot read none.json: No such file",
  } do
    ends(long:gpush {"--merge", "0.json", other, "--json", "out.json"}, 2, "err", message)
  end
  t.is(sweep.read(long:path("out.json")), nil)
  t.fails("merge_results: missing: shard 0/3, 2/3", function()
    gpu.merge_results(long:path "third.json")
  end)
  t.fails("it needs the files of the shards", function() gpu.merge_results {} end)
end)

t.case("a killed shard merges with its journal, as unfinished", function()
  local long <close> = long_sweep [[
    bench("a", {{N = {1, 2, 3, 4, 5}}}, {visit = function(p) if at(p) then die() end end})]]
  for index = 0, 1 do run_shard(long, index, 2, {at = "5"}) end
  ends(long:gpush {"--merge", "0.json", "1.json", "--json", "out.json"}, 1, "err",
    "0.json has not finished")
  t.is({long:states(), long:results().finished}, {"a 1 2 3 4", false})
end)

t.case("a bad shard, or flags that do not go together, are bad usage", function()
  for _, shard in ipairs {"4/4", "1", "-1/4", "0/0", "1/4x"} do
    ends(sweep.run("", "--shard=" .. shard), 2, "err", "with I from 0 to N - 1")
  end
  ends(sweep.run("", "--spread", "all", "-d", "0"), 2, "err", "--device does not go with --spread")
  ends(sweep.run("", "--sbatch", "-t1"), 2, "err", "--sbatch needs --slurm")
  ends(command.gpush {"--backend=host", "-e", "", "--spread", "0,1"}, 2, "err", "from 0 to 0")
end)

t.case("--spread runs the shards, and gives one table and one file", function()
  local long <close> = long_sweep(SCRIPT)
  ends(long:run {"--spread", "0,0,0", "--md", "out.md"}, 0, "out", "## a", "## b")
  t.is({long:states(), long:files()}, {ALL, "out.json out.md s.lua "})
  ends(long:run {"--spread", "0,0,0", "--resume"}, 0, "err", "nothing is left to measure")
  local result = long:gpush {"s.lua", "--spread", "all", "--json", "stdout"}
  long:write("piped.json", result.out)
  t.is({result.status, long:states("piped.json")}, {0, ALL})
end)

t.case("--spread keeps what a lost shard had, and --resume or --restart completes it", function()
  local long <close> = long_sweep(SCRIPT)
  ends(long:run {"--spread", "0,0", at = "9"}, 1, "err",
    "shard 0/2 has not finished: its process was ended (Killed)", "the same command with --resume")
  t.is(long:states(), ALL:sub(1, -3))
  ends(long:run {"--spread", "0,0,0", "--resume"}, 2, "err", "was run as 2 shards, not 3")
  t.is(long:run {"--spread", "0,0", "--resume", "-q"}.out, "b N=9\n")
  t.is({long:states(), long:files()}, {ALL, "out.json s.lua "})
  t.is({long:run {"--spread", "0,0", "--restart", at = "9"}.status, long:states()}, {1, ALL .. "!"})
end)

t.case("without --resume, the shards of an earlier run are set aside", function()
  local long <close> = long_sweep(SCRIPT)
  -- The shards get ahead of their last merge, as when their parent is killed.
  long:run {"--spread", "0,0", at = "2x"}
  local merged = sweep.read(long:path "out.json")
  long:run {"--spread", "0,0", "--resume", at = "8"}
  long:write("out.json", merged)
  ends(long:run {"--spread", "0", at = "2x"}, 1, "err", "kept as out.json.unfinished")
  t.is({long:states(), long:states("out.json.unfinished")}, {"a 1x 1y", (ALL:gsub("8 ", ""))})
end)

t.case("--spread refuses to resume another script, or what is no result file", function()
  for _, at in ipairs {"9", ""} do
    local long <close> = long_sweep(SCRIPT)
    long:run {"--spread", "0,0", at = at}
    long:write("s.lua", "-- changed", "a")
    ends(long:run {"--spread", "0,0", "--resume"}, 2, "err", "the script has changed")
  end
  local long <close> = long_sweep ""
  local function run(code)
    return long:gpush {"-e", code, "--json", "out.json", "--spread", "0", "--resume"}
  end
  local CODE = "gpu.bench {timeout = 0, setup = function() return os.clock end}"
  t.is({run(CODE).status, run(CODE).status, run(CODE .. " x = 1").status}, {0, 0, 2})
  long:write("out.json", "{")
  ends(run(CODE), 2, "err", "cannot resume: cannot read out.json")
end)

t.case("resumed shards that stop again keep the finished run that they replace", function()
  local long <close> = long_sweep(SCRIPT)
  long:run {}
  local whole = sweep.read(long:path "out.json")
  long:run {"--spread", "0,0", at = "9"}
  -- This leaves the folder as kill -9 of the parent does.
  os.rename(long:path "out.json.previous", long:path "out.json")
  for _ = 1, 2 do long:run {"--spread", "0,0", "--resume", at = "9"} end
  t.is(sweep.read(long:path "out.json.previous"), whole)
  t.is(long:files(), "out.json out.json.previous out.json.shards s.lua ")
  ends(long:run {"--resume"}, 0, "err", "only --spread or --slurm resumes the shards")
end)

t.case("--spread passes on bad usage, and does --clear-cache once", function()
  local long <close> = long_sweep(SCRIPT)
  local result = long:run {"--spread", "0,0", "-a", "M=1", "--clear-cache",
    before = {"GPUSH_CACHE_DIR=" .. long:path "cache"}}
  ends(result, 2, "err", "no benchmark has the axis 'M'")
  t.is(select(2, result.err:gsub("cleared the cache", "")), 1)
end)
