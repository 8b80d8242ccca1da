-- kernel:symbol.
local gpu = require "gpush"
local t = require "check"
local kernels = require "user_kernels"

local SOURCE = [[
  __constant__ float w[2];
  static __device__ int total;
  namespace a { static __constant__ short hidden[3]; __device__ int twice[4], total[5]; }
  namespace b { namespace { __device__ int twice[6]; } }
  template <class T> __device__ T each[7];
  __global__ void k() {
    static int calls;
    total = w[1] + a::hidden[2] + b::twice[5] + each<int>[6] + ++calls;
  }
  __global__ void other() {}]]

t.case("a variable is found by its name in C++", function()
  local kernel = kernels.build(SOURCE)
  local lengths = {
    w = 8, total = 4, ["::total"] = 4, hidden = 6, ["a::hidden"] = 6, ["a::twice"] = 16,
    ["a::total"] = 20, ["b::twice"] = 24, ["each<int>"] = 28, calls = 4,
  }
  for name, length in pairs(lengths) do t.is({name, #kernel:symbol(name, "u8")}, {name, length}) end
  t.is(kernel:symbol("w", "(f32,f32)").type, gpu.buffer("(f32,f32)", 0).type)
end)

t.case("a wrong name or type is refused", function()
  local kernel = kernels.build(SOURCE)
  local function refuses(text, ...)
    local name, type = ...
    return t.fails(text, function() kernel:symbol(name, type) end)
  end
  local message = refuses("has no __constant__ or __device__ variable 'k'; it has ", "k", "u8")
  assert(message:find("a::hidden") and not message:find("INTERNAL"), message)
  refuses("no __constant__ or __device__ variable ''", "", "u8")
  refuses("'twice' could be any of ", "twice", "u8")
  refuses("hidden has 6 bytes, which is no whole number of items of i32", "hidden", "i32")
  refuses("the type must be a type such as", "w")
  refuses("the name must be a string", 1, "u8")
end)

t.case("the kernel reads and writes its variables", function()
  t.on_gpu()
  local kernel = kernels.build(SOURCE)
  gpu.copy({0, 10}, kernel:symbol("w", "f32"))
  kernel:symbol("hidden", "i16"):fill(20)
  kernel:symbol("b::twice", "i32")[5] = 30
  kernel:symbol("each<int>", "i32"):fill(40)
  kernel:symbol("calls", "i32")[0] = 0
  kernel:launch(kernels.ONE)
  t.is(kernel:symbol("total", "i32"), {101})
  kernel:symbol("w", "f32"):fill(11)
  kernel:launch(kernels.ONE)
  t.is(kernel:symbol("total", "i32"), {103})
end)

t.case("a variable belongs to the build, and lasts until the cache is cleared", function()
  local weights = kernels.build(SOURCE):symbol("w", "f32")
  weights[0] = 5
  collectgarbage()
  local kernel = kernels.build(SOURCE)
  kernel:symbol("w", "f32"):free()
  t.is({weights[0], kernel:symbol("w", "f32")[0]}, {5.0, 5.0})
  t.is(kernels.build(SOURCE, {name = "other"}):symbol("w", "f32")[0], 0.0)
  gpu.clear_all_caches {disk = false}
  t.fails("the buffer has been freed", function() return weights[0] end)
  t.is(kernel:symbol("w", "f32")[0], 0.0)
  t.fails("the buffer has been freed", function() weights:slice(1):fill(0) end)
end)

t.case("the verifier is told of the variables that were asked for", function()
  gpu.clear_all_caches {disk = false}
  local kernel = kernels.build(SOURCE)
  local function launch() kernel:launch(kernels.ONE) end
  t.is(kernels.uses(launch), "")
  for _, name in ipairs {"w", "total", "::total"} do kernel:symbol(name, "u8") end
  t.is(kernels.uses(launch), "read 8, passed 4")
end)

t.case("a result in a variable is checked like any output", function()
  t.on_gpu()
  local kernel = kernels.build [[
    __constant__ int scale;
    __device__ int out[4096];
    __global__ void k() { out[blockIdx.x] = scale; }]]
  local out = kernel:symbol("out", "i32")
  kernel:symbol("scale", "i32")[0] = 3
  local rows = gpu.bench {
    axes = {{Grid = {4096, 2048}}}, quiet = true, timeout = 0.05,
    check = function() return out:count("x == 3") == #out end,
    setup = function(p) return function() kernel:launch {grid = p.Grid, block = 1} end end,
  }.rows
  t.is({rows[1].error or rows[1].suspect or "right", rows[2].error ~= nil}, {"right", true})
  t.is(gpu.timeit(function()
    kernel:symbol("scale", "i32"):fill(4)
    kernel:launch {grid = 4096, block = 1}
  end, {timeout = 0.05}).mode, "gated")
end)
