-- --restart and --state-limit.
local command = require "command"
local long_sweep = require "long_sweep"
local sweep = require "sweep"
local t = require "check"

local ends = command.ends

-- Does `action` in one step of the states 2y and 3x. `fault()` does what the bindings do for a
-- fault of the device: every later step fails too.
local function script(step, action)
  return ([[
    local function fault()
      local registry = debug.getregistry()
      registry["gpush.device_faults"] = (registry["gpush.device_faults"] or 0) + 1
      error("the GPU has faulted")
    end
    local function visit(p)
      local runs, is_bad = 0, p.N .. p.V == "2y" or p.N .. p.V == "3x"
      local function step(name)
        if debug.getregistry()["gpush.device_faults"] then fault() end
        if name == %q and is_bad then %s end
      end
      step "setup"
      return function() runs = runs + 1 step(runs < 5 and "work" or "sample") end,
        {teardown = function() step "teardown" end}
    end
    bench("a", {{N = {1, 2, 3}}, {V = {"x", "y", "z"}}},
      {visit = visit, compare = "V", table = true})
    print "went on"
  ]]):format(step, action)
end

local ALL = "a 1x 1y 1z 2x 2y! 2z 3x! 3y 3z"

t.case("a fault names its variant, and --resume measures the rest of the group", function()
  local long <close> = long_sweep(script("sample", "fault()"))
  ends(long:run {}, 1, "err", "stopped after 6 of 9 states")
  local rows = long:results().rows
  t.is({rows[4].error, rows[6].error}, {"not measured, because a N=2 V=y faulted the GPU",
    "not measured, because a N=2 V=y faulted the GPU"})
  assert(rows[5].error:find("the GPU has faulted"))
  long:run {"--resume"}
  ends(long:run {"--resume"}, 1, "out", "went on")
  t.is(long:states(), ALL)
end)

for _, step in ipairs {"setup", "work", "sample", "teardown"} do
  t.case("--restart gets past a fault and a crash in " .. step, function()
    for action, reason in pairs {["fault()"] = "faulted", ["die()"] = "ended the process"} do
      local long <close> = long_sweep(script(step, action))
      local result = long:run {"--restart"}
      ends(result, 1, "err", "a N=2 V=y failed: it " .. reason, "a N=3 V=x failed")
      t.is(select(2, result.out:gsub("## a", "")), 1)
      t.is({long:states(), long:files()}, {ALL, "out.json s.lua "})
      local results = long:results()
      t.is({results.finished, results.rows[8].baseline}, {true, true})
      assert(results.rows[5].error:find(reason, 1, true) and results.rows[6].speedup)
    end
  end)
end

t.case("--state-limit gets past a hang, with no --json, and writes a stream once", function()
  local long <close> = long_sweep(script("sample", "while true do end"))
  local result = long:gpush {"s.lua", "--state-limit", "1.5", "--json", "stdout"}
  ends(result, 1, "err", "a N=2 V=y failed: it hung: one step took more than 1.5 s", "went on")
  long:write("out.json", result.out)
  t.is(long:states(), ALL)
end)

t.case("the time for which a run is suspended is no hang", function()
  local long <close> = long_sweep [[
    bench("a", {{N = {1}}}, {visit = function()
      local parent = io.open("/proc/self/stat"):read():match("%) . (%d+)")
      os.execute("p=" .. parent .. "; sleep 0.1; kill -STOP $p; sleep 2; kill -CONT $p; sleep 0.1")
    end})]]
  t.is({long:run {"--state-limit", "1.9"}.status, long:states()}, {0, "a 1"})
end)

t.case("a crash while precompiling is blamed on its state", function()
  local long <close> = long_sweep(script("setup", "die()"))
  t.is({long:run {"--restart", "--precompile"}.status, long:states()}, {1, ALL})
end)

t.case("a restart never resumes an older run", function()
  local long <close> = long_sweep [[
    bench("a", {{N = {1, 2}}}, {visit = function(p) if at(p) then die() end end})]]
  long:run {}
  t.is({long:run {"--restart", at = "1"}.out, long:states()}, {"a N=1\na N=2\n", "a 1! 2"})
end)

t.case("what no state is to blame for ends the run, with its status", function()
  for ending, status in pairs {[""] = 0, ["die()"] = 137, ["error 'x'"] = 1, ["os.exit(7)"] = 7} do
    local long <close> = long_sweep("bench('a', {{N = {1}}}) print(...) " .. ending)
    local result = long:run {"--restart", "--", "-q", "a b"}
    t.is({result.status, result.out}, {status, "a N=1\n-q\ta b\n"})
  end
  ends(sweep.run("", "--restart"), 2, "err", "needs a script file or -e")
  ends(command.gpush {"/dev/null", "--restart"}, 2, "err", "needs a script file or -e")
  ends(sweep.run("", "--state-limit", "0"), 2, "err", "--state-limit needs 0.001 or more")
end)

t.case("the child stops, and saves, when its parent is interrupted or killed", function()
  for signal, status in pairs {INT = 130, KILL = 137} do
    local long <close> = long_sweep(([[
      bench("a", {{N = {1, 2}}}, {visit = function(p)
        if p.N == 1 then return end
        os.execute("kill -%s " .. io.open("/proc/self/stat"):read():match("%%) . (%%d+)"))
        while true do end
      end})]]):format(signal))
    t.is(long:run {"--restart", before = {"env", "TMPDIR=" .. long.folder.path}}.status, status)
    t.is(long:states(), "a 1")
  end
end)

t.case("a search gets past crashes, and tries each candidate once", function()
  local long <close> = long_sweep [[
    local results = gpu.tune {name = "a", axes = {{N = gpu.steps(1, 12)}}, tries = 12, quiet = true,
      timeout = 0, setup = function(p)
        if p.N % 5 == 0 then die() end
        return function() for _ = 1, p.N == 7 and 0 or 1e5 do end return 1 end
      end}
    print(results:best().params.N)]]
  t.is(long:run {"--restart"}.out, "7\n")
  local _, failures = long:states():gsub("!", "")
  t.is({#long:results().rows, failures, long:results():best().params.N}, {12, 2, 7})
end)

t.case("a GPU is used again after a kernel has faulted, and after one has hung", function()
  t.on_gpu()
  local long <close> = long_sweep [==[
    local kernel = gpu.kernel [[
      __global__ void k(int *out, long long offset, long long cycles) {
        for (long long start = clock64(); clock64() - start < cycles;) {}
        out[offset] = 1;
      }]]
    bench("a", {{N = {1, 2}}, {V = {"x", "y", "z"}}}, {compare = "V", visit = function(p)
      local out, runs = gpu.buffer("i32", 1), 0
      return function()
        runs = runs + 1
        local state = runs > 4 and p.N .. p.V
        kernel:launch({grid = 1, block = 1}, out, state == "1y" and 1 << 40 or 0,
          state == "2x" and 1e10 or 0)
        return out
      end
    end})]==]
  ends(long:run {"--backend", "cuda", "--state-limit", "3"}, 1, "err",
    "a N=1 V=y failed: it faulted the GPU", "a N=2 V=x failed: it hung")
  t.is(long:states(), "a 1x 1y! 1z 2x! 2y 2z")
end)
