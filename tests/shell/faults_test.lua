-- What a machine may lack gets one message, with the cause and the remedy, and loses no state.
-- tests/simt has those that need a driver.
local t = require "check"
local command = require "command"
local hindrance = require "hindrance"

local says_once = hindrance.says_once

-- The first state needs no compiler, and the other two need one.
local SWEEP = [[
  gpu.bench {axes = {{N = {0, 1, 2}}}, timeout = 0.01, setup = function(p)
    return function() return p.N > 0 and gpu.counting():take(p.N):collect() end
  end}
]]

local function sweep(run, folder, ...)
  local json = folder .. "/sweep.json"
  local env = {"GPUSH_BACKEND=host", "GPUSH_CACHE_DIR=" .. folder .. "/cache", ...}
  return run {"--json", json, "-e", SWEEP, env = env}, json
end

local function check_sweep(run, folder, env, ...)
  local result, json = sweep(run, folder, table.unpack(env))
  says_once(result, 1, ...)
  t.is(hindrance.outcomes(json), {"timed", "failed", "failed"})
end

t.case("a missing driver", function()
  local machine <close> = hindrance.new()
  local function run(backend)
    return machine.gpush {"-e", "gpu.buffer('i8', 1) gpu.buffer('i8', 1)",
      env = {"HIDDEN=libcuda", "GPUSH_BACKEND=" .. backend}}
  end
  if run("").err:find("built without") then t.skip("needs a build with CUDA") end
  says_once(run(""), 0, "host back end", "no NVIDIA driver", "install version 550")
  says_once(run("cuda"), 1, "no NVIDIA driver", "install version 550")
end)

t.case("a missing C++ compiler", function()
  local folder <close> = command.folder()
  command.prints(command.run {"mkdir", folder.path .. "/c++"}, "")
  check_sweep(command.gpush, folder.path, {"GPUSH_CXX=", "PATH=" .. folder.path},
    "needs a C++ compiler; install g++, or set GPUSH_CXX")
  check_sweep(command.gpush, folder.path, {"GPUSH_CXX=no-such-compiler"},
    "'no-such-compiler' was not found; set it")
end)

t.case("a full disk under the compiler", function()
  local machine <close> = hindrance.new()
  local MESSAGE = "the disk is full; free some space there, or set TMPDIR"
  check_sweep(machine.gpush, machine.path, {"FULL=.gpush-scratch"}, MESSAGE)
  -- What GCC and its linker print on such a disk.
  for _, log in ipairs {
    "/usr/bin/ld: final link failed: No space left on device",
    "<built-in>: fatal error: when writing output to ./program.ii: Invalid argument",
  } do
    local script = '#!/bin/sh\n[ "$1" = --version ] && exit\necho "%s"\nexit 1\n'
    local compiler <close> = command.file(script:format(log))
    command.prints(command.run {"chmod", "+x", compiler.path}, "")
    check_sweep(command.gpush, machine.path, {"GPUSH_CXX=" .. compiler.path}, MESSAGE)
  end
end)

t.case("a disk that fills keeps the last whole results, and the rest go elsewhere", function()
  local spare <close> = command.folder()
  local machine <close> = hindrance.new()
  local json, folder = machine.path .. "/sweep.json", machine.path
  local result = machine.gpush {"--json", json, "-e", [[
    gpu.bench {timeout = 0.01, setup = function() return os.clock end}
    io.open(os.getenv("FULL_AFTER"), "w"):close()
    gpu.bench {name = "second", timeout = 0.01, setup = function() return os.clock end}
  ]], env = {"GPUSH_BACKEND=host", "FULL=" .. folder, "FULL_AFTER=" .. folder .. "/full",
    "TMPDIR=" .. spare.path}}
  command.ends(result, 1, "err", "sweep.json: No space left on device; free some space")
  says_once(result, 1, "## second", "the results are in")
  command.ends(command.run {"cat", result.err:match("are in (.-) instead")}, 0, "out", '"second"')
  -- The journal was open before the disk filled, so its writes still succeed here.
  t.is(hindrance.outcomes(json), {"timed", "timed"})
  assert(os.remove(json .. ".journal"))
  t.is(hindrance.outcomes(json), {"timed"})
  t.is(command.run {"find", folder, "-name", ".gpush-*"}.out, "")
end)

t.case("disks on which nothing may be run", function()
  local folder <close> = command.folder()
  local function run(script)
    return command.run {"unshare", "--map-root-user", "--mount", "sh", "-c",
      'mount -t tmpfs -o noexec,mode=700 none "$1" && ' .. script, command.program, folder.path}
  end
  if run("true").status ~= 0 then t.skip("needs unshare and mount") end
  local WORK = [[GPUSH_CACHE_DIR="$1" "$0" --backend host -e "print(gpu.counting(7)[0])"]]
  command.prints(run(WORK), "7\n")
  says_once(run('TMPDIR="$1" ' .. WORK), 1, "cannot load compiled code", "not mounted noexec")
end)

t.case("a state that runs out of memory fails alone", function()
  local folder <close> = command.folder()
  local json = folder.path .. "/sweep.json"
  local result = command.gpush {"--json", json, "-e", [[
    gpu.bench {axes = {{N = {1, 1 << 50, 2}}}, timeout = 0.01, setup = function(p)
      local x = gpu.buffer("u8", p.N)
      return function() x:fill(1) end
    end}
  ]]}
  says_once(result, 1, "1125899906842624 bytes wanted", "use fewer items")
  t.is(hindrance.outcomes(json), {"timed", "failed", "timed"})
end)

t.case("a user's kernel that faults a real GPU", function()
  t.on_gpu()
  if os.getenv("GPUSH_TEST_FAULT") ~= "1" then t.skip("set GPUSH_TEST_FAULT=1 to fault the GPU") end
  local folder <close> = command.folder()
  local json = folder.path .. "/sweep.json"
  -- The third run of the second state is a sample, so its fault comes from behind the gate.
  local result = command.gpush {"--json", json, "-e", [[
    local store = gpu.kernel([=[__global__ void store(unsigned long long to) { *(int *)to = 1; }]=],
      {name = "store"})
    gpu.bench {axes = {{N = {1, 2, 3}}}, timeout = 0.05, setup = function(p)
      local x, runs = gpu.buffer("i32", 1), 0
      return function()
        runs = runs + 1
        store:launch({grid = 1, block = 1}, p.N == 2 and runs == 3 and 8 or x.ptr)
      end
    end}
  ]]}
  says_once(result, 1, "illegal memory access", "must restart", "stopped after 2 of 3 states")
  t.is(hindrance.outcomes(json), {"timed", "failed"})
  t.is(require("gpush").counting():take(3):collect(), {0, 1, 2})
end)
