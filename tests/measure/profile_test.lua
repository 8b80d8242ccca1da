-- The option `profile`: one untimed run in an NVTX range.
local command = require "command"
local t = require "check"

local x = gpu.buffer("i32", 64)

t.case("a profile resets, runs and checks once, and has no times", function()
  local log = {}
  local function logging(word)
    return function() log[#log + 1] = word; return gpu.sequence(x) end
  end
  local time =
    gpu.timeit(logging "work", {profile = true, reset = logging "reset", check = logging "check"})
  t.is(log, {"reset", "work", "check"})
  t.is({time.mode, #time.samples, time.timed_out}, {"profile", 0, false})
  t.is({time.median, time.batch, time.bandwidth}, {})
  assert(tostring(time):find("not timed$"))
end)

t.case("variants that share an output are each run once", function()
  local runs = 0
  local function work() runs = runs + 1; return gpu.sequence(x) end
  local v = gpu.versus(work, work, {profile = true})
  t.is({runs, v.speedup, v.verdict}, {2})
  local results = gpu.bench {
    axes = {{V = {1, 2}}}, compare = "V", profile = true, quiet = true,
    setup = function() return work end,
  }
  t.is({runs, results.rows[2].time.mode, results.rows[2].verdict}, {4, "profile"})
  assert(tostring(results):find("profile"))
  t.is(results:best(), {})
  local folder <close> = command.folder()
  for _, kind in ipairs {"json", "csv", "md", "html"} do
    local path = folder.path .. "/results." .. kind
    results:save(path)
    local file <close> = assert(io.open(path))
    assert(file:read("a"):find("profile"))
  end
end)

-- The smallest library that NVTX accepts as a profiler.
local PROFILER = [[
#include <cstdio>
#include <nvtx3/nvToolsExt.h>
static int push(const char *name) { return printf("<%s>", name); }
static int pop() { return printf("</>"); }
extern "C" int InitializeInjectionNvtx2(NvtxGetExportTableFunc_t get) {
  NvtxFunctionTable table;
  unsigned size;
  ((const NvtxExportTableCallbacks *)get(NVTX_ETID_CALLBACKS))
      ->GetModuleFunctionTable(NVTX_CB_MODULE_CORE, &table, &size);
  *table[NVTX_CBID_CORE_RangePushA] = (NvtxFunctionPointer)push;
  *table[NVTX_CBID_CORE_RangePop] = (NvtxFunctionPointer)pop;
  return 1;
}
]]

t.case("the work alone is in an NVTX range, which ends after an error too", function()
  local folder <close> = command.folder()
  local library = folder.path .. "/profiler.so"
  local include = (os.getenv("CUDA_HOME") or "/usr/local/cuda") .. "/include"
  if not io.open(include .. "/nvtx3/nvToolsExt.h") then t.skip("needs NVTX's headers") end
  command.prints(command.run {
    "c++", "-shared", "-fPIC", "-I", include, "-o", library, "-x", "c++", "-", input = PROFILER,
  }, "")
  local result = command.gpush {env = {"NVTX_INJECTION64_PATH=" .. library}, "-e", [[
    local function say(word) return function() io.write(word) end end
    gpu.timeit(say "work", {profile = true, label = "a", reset = say "reset", check = say "check"})
    pcall(gpu.timeit, error, {profile = true})
    gpu.versus(say "1", say "2", {profile = true, label = "b"})
  ]]}
  if result.out == "resetworkcheck12" then t.skip("built without the CUDA Toolkit") end
  command.prints(result, "reset<a>work</>check<timeit></><b old>1</><b new>2</>")
end)
