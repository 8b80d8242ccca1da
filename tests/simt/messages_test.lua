-- Driver errors as a user of the shell sees them. Each gives one message with the cause and the
-- remedy, and a sweep loses no finished state.
local t = require "check"

local command = require "command"
local hindrance = require "hindrance"

local says_once = hindrance.says_once

local USE = "gpu.buffer('i8', 1) gpu.buffer('i8', 1)"
local TIMED = "GPUSH_SIMT_FAIL=cuInit:0:0"

local function check_start(setting, ...)
  says_once(command.gpush {"-e", USE, env = {setting}}, 1, ...)
  says_once(command.gpush {"-e", USE, env = {setting, "GPUSH_BACKEND="}}, 0, "host back end", ...)
end

t.case("a driver that is too old, a stub, or unlike its kernel module", function()
  check_start("GPUSH_SIMT_VERSION=12030", "it is for CUDA 12.3", "install version 550")
  check_start("GPUSH_SIMT_FAIL=cuDriverGetVersion:1:34", "no working NVIDIA driver", "stubs")
  check_start("GPUSH_SIMT_FAIL=cuInit:1:803", "cannot start the NVIDIA driver", "reboot")
end)

t.case("a GPU that is too old, or full", function()
  check_start("GPUSH_SIMT_ARCH=sm_70", "is sm_70, and gpush needs sm_75", "--device")
  check_start("GPUSH_SIMT_FAIL=cuDevicePrimaryCtxRetain:1:2", "out of memory", "other programs")
end)

-- The first three allocations open the device.
local REFUSED = "GPUSH_SIMT_FAIL=cuMemAllocFromPoolAsync:4+:2"

t.case("an allocation that is refused while memory is free", function()
  says_once(command.gpush {"-e", "gpu.buffer('i8', 1000)", env = {REFUSED}}, 1,
    "the driver refused 1000 bytes, although it reports enough free")
  says_once(command.gpush {"-e", "gpu.buffer('i8', 2^32)"}, 1, "4294967296 bytes wanted", " free;")
  says_once(command.gpush {"-e", "gpu.sync() gpu.buffer('i8', 2^50, {memory = 'pinned'})"}, 1,
    "out of pinned host memory", "1125899906842624 bytes")
end)

-- The limit, 2^46 bytes, leaves room for AddressSanitizer's shadow memory.
t.case("the driver's lack of memory under ulimit -v names that limit", function()
  local function limited(failure)
    return command.run {"sh", "-c", 'ulimit -v 68719476736; exec env "$@"', "sh", failure,
      command.program, "-e", "gpu.buffer('i8', 1000)"}
  end
  says_once(limited(REFUSED), 1, "1000 bytes wanted, but ulimit -v limits this process")
  says_once(limited("GPUSH_SIMT_FAIL=cuInit:1:2"), 1, "cannot start", "lift ulimit -v")
end)

t.case("the notice of a slow compile names the algorithm and the items' type", function()
  local folder <close> = command.folder()
  local sample_calls = require "sample_calls"
  local result = command.gpush {"-e", ("package.path = %q"):format(package.path), "-e", [[
    local sample_calls = require "sample_calls"
    for _, algorithm in ipairs(sample_calls.algorithms) do
      if algorithm.title == algorithm.name then
        pcall(sample_calls.call, algorithm, gpu.buffer("i16", 100), "cub")
      end
    end
  ]], env = {"GPUSH_CACHE_DIR=" .. folder.path, "NVCC_CCBIN=/bin/false"}}
  if #require("gpush").impls() == 1 then t.skip("needs nvcc") end
  for _, algorithm in ipairs(sample_calls.algorithms) do
    says_once(result, 0, ("compiling CUB's %s of i16 with nvcc"):format(algorithm.name))
  end
end)

t.case("a missing NVRTC", function()
  local machine <close> = hindrance.new()
  says_once(machine.gpush {"-e", "gpu.counting():take(1):collect()", env = {"HIDDEN=libnvrtc"}}, 1,
    "(from CUDA_HOME) lacks NVRTC; install its package cuda-nvrtc")
end)

-- Runs a sweep of three states whose setup function has the body `body`. A state takes four runs.
local function sweep(run, body, ...)
  local folder <close> = command.folder()
  local json = folder.path .. "/sweep.json"
  local result = run {"--json", json, "-e", ([[
    gpu.bench {axes = {{N = {1, 2, 3}}}, timeout = 1e-9, batch = false, setup = function(p) %s end}
  ]]):format(body), env = {...}}
  return result, hindrance.outcomes(json)
end

