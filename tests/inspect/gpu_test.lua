-- gpu.inspect and the option `counters` with the real CUPTI. All of this needs a GPU, and the
-- counters need permission too.
local command = require "command"
local made_up = require "made_up"
local t = require "check"

local has, N = made_up.has, 1 << 26

local function is_near(got, want) return math.abs(got / want - 1) < 0.05 end

local function field_of(list, name)
  local values = {}
  for i, item in ipairs(list) do values[i] = item[name] end
  return values
end

local note_of_probe

-- Only one process at a time can read a GPU's counters.
local function is_refused()
  local x = gpu.buffer("i32", 1)
  note_of_probe = note_of_probe or gpu.inspect(function() x:fill(1) end).note or ""
  return note_of_probe:find("administrators") or note_of_probe:find("another program is reading")
end

local function counted_case(name, body)
  t.case(name, function()
    t.on_gpu()
    if is_refused() then t.skip(note_of_probe) end
    body(gpu.random("i32", N), gpu.buffer("i32", N))
  end)
end

for _, subject in ipairs(require "subjects") do
  if subject.is_planted then
    counted_case("the finding of " .. subject.name, function()
      local findings = gpu.inspect(subject.make()).findings
      has(table.concat(findings, "\n"), subject.findings[#subject.findings])
    end)
  end
end

counted_case("a copy's bytes are counted, and those of its reset are not", function(x, out)
  local inspection = gpu.inspect(function() x:copy(out) end,
    {reset = function() out:fill(0) end,
     counters = {"lts__t_sectors_op_write.sum", "dram__bytes_read.sum"}})
  local launch = inspection.launches[1]
  t.is(#inspection.launches, 1)
  assert(is_near(launch.dram_read, x.bytes), launch.dram_read)
  assert(32 * launch.counters["lts__t_sectors_op_write.sum"] >= out.bytes)
  assert(launch.occupancy > 0.1 and launch.occupancy <= launch.max_occupancy)
  t.is(#inspection.findings, 1)
  has(inspection.findings[1], "Bound by memory")
  assert(out:equal(x))
end)

counted_case("look-back and cooperative launches stay right in place", function(x, out)
  local function reset() x:copy(out) end
  for _, work in ipairs {
    function() return out:inclusive_scan {out = out} end,
    function() return out:sort {out = out} end,
  } do
    assert(gpu.inspect(work, {reset = reset}).launches[1].dram_read >= 0.95 * x.bytes)
    local left <close> = out:collect()
    reset()
    assert(left:equal(work()))
  end
end)

counted_case("copies and memsets are listed in order", function(x)
  local function work()
    local _ <close> = gpu.buffer("i32", 1000)
    x:sum()
  end
  local launches = gpu.inspect(work).launches
  t.is(field_of(launches, "name"), {"memset", "reduce_tiles", "copy to host"})
  t.is({launches[1].bytes, launches[3].bytes}, {4000, 8})
end)

local TRANSFERS = [[
__global__ void touch(signed char *x) { *x = 1; }
void run(signed char *x, signed char *y, cudaStream_t stream) {
  for (size_t bytes : {size_t(1001), size_t(1) << 26}) {
    cudaMemcpyAsync(y + 1, x, bytes, cudaMemcpyDeviceToDevice, stream);
    cudaMemcpyAsync(y, x, bytes, cudaMemcpyDeviceToDevice, stream);
    cudaMemsetAsync(y + 1, 0, bytes, stream);
  }
  cudaMemcpy2DAsync(y, 4096, x, 2048, 1001, 1000, cudaMemcpyDeviceToDevice, stream);
  cudaMemset2DAsync(y, 4096, 0, 1001, 1000, stream);
  touch<<<3, 32, 0, stream>>>(y);
}]]

counted_case("a library's copies and memsets do not get a kernel's counters", function(x, out)
  local run = gpu.native(TRANSFERS, {name = "run"})
  local inspection = gpu.inspect(function() run(x:view("i8"), out:view("i8")) end,
    {counters = {"sm__ctas_launched.sum"}})
  local last = inspection.launches[#inspection.launches]
  t.is(inspection.note, nil)
  t.is({last.name, last.counters["sm__ctas_launched.sum"]}, {"touch", 3.0})
end)

counted_case("an error in a pass leaves CUPTI usable", function(x, out)
  local cupti = require "import" "cupti"
  local count = cupti.count
  local _ <close> = setmetatable({}, {__close = function() cupti.count = count end})
  function cupti.count(chip, names, room, prepare, run)
    return count(chip, names, room, prepare, function() error(run() or "broken") end)
  end
  t.fails("broken", function() gpu.inspect(function() x:copy(out) end) end)
  cupti.count = count
  assert(is_near(gpu.inspect(function() x:copy(out) end).launches[1].dram_read, x.bytes))
end)

counted_case("a sweep adds up its kernels", function(x, out)
  local rows = gpu.bench {axes = {{Copies = {1, 2}}}, counters = true, quiet = true, timeout = 0.01,
    setup = function(p)
      return function()
        for _ = 1, p.Copies do x:copy(out) end
      end
    end}.rows
  for copies, row in ipairs(rows) do assert(is_near(row.time.dram_read, copies * x.bytes)) end
  t.fails("did you mean 'lts__t_sectors.sum'?", function()
    gpu.bench {counters = {"lts__t_sectrs.sum"}, setup = error}
  end)
end)

local LIBRARY = [[
#include <dlfcn.h>
__global__ void spin() { for (long long start = clock64(); clock64() - start < 1000000;) {} }
int run(int what, cudaStream_t stream) {
  static cudaStream_t own;
  static cudaEvent_t done;
  static cudaGraphExec_t replay;
  static void *subscriber;
  if (!own) {
    cudaGraph_t graph;
    cudaStreamCreateWithFlags(&own, cudaStreamNonBlocking), cudaEventCreate(&done);
    cudaStreamBeginCapture(own, cudaStreamCaptureModeRelaxed);
    spin<<<1, 1, 0, own>>>(), spin<<<2, 1, 0, own>>>();
    cudaStreamEndCapture(own, &graph), cudaGraphInstantiate(&replay, graph);
  }
  if (what == 0) return cudaGraphLaunch(replay, stream);
  if (what == 1) {
    spin<<<1, 1, 0, own>>>(), spin<<<2, 1, 0, stream>>>();
    return cudaEventRecord(done, own), cudaStreamWaitEvent(stream, done);
  }
  void *cupti = dlopen("libcupti.so.13", RTLD_NOW);
  auto subscribe = (int (*)(void **, void *, void *))dlsym(cupti, "cuptiSubscribe");
  if (what == 2) return subscribe(&subscriber, nullptr, nullptr);
  return ((int (*)(void *))dlsym(cupti, "cuptiUnsubscribe"))(subscriber);
}]]

counted_case("graphs, concurrent kernels and other profilers", function(x, out)
  local GRAPH, CONCURRENT, SUBSCRIBE, UNSUBSCRIBE = 0, 1, 2, 3
  local run = gpu.native(LIBRARY, {name = "run"})
  for what, reason in pairs {[GRAPH] = "CUDA graph", [CONCURRENT] = "one at a time"} do
    local inspection = gpu.inspect(function() t.is(run(what), 0) end)
    t.is(field_of(inspection.launches, "grid"), {{1, 1, 1}, {2, 1, 1}})
    has(inspection.note, "No counters", reason)
  end
  t.is(run(SUBSCRIBE), 0)
  local inspection = gpu.inspect(function() x:copy(out) end)
  t.is(run(UNSUBSCRIBE), 0)
  has(tostring(inspection), "of peak", "another profiler")
  t.is(gpu.inspect(function() x:copy(out) end).note, nil)
end)

t.case("without CUPTI the time is still shown", function()
  local library = ("lib/libcupti.so.%d"):format(t.cuda_version() // 1)
  local found = command.gpush {"--doctor"}.out
  local nvrtc, headers = found:match("NVRTC%s+ok%s+(%S+)/.*Headers%s+ok%s+(%S+)")
  -- A toolkit with the same NVRTC and headers, whose CUPTI has no functions.
  local toolkit <close> = command.folder()
  local make = 'cd "$0" && mkdir lib && ln -s "$1"/libnvrtc* lib && ln -s "$2" include && ' ..
    'c++ -shared -x c++ /dev/null -o "$3"'
  command.prints(command.run {"sh", "-c", make, toolkit.path, nvrtc, headers, library}, "")
  command.ends(command.gpush {env = {"CUDA_HOME=" .. toolkit.path}, "-e",
    "local x = gpu.buffer('i32', 1000) print(gpu.inspect(function() x:fill(1) end))"},
    0, "out", "items/s", "install the CUDA Toolkit's package cuda-cupti")
end)
