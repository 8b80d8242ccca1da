-- The journal, the lock on the result file, and --resume.
local command = require "command"
local long_sweep = require "long_sweep"
local sweep = require "sweep"
local t = require "check"

local ends = command.ends

local TWO = [[
  local function visit(p)
    if at(p) then die() end
    if p.N == 2 then error "no good" end
  end
  bench("a", {{N = {1, 2, 3, 4}}}, {visit = visit})
  bench("b", {{N = {5, 6, 7}}}, {visit = visit})
]]

local function samples(row) return row.time.samples end

t.case("kill -9 loses only the state in hand, and --resume measures only the rest", function()
  local long <close> = long_sweep(TWO)
  t.is(long:run {at = "7"}.status, 137)
  t.is(long:states(), "a 1 2! 3 4, b 5 6")
  local before = long:results()
  local result = long:run {"--resume"}
  t.is({result.status, result.out}, {1, "b N=7\n"})
  t.is({long:states(), long:files()}, {"a 1 2! 3 4, b 5 6 7", "out.json s.lua "})
  t.is(samples(long:results().rows[6]), samples(before.rows[6]))
  t.is(long:results().benchmarks[1].finished, true)
  t.is(long:run {"--resume"}.out, "")
end)

t.case("a sweep that is killed at 20 random moments ends with every state once", function()
  local long <close> = long_sweep [[
    local function visit() return function() for _ = 1, 3e4 do end end end
    for _, name in ipairs {"a", "b"} do
      bench(name, {{N = gpu.steps(1, 150)}, {V = {"x", "y", "z"}}},
        {visit = visit, compare = "V", interleave = name == "a"})
    end]]
  local path, kills, kept, wanted = long:path("out.json"), 0, {}, {}
  -- Each run is killed within 10 ms of its nth setup, however slow the machine is.
  local KILL = 'set -m; "$@" > >(sed -nu %dq; sleep %.4f; kill -9 $(cat pid); cat >/dev/null) & ' ..
    'echo $! >pid; wait $!'
  while kills < 20 do
    local killer = KILL:format(math.random(12), math.random() / 100)
    t.is(long:run {"--resume", before = {"bash", "-c", killer, "bash"}}.status, 137)
    kills = kills + 1
    local seen = {}
    for _, results in ipairs(sweep.read(path) and long:results().benchmarks or {}) do
      for _, row in ipairs(results.rows) do
        local key = results.name .. row.params.N .. row.params.V
        assert(not seen[key], key)
        seen[key], kept[key] = true, kept[key] or samples(row)
        t.is(samples(row), kept[key])
      end
    end
    for key in pairs(kept) do assert(seen[key], key .. " was lost") end
  end
  t.is(long:run {"--resume"}.status, 0)
  for n = 1, 150 do wanted[n] = ("%dx %dy %dz"):format(n, n, n) end
  t.is(long:states(), ("a %s, b %s"):format(table.concat(wanted, " "), table.concat(wanted, " ")))
  for i, row in ipairs(long:results().rows) do
    t.is({row.baseline, row.verdict ~= nil}, {i % 3 == 1 or nil, i % 3 ~= 1})
  end
end)

t.case("a torn last record is dropped, wherever it is cut", function()
  local long <close> = long_sweep(TWO)
  long:run {at = "3"}
  local journal = sweep.read(long:path("out.json.journal"))
  local first = sweep.read(long:path("out.json"))
  -- The file is cut back to its first state, since a checkpoint may have had the second too.
  long:write("out.json", (first:gsub(',\n *{"axis_values[^\n]*', "")))
  local last_line = journal:find("[^\n]*\n$")
  for length = last_line - 1, #journal - 2, 7 do
    long:write("out.json.journal", journal:sub(1, length) .. ("\0"):rep(length % 2 * 100))
    t.is(long:states(), "a 1")
  end
  t.is(long:run {"--resume", at = "5"}.out, "a N=2\na N=3\na N=4\nb N=5\n")
  t.is(long:states(), "a 1 2! 3 4")
end)

t.case("a journal beside another run's file is ignored", function()
  local long <close> = long_sweep(TWO)
  long:run {at = "7"}
  local journal = sweep.read(long:path("out.json.journal"))
  long:run {at = "2"}
  long:write("out.json.journal", journal)
  t.is(long:states(), "a 1")
end)