t.case("a missing nvcc, or C++ compiler for it, skips CUB", function()
  local machine <close> = hindrance.new()
  local BODY = [[
    assert(#gpu.impls() == 1)
    local x = gpu.buffer("i32", 1)
    return function() x:fill(1, {impl = p.N > 1 and "cub" or "gpush"}) end
  ]]
  for _, case in ipairs {
    {"HIDDEN=bin/nvcc", "lacks it; install its package cuda-nvcc"},
    {"PATH=" .. machine.path, "CUB needs a C++ compiler for nvcc; install g++"},
  } do
    local result, outcomes = sweep(machine.gpush, BODY, TIMED, case[1])
    says_once(result, 0, case[2])
    t.is(outcomes, {"timed", "skipped", "skipped"})
  end
end)

-- Three allocations open the device, the verifier makes one, and the first two states one each.
t.case("no memory for the timer's eviction", function()
  local result, outcomes = sweep(command.gpush, [[
    local x = gpu.buffer("i32", 1)
    return function() x:fill(1) end, {flush = p.N == 1 and "none" or "read"}
  ]], "GPUSH_SIMT_FAIL=cuMemAllocFromPoolAsync:7+:2")
  says_once(result, 1, "to evict the L2 cache", 'use flush = "none"')
  t.is(outcomes, {"timed", "failed", "failed"})
end)

-- The first state loads its own code, the verifier's and the timer's.
t.case("no memory for code", function()
  local result, outcomes = sweep(command.gpush, [[
    local x = gpu.buffer(p.N == 2 and "f32" or "i32", 1)
    return function() x:fill(1) end
  ]], "GPUSH_SIMT_FAIL=cuModuleLoadData:4+:2")
  says_once(result, 1, "cannot load compiled code: out of memory; free some buffers")
  t.is(outcomes, {"timed", "failed", "timed"})
end)

t.case("a fault of the device ends a sweep, and keeps its finished states", function()
  local result, outcomes = sweep(command.gpush, [[
    local x = gpu.buffer("i32", 1)
    return function() x:fill(1) end
  ]], "GPUSH_SIMT_FAIL=cuEventElapsedTime:6:700")
  says_once(result, 1, "must restart", "compute-sanitizer", "stopped after 2 of 3 states")
  t.is(outcomes, {"timed", "failed"})
end)

t.case("a fault of the device is told once, also if the script does not wait", function()
  for _, script in ipairs {USE, USE .. " gpu.sync()"} do
    local env = {"GPUSH_SIMT_FAIL=cuStreamSynchronize:1:700"}
    says_once(command.gpush {"-e", script, env = env}, 1, "must restart")
  end
end)

t.case("the prompt lives on after a fault of the device", function()
  local result = command.gpush {"-i", input = USE .. "\n20 + 22\n40 + 3\n",
    env = {"GPUSH_SIMT_FAIL=cuStreamSynchronize:1:700"}}
  says_once(result, 0, "must restart", "42", "43")
end)

t.case("a finalizer can time work while the state closes, unless the timer has closed", function()
  local LATE = [[
    function work() gpu.timeit(function() gpu.buffer("i8", 1) end, {timeout = 1e-9}) end
    late = setmetatable({}, {__gc = function() print(pcall(work)) end})
  ]]
  command.prints(command.gpush {"-e", LATE, env = {TIMED}}, "true\n")
  command.ends(command.gpush {"-e", LATE, "-e", "work()", env = {TIMED}}, 0, "out", "closed")
end)

t.case("a fault in a setup's extra run is blamed on that state", function()
  local folder <close> = command.folder()
  local json = folder.path .. "/sweep.json"
  local result = command.gpush {"--precompile", "-q", "--json", json, "-e", [[
    gpu.bench {axes = {{N = {1, 2, 3}}}, setup = function(p)
      return nil, p.N == 2 and gpu.random("i8", 1).type or "no launch"
    end}]], env = {"GPUSH_SIMT_FAIL=cuLaunchKernel:1:700"}}
  command.ends(result, 1, "err", "GPU has faulted")
  local failed = {}
  for _, row in ipairs(require("gpush").results(json).rows) do
    failed[#failed + 1] = row.error and row.params.N
  end
  t.is(failed, {2})
end)

t.case("checking restores outputs of any size, and the host never reads them", function()
  command.prints(command.gpush {"-e", [[
    for _, n in ipairs {100, 20000} do
      local x, out = gpu.buffer("i32", n):sequence(), gpu.buffer("i32", n + 1):fill(7)
      local function work() x:copy(out) end
      local versus = gpu.versus(work, work, {outputs = {out}, timeout = 1e-9})
      local kernel = gpu.kernel "__global__ void k(int *out, const int *x) {}"
      gpu.timeit(function() kernel:launch({grid = 1, block = 1}, out, x) x:copy(out) end,
        {timeout = 1e-9})
      print(versus.unchecked_reason, out[n - 1], out[n])
    end]], env = {TIMED}}, "nil\t99\t7\nnil\t19999\t7\n")
end)
