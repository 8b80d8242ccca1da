-- How gpu.kernel builds a source. What needs only the compilers is in tests/unit/building_test.c.
local command = require "command"
local gpu = require "gpush"
local t = require "check"

local function run(kernel)
  local x = gpu.buffer("f32", 1)
  kernel:launch({grid = 1, block = 1}, x)
  return x[0]
end

local function has(text, part) assert(text:find(part, 1, true), text) end

local function need(tool)
  t.on_gpu()
  if command.run {"sh", "-c", "command -v " .. tool}.status ~= 0 then t.skip("needs " .. tool) end
end

t.case("options may stand beside the file, on any back end", function()
  local source = {file = "README.md", defines = {N = {}}}
  t.fails("defines.N must be a finite number", function() gpu.kernel(source) end)
  t.fails("defines.N must be a finite number", function() gpu.native(source, {name = "f"}) end)
  t.fails("unknown form 'cubin'", function() gpu.explain(print, {as = "cubin"}) end)
  t.fails("whole is only for", function() gpu.explain(print, {as = "ptx", whole = true}) end)
end)

t.case("the C headers' constants have nvcc's values", function()
  t.on_gpu()
  local constants = {
    "FLT_MAX", "FLT_MIN", "FLT_EPSILON", "FLT_TRUE_MIN", "FLT_RADIX", "FLT_MANT_DIG", "FLT_DIG",
    "FLT_MIN_EXP", "FLT_MAX_EXP", "FLT_MIN_10_EXP", "FLT_MAX_10_EXP", "DBL_MAX", "DBL_MIN",
    "DBL_EPSILON", "DBL_TRUE_MIN", "DBL_MANT_DIG", "DBL_DIG", "DBL_MIN_EXP", "DBL_MAX_EXP",
    "DBL_MIN_10_EXP", "DBL_MAX_10_EXP", "-INFINITY", "NAN", "HUGE_VAL", "MAXFLOAT", "M_E",
    "M_LOG2E", "M_LOG10E", "M_LN2", "M_LN10", "M_PI", "M_PI_2", "M_PI_4", "M_1_PI", "M_2_PI",
    "M_2_SQRTPI", "M_SQRT2", "M_SQRT1_2", "RAND_MAX", "EOF", "INT_MIN", "UINT64_MAX",
    "CUDA_VERSION", "sizeof(CUtensorMap)", "alignof(CUtensorMap)", "offsetof(float3, z)",
    "std::abs(-1.5f)", "sizeof(std::fma(1.0f, 1.0f, 1.0f))", "std::pow(1.1f, 3.0f)",
    "sizeof(std::sqrt(2.0f))", "sizeof(std::pow(2.0f, 2))", "std::fmax(1.0f, 2.5f)",
  }
  local source = ([[
    #include <cfloat>
    #include <climits>
    #include <cmath>
    #include <cstddef>
    #include <cstdio>
    #include <cstdlib>
    #include <cuda.h>
    __global__ void k(double *x) { *x++ = %s; }]]):format(table.concat(constants, "; *x++ = "))
  local function values(compiler)
    local x = gpu.buffer("f64", #constants)
    gpu.kernel(source, {compiler = compiler}):launch({grid = 1, block = 1}, x)
    return x
  end
  t.is(values "nvrtc", values "nvcc")
end)

t.case("a whole program builds, and its host code never runs", function()
  t.on_gpu()
  local file <close> = command.file [[
    #include <cstdlib>
    #include <vector>
    static struct Early { Early() { std::abort(); } } early;
    __device__ float offset = 0.5f;
    namespace { template <int n> __global__ void k(float *x) { *x = n + offset; } }
    int main() { k<3><<<1, 1>>>(nullptr); std::abort(); }]]
  local only = gpu.kernel {file = file.path}
  t.is({tostring(only), run(only)}, {"kernel k<3>(f32 *)", 3.5})
  t.is(run(gpu.kernel {file = file.path, name = "k<size>", defines = {size = 7}}), 7.5)
  gpu.clear_all_caches {disk = false}
  local compiles = gpu.cache_stats().compiles
  t.is({run(only), gpu.cache_stats().compiles}, {3.5, compiles})
end)

t.case("static, overloaded and extern \"C\" kernels run from either compiler", function()
  t.on_gpu()
  local source = [[
    static __global__ void hidden(float *x) { *x = 1; }
    extern "C" __global__ void plain(float *x) { *x = 2; }
    namespace n { __global__ void twin(float *x) { *x = 3; } __global__ void twin(int *) {} }]]
  for _, compiler in ipairs {"nvrtc", "nvcc"} do
    for want, name in ipairs {"hidden", "plain", "n::twin(float *)"} do
      t.is(run(gpu.kernel(source, {name = name, compiler = compiler})), want + 0.0)
    end
  end
end)

t.case("a kernel that launches kernels is linked", function()
  t.on_gpu()
  for _, compiler in ipairs {"nvrtc", "nvcc"} do
    t.is(run(gpu.kernel([[
      __global__ void child(float *x) { *x = 2; }
      __global__ void parent(float *x) { child<<<1, 1>>>(x); }]],
      {name = "parent", compiler = compiler, options = {"-rdc=true"}})), 2.0)
  end
end)

t.case("NDEBUG turns assert off", function()
  t.on_gpu()
  for _, compiler in ipairs {"nvrtc", "nvcc"} do
    local function asserts(defines)
      return gpu.kernel("#include <assert.h>\n__global__ void k(int x) { assert(x); }",
        {compiler = compiler, defines = defines}):ptx():find("assertfail") ~= nil
    end
    t.is({asserts {}, asserts {NDEBUG = true}}, {true, false})
  end
end)

t.case("instructions of sm_90a need no option", function()
  t.on_gpu()
  if not gpu.kernel("__global__ void k() {}"):ptx():find("sm_90") then t.skip("needs Hopper") end
  for _, compiler in ipairs {"nvrtc", "nvcc"} do
    local x = gpu.buffer("f32", 1)
    gpu.kernel([[__global__ void k(float *x) {
      asm volatile("wgmma.fence.sync.aligned; wgmma.commit_group.sync.aligned;");
      *x = 1;
    }]], {compiler = compiler}):launch({grid = 1, block = 128}, x)
    t.is(x[0], 1.0)
  end
end)

t.case("a kernel shows its log, PTX and SASS, and no other kernel's", function()
  need "nvdisasm"
  for _, compiler in ipairs {"nvrtc", "nvcc"} do
    local kernel = gpu.kernel([[
      __global__ void other(double *x) { *x *= 3; }
      __global__ void k(float *x) { int unused; *x = *x * *x + 1; }]],
      {name = "k", compiler = compiler, options = {"--ptxas-options=-v"}})
    has(kernel.log, 'source(2): warning #177-D: variable "unused"')
    has(kernel.log, "registers")
    has(kernel:ptx(), "fma.rn.f32")
    has(kernel:sass(), "FFMA")
    t.is((kernel:ptx() .. kernel:sass()):find("other[P(]"), nil)
    t.is((kernel.log .. kernel:ptx()):find("gpush_user"), nil)
    t.is(gpu.explain(function() run(kernel) run(kernel) end, {as = "sass"}), kernel:sass())
  end
end)

t.case("explain shows the PTX and SASS of gpush's kernels and of native functions", function()
  need "cuobjdump"
  local x = gpu.buffer("f32", 100)
  local native = gpu.native([[
    __global__ void k(float *x) { *x *= 3; }
    void f(float *x, cudaStream_t stream) { k<<<1, 1, 0, stream>>>(x); }]], {name = "f"})
  for _, work in ipairs {function() x:transform("x * x"):copy(x) end, function() native(x) end} do
    has(gpu.explain(work, {as = "ptx"}), ".entry")
    has(gpu.explain(work, {as = "sass"}), "MUL")
  end
end)