t.case("a half-measured group is checked against its baseline, which keeps its row", function()
  local long <close> = long_sweep [[
    bench("a", {{N = {1}}, {V = {"x", "y", "z", "w"}}}, {compare = "V", interleave = false,
      visit = function(p)
        if at(p) then die() end
        return function() return p.V == "w" and 2 or 1 end
      end})]]
  long:run {at = "1z"}
  local baseline = long:results().rows[1]
  t.is(long:run {"--resume"}.out, "a N=1 V=x\na N=1 V=z\na N=1 V=w\n")
  t.is({long:states(), samples(long:results().rows[1])}, {"a 1x 1y 1z 1w!", samples(baseline)})
end)

t.case("variants that are killed while being sampled are saved, and measured again", function()
  for _, signal in ipairs {"KILL", "TERM"} do
    local long <close> = long_sweep(([[
      gpu.bench {name = "a", axes = {{N = gpu.steps(1, 200)}}, compare = "N", quiet = true,
        precision = 0, timeout = os.getenv "AT" == "" and 0 or 1e9, min_samples = 1e9,
        setup = function(p) return function()
          local file <close> = at(p) and io.open("out.json.journal")
          if file and select(2, file:read("a"):gsub("\n", "")) > 200 then die %q end
        end end}]]):format(signal))
    long:run {at = "7"}
    t.is(select(2, long:states():gsub("%d%?", "")), 200)
    t.is(long:run {"--resume"}.status, 0)
    t.is({#long:results().rows, long:states():find("?", 1, true)}, {200})
  end
end)

t.case("a run that does not finish keeps the results that it replaces", function()
  local long <close> = long_sweep(TWO)
  long:run {}
  long:run {at = "6"}
  long:run {at = "2"}
  t.is({long:states(), long:states("out.json.unfinished"), long:states("out.json.previous")},
    {"a 1", "a 1 2! 3 4, b 5", "a 1 2! 3 4, b 5 6 7"})
  long:run {"--resume"}
  t.is(long:files(), "out.json s.lua ")
  long:write("s.lua", "error 'late'", "a")
  ends(long:run {}, 1, "err", "the earlier results in out.json are kept as out.json.previous")
end)

t.case("what is kept beside a file has that file's permissions", function()
  local long <close> = long_sweep(TWO)
  local function mode(tail) return command.run {"stat", "-c%a", long:path("out.json" .. tail)} end
  long:run {}
  command.prints(command.run {"chmod", "660", long:path "out.json"}, "")
  long:run {at = "6"}
  long:run {at = "2"}
  for _, ending in ipairs {"", ".journal", ".previous", ".unfinished"} do
    command.prints(mode(ending), "660\n")
  end
  long:run {"--spread=0,0", at = "6"}
  command.prints(mode(".shards"), "770\n")
end)

t.case("a second process with the same file is refused, and harms nothing", function()
  local long <close> = long_sweep [[
    bench("a", {{N = {1, 2, 3}}}, {visit = function(p)
      if at(p) then print(os.execute(("AT= '%s' s.lua --json ./out.json"):format(arg[-1]))) end
    end})]]
  local result = long:run {at = "3"}
  ends(result, 0, "err", "another process is writing ./out.json")
  t.is({result.out, long:states()}, {"a N=1\na N=2\na N=3\nnil\texit\t2\n", "a 1 2 3"})
end)

t.case("--resume refuses another script, device or shard, and leaves the file", function()
  local long <close> = long_sweep(TWO)
  long:run {at = "4"}
  ends(long:run {"--resume", "--shard=0/2"}, 2, "err", "is a whole run, and this is shard 0/2")
  local json = sweep.read(long:path("out.json"))
  for text, message in pairs {
    [json:gsub('"device": "[^"]*"', '"device": "GPU 9"', 1)] = "another kind of device: GPU 9",
    [json:gsub('"run":', '"fun":')] = "does not say which script",
    [json:sub(1, 300)] = "it is truncated",
  } do
    long:write("other.json", text)
    ends(long:gpush {"s.lua", "--json", "other.json", "--resume"}, 2, "err", message)
    t.is(sweep.read(long:path("other.json")), text)
  end
  long:write("s.lua", "-- changed", "a")
  ends(long:run {"--resume"}, 2, "err", "the script has changed")
  t.is(long:states(), "a 1 2! 3")
  ends(long:gpush {"s.lua", "--resume", "--csv", "out.csv"}, 2, "err", "--resume needs --json")
end)

t.case("a script from standard input is known by its code", function()
  local file <close> = command.file("")
  local script = "bench('a', {{N = {1}}})"
  command.prints(sweep.run(script, "--json", file.path, "--resume"), "a N=1\n")
  command.prints(sweep.run(script, "--json", file.path, "--resume"), "")
  ends(sweep.run(script .. " x = 1", "--json", file.path, "--resume"), 2, "err", "has changed")
end)

t.case("-a and -b may differ from the earlier run's, whose states all stay", function()
  local long <close> = long_sweep(TWO)
  long:run {at = "7"}
  t.is(long:run {"--resume", "-b", "a", "-a", "N=[1,9]", "--html", "out.html"}.out, "a N=9\n")
  t.is(long:states(), "a 1 2! 9 3 4, b 5 6")
end)

t.case("repeated values, repeated names and values that are no scalars are told apart", function()
  local long <close> = long_sweep [[
    local count = 0
    local function visit() count = count + 1 if at {N = count} then die() end end
    for _ = 1, 2 do bench("a", {{N = {1, 1, "1", print, {}, "\255"}}}, {visit = visit}) end]]
  long:run {at = "9"}
  t.is(select(2, long:run {"--resume"}.out:gsub("\n", "")), 4)
  t.is(long:states(), ("a 1 1 1 function 4 table 5 ?"):rep(2, ", "))
end)

t.case("a resumed search keeps its rows, and still checks against its first candidate", function()
  local long <close> = long_sweep [[
    local set_up = 0
    gpu.tune {name = "a", axes = {{N = gpu.steps(1, 1000)}}, tries = 80, quiet = true, timeout = 0,
      setup = function(p)
        set_up = set_up + 1
        if os.getenv("AT") == "1" and set_up == 130 then die() end
        return function() return os.getenv("AT") == "2" and p.N > 1 and p.N % 2 or 0 end
      end}]]
  t.is(long:run {at = "1"}.status, 137)
  local before = long:results().rows
  assert(#before > 48 and #before < 80, #before)
  local resumed = long:run {"--resume", at = "2"}
  local results = long:results()
  t.is({resumed.status, #results.rows, results:best().standing}, {0, 80, "best"})
  for i, row in ipairs(results.rows) do
    if before[i] then t.is(row.params.N, before[i].params.N) end
    if not before[i] then t.is(row.error ~= nil, row.params.N % 2 == 1) end
  end
end)

t.case("a sweep inside a state is known by that state, however the run is cut", function()
  local long <close> = long_sweep [[
    bench("a", {{N = {1, 2, 3}}}, {visit = function(p)
      if at(p) then die() end
      local function visit() return nil, {columns = {For = p.N}} end
      local rows = bench("inner", {{N = {8, 9}}}, {visit = visit}).rows
      assert(#rows == 2 and rows[1].columns.For == p.N)
    end})
    bench("b", {{N = {4}}})]]
  local ALL = "a 1 2 3, inner 8 9, inner 8 9, inner 8 9, b 4"
  long:run {at = "3"}
  for _, flag in ipairs {"--resume", "--precompile", "--spread=0,0"} do
    t.is(long:run {flag}.status, 0)
    t.is({#long:results().benchmarks, #long:results().rows}, {5, 10})
    assert(flag == "--spread=0,0" or long:states() == ALL, long:states())
  end
end)

t.case("a search that had ended keeps its winner, and is not run again", function()
  local long <close> = long_sweep [[
    local results = gpu.tune {name = "a", axes = {{N = gpu.steps(1, 30)}, {V = {"x", "x y"}}},
      tries = 20, quiet = true, timeout = 0, setup = function()
        io.stderr:write "setup"
        return function() return 1 end
      end}
    print(results:best().params, #results.ties, #results.rows)
    if at {N = 0} then die() end]]
  local first = long:run {at = "0"}
  t.is(long:run {"--resume"}, {status = 0, out = first.out, err = ""})
end)

t.case("a resumed run keeps its tags, and warns of other tags and arguments", function()
  local long <close> = long_sweep(TWO)
  long:run {"--tag", "a=1", "--tag", "b=1", "i32", at = "7"}
  ends(long:run {"--resume", "--tag", "b=2", "f64"}, 1, "err",
    "with the tag b=1, and is joined by states with b=2", "with the arguments 'i32'")
  long:write("out.json", (sweep.read(long:path "out.json"):gsub('"date": "%d+', '"date": "1999')))
  long:run {"--resume", "f64"}
  local origin = long:results().benchmarks[1].origin
  t.is({origin.tags, origin.date:sub(1, 4)}, {{a = "1", b = "2"}, "1999"})
end)

t.case("a file is not finished while --resume would measure some of it", function()
  local long <close> = long_sweep(TWO)
  long:run {at = "7"}
  long:run {"--resume", "-b", "a"}
  t.is(long:results().benchmarks[1].finished, false)
end)

t.case("states that are added to a finished run outlive kill -9", function()
  local long <close> = long_sweep [[
    bench("a", {{N = {1}}, {V = {"x", "y"}}}, {compare = "V", interleave = false,
      visit = function(p) if at(p) then die() end end})]]
  long:run {}
  long:run {"--resume", "-a", "N=2", at = "2y"}
  t.is(long:states(), "a 1x 2x 1y")
end)

t.case("a group that Ctrl-C stops in its last checks is measured again", function()
  local long <close> = long_sweep [[
    local has_sampled
    local function is_checking()
      local is_sampling = debug.traceback():find "sampling"
      has_sampled = has_sampled or is_sampling
      return has_sampled and not is_sampling
    end
    bench("a", {{N = {1}}, {V = {"x", "y", "z"}}}, {compare = "V", visit = function(p)
      return function()
        if at(p) and is_checking() then press() end
        return 1
      end
    end})]]
  t.is(long:run {at = "1y"}.status, 130)
  long:run {"--resume"}
  local rows = long:results().rows
  t.is({rows[1].baseline, rows[2].verdict ~= nil, rows[3].verdict ~= nil}, {true, true, true})
end)

t.case("a file that the script stops naming is finished, and each file resumes", function()
  local long <close> = long_sweep [[
    for _, name in ipairs {"a", "b"} do
      gpu.configure {json = {name .. ".json", name .. "2.json"}}
      bench(name, {{N = {name .. 1, name .. 2}}}, {visit = function(p) if at(p) then die() end end})
    end
    gpu.configure {json = {}}]]
  long:gpush {"s.lua", at = "b2"}
  t.is({long:results("a.json").finished, long:results("a2.json").finished}, {true, true})
  t.is(long:gpush {"s.lua", "--resume"}.out, "b N=b2\n")
  t.is(long:files(), "a.json a2.json b.json b2.json s.lua ")
  t.is(long:gpush {"s.lua", "--restart", at = "a2"}.out, "a N=a1\na N=a2\nb N=b1\nb N=b2\n")
  t.is(long:states("b.json"), "a a1 a2!, b b1 b2")
end)

t.case("a file stays readable when the script changes its rows", function()
  local long <close> = long_sweep [[
    local rows = bench("a", {{N = {1, 2, 3}}}).rows
    rows[1].params = {N = 7}
    table.remove(rows)]]
  long:run {}
  t.is({long:states(), long:results().finished}, {"a 7 2", true})
end)

t.case("a symbolic link shares its file's journal and lock", function()
  local long <close> = long_sweep [[
    bench("a", {{N = gpu.steps(1, 9)}}, {visit = function(p)
      if not at(p) then return end
      os.execute(("AT= '%s' s.lua --json real.json"):format(arg[-1]))
      die()
    end})]]
  command.run {"ln", "-s", "real.json", long:path "out.json"}
  ends(long:run {at = "9"}, 137, "err", "another process is writing real.json")
  t.is(long:states("real.json"), "a 1 2 3 4 5 6 7 8")
end)

t.case("a file that is named by its descriptor is written once", function()
  local long <close> = long_sweep(TWO)
  long:gpush {"s.lua", "--json", "/dev/fd/3", before = {"sh", "-c", '"$@" 3>out.json', "sh"}}
  t.is({long:states(), long:files()}, {"a 1 2! 3 4, b 5 6 7", "out.json s.lua "})
end)

t.case("a later benchmark's device is checked too", function()
  local long <close> = long_sweep(TWO)
  long:run {}
  local text = sweep.read(long:path "out.json")
  long:write("out.json", (text:gsub('("devices":.-"name": ")[^"]*', "%1GPU 9", 1)))
  ends(long:run {"--resume"}, 2, "err", "the benchmark 'a' is from another kind of device: GPU 9")
end)
