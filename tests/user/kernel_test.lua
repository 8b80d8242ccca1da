-- gpu.kernel. What needs only the compiler is in tests/unit/user_code_test.c.
local command = require "command"
local gpu = require "gpush"
local t = require "check"

local ONE = {grid = 1, block = 1}

local function make_saxpy()
  t.on_gpu()
  return gpu.kernel([[
    template <class T> __global__ void saxpy(T a, const T *x, T *y, int n) {
      int i = blockIdx.x * blockDim.x + threadIdx.x;
      if (i < n) y[i] += a * x[i];
    }]], {name = "saxpy<float>"})
end

t.case("the host back end says unsupported", function()
  if gpu.device().backend ~= "host" then t.skip("is for the host back end") end
  local function is_unsupported(name, ...)
    t.is(select(2, pcall(gpu[name], ...)):match("^unsupported: (%a+): "), name)
  end
  is_unsupported("kernel", "", {name = "k"})
  is_unsupported("native", "", {name = "f"})
  is_unsupported("stream")
end)

t.case("bad sources and options are refused on any back end", function()
  local function refuses(text, source, options)
    t.fails(text, function() gpu.kernel(source, options) end)
  end
  refuses("kernel: the source must be text or {file = path}, got 3", 3, {name = "k"})
  refuses("cannot open the file 'missing.cu'", {file = "missing.cu"}, {name = "k"})
  refuses("'tests' is no file", {file = "tests"}, {name = "k"})
  refuses("'/dev/zero' is a device", {file = "/dev/zero"}, {name = "k"})
  t.fails("the option name must say which function", function() gpu.native "" end)
  refuses("unknown compiler 'clang'", "", {compiler = "clang"})
  refuses("did you mean 'name'?", {file = "README.md", nmae = "k"})
  refuses("name must be a string, got 1", "", {name = 1})
  refuses("did you mean 'defines'?", "", {name = "k", define = {}})
  refuses("unknown option 'links'", "", {name = "k", links = {}})
  refuses("defines.N must be a finite number", "", {name = "k", defines = {N = {}}})
  refuses("defines.N must be one line", "", {name = "k", defines = {N = "1\n2"}})
  refuses("must be a macro's name, got '2x'", "", {name = "k", defines = {["2x"] = 1}})
  refuses("a key of defines must be a string, got 1", "", {name = "k", defines = {"N=1"}})
  refuses("include must be a list of strings", "", {name = "k", include = "tests"})
  refuses("cannot open the folder 'missing'", "", {name = "k", include = {"missing"}})
  refuses("options must be a list, with no keys", "", {name = "k", options = {fast = true}})
  refuses("each item of options must be a string, got 3", "", {name = "k", options = {3}})
  refuses("-I must have its path in the same string", "", {name = "k", options = {"-I", "tests"}})
end)

t.case("arguments are converted to the parameters' types", function()
  local saxpy, y = make_saxpy(), gpu.buffer("f32", {10, 20, 30})
  saxpy:launch({grid = 2, block = 2}, 2, gpu.buffer("f32", {1, 2, 3}), y, 3.0)
  t.is(y, {12.0, 24.0, 36.0})
  t.is(tostring(saxpy), "kernel saxpy<float>(f32, f32 *, f32 *, i32)")
end)

t.case("wrong arguments are refused", function()
  local saxpy, x = make_saxpy(), gpu.buffer("f32", 4)
  local function refuses(text, ...)
    local arguments = table.pack(...)
    t.fails(text, function() saxpy:launch(ONE, table.unpack(arguments, 1, arguments.n)) end)
  end
  refuses("launch: saxpy<float>(f32, f32 *, f32 *, i32) takes 4 arguments, got 3", 2, x, x)
  refuses("argument 1 of saxpy<float> must be a number (f32), got a gpush.buffer", x, x, x, 0)
  refuses("argument 2 of saxpy<float> must be a buffer of f32, got one of i32",
    2, x:view("i32"), x, 0)
  refuses("must be a buffer of f32, got nil", 2, nil, x, 0)
  refuses("got an iterator, which has no memory; use :collect()", 2, x:reverse(), x, 0)
  refuses("argument 4 of saxpy<float> must be a whole number from", 2, x, x, 2^31)
  x:free()
  refuses("argument 2 of saxpy<float> is a buffer that has been freed", 2, x, x, 0)
end)

t.case("wrong configurations are refused", function()
  local saxpy, x = make_saxpy(), gpu.buffer("f32", 4)
  local function refuses(text, shape)
    t.fails(text, function() saxpy:launch(shape, 2, x, x, 0) end)
  end
  refuses("the configuration must be a table", 1)
  refuses("grid must be a whole number from 0 to 2147483647, got nil", {block = 1})
  refuses("block must be a whole number from 1 to 1024, got 2048", {grid = 1, block = 2048})
  refuses("block must be at most 1024 threads", {grid = 1, block = {64, 64}})
  refuses("grid[2] must be a whole number from 0 to 65535", {grid = {1, 2^16}, block = 1})
  refuses("shared must be at most", {grid = 1, block = 1, shared = 2^30})
  refuses("did you mean 'block'?", {grid = 1, blokc = 1})
  refuses("gpush's equivalent is 'grid'", {blocks = 1, block = 1})
  refuses("stream must be a stream from gpu.stream(), got 0", {grid = 1, block = 1, stream = 0})
  t.fails("did you mean 'registers'?", function() return saxpy.register end)
end)

t.case("a block that is too large gets its cause", function()
  t.on_gpu()
  local x = gpu.buffer("f32", 1 << 18)
  local function refusal(attribute, count, block)
    local kernel = gpu.kernel(([[__global__ void %s k(volatile float *x) {
      float kept[COUNT];
      #pragma unroll
      for (int i = 0; i < COUNT; i++) kept[i] = x[threadIdx.x * COUNT + i];
      #pragma unroll
      for (int i = 0; i < COUNT; i++) x[threadIdx.x * COUNT + i] = kept[COUNT - 1 - i];
    }]]):format(attribute), {name = "k", defines = {COUNT = count}})
    return t.fails("block must be at most", function()
      kernel:launch({grid = 1, block = block}, x)
    end):match("at most (.*)")
  end
  t.is(refusal("__launch_bounds__(128)", 1, 256),
    "128 threads for k, which has __launch_bounds__(128); got 256")
  t.is(refusal("", 1, {64, 32}), "1024 threads on this GPU, got 2048")
  local by_registers = refusal("", 100, 1024)
  assert(by_registers:find("which has %d+ registers a thread; got 1024"), by_registers)
end)

t.case("a pointer to another type takes any aligned buffer", function()
  t.on_gpu()
  local set = gpu.kernel("__global__ void set(int4 *p) { *p = {1, 2, 3, 4}; }", {name = "set"})
  local x = gpu.buffer("u32", 8)
  set:launch(ONE, x:slice(4))
  t.is(x, {0, 0, 0, 0, 1, 2, 3, 4})
  t.fails("aligned to 16 bytes", function() set:launch(ONE, x:slice(1)) end)
end)

t.case("grids have three dimensions, or no blocks", function()
  t.on_gpu()
  local shape = gpu.kernel([[__global__ void shape(unsigned *out) {
    unsigned all[] = {gridDim.x, gridDim.y, gridDim.z, blockDim.x, blockDim.y, blockDim.z};
    for (int i = 0; i < 6; i++) out[i] = all[i];
  }]], {name = "shape"})
  local out = gpu.buffer("u32", 6)
  shape:launch({grid = {2, 3, 4}, block = {5, 6}}, out)
  shape:launch({grid = 0, block = 1}, out)
  t.is(out, {2, 3, 4, 5, 6, 1})
end)

t.case("defines reach the source", function()
  t.on_gpu()
  local set = gpu.kernel("__global__ void set(T *p) { p[0] = N << 1, p[1] = X, p[2] = ON; }",
    {name = "set", defines = {T = "double", N = 2^3, X = 0.1, ON = true}})
  local out = gpu.buffer("f64", 3)
  set:launch(ONE, out)
  t.is(out, {16.0, 0.1, 1.0})
end)

t.case("a kernel knows its resources, and can have more than 48 KiB of shared memory", function()
  t.on_gpu()
  local kernel = gpu.kernel([[__global__ void k(int *out, int last) {
    __shared__ volatile int fixed[256];
    extern __shared__ volatile int more[];
    fixed[last % 256] = 3, more[last] = 4;
    *out = fixed[last % 256] + more[last];
  }]], {name = "k"})
  local out = gpu.buffer("i32", 1)
  kernel:launch({grid = 1, block = 1, shared = 60000}, out, 14999)
  t.is({out[0], kernel.shared, kernel.local_bytes, kernel.registers > 0}, {7, 1024, 0, true})
end)

t.case("a kernel outlives the cache", function()
  local saxpy, x = make_saxpy(), gpu.buffer("f32", {1})
  local compiles = gpu.cache_stats().compiles
  make_saxpy()
  t.is(gpu.cache_stats().compiles, compiles)
  gpu.clear_all_caches()
  saxpy:launch(ONE, 2, x, x, 1)
  t.is({x[0], gpu.cache_stats().compiles}, {3.0, compiles + 1})
  gpu.clear_all_caches {disk = false}
end)

t.case("a launch is timed behind the gate, and explained", function()
  local saxpy, x = make_saxpy(), gpu.buffer("f32", 1)
  local function work() saxpy:launch(ONE, 0, x, x, 1) end
  t.is(gpu.timeit(work, {timeout = 0.05}).mode, "gated")
  t.is(gpu.explain(work):match("y%[i%] %+= a"), "y[i] += a")
end)

t.case("a pointer to halves warns of other floats, once for each place", function()
  t.on_gpu()
  local result = command.gpush {"-e", [[
    local k = gpu.kernel("#include <cuda_bf16.h>\n" ..
      "__global__ void k(half *, const __nv_bfloat16 *) {}", {name = "k"})
    local one, floats = {grid = 1, block = 1}, gpu.buffer("f32", 4)
    for _ = 1, 3 do k:launch(one, floats:view "u16", floats) end
    k:launch(one, floats:view "u8", floats:view "i16")
    k:launch(one, floats:view "f16", floats:view "bf16")
    gpu.sync()]]}
  command.ends(result, 0, "err",
    ":4: launch: argument 2 of k points to 16-bit floats, and got a buffer of f32")
  t.is(select(2, result.err:gsub("warning", "")), 1)
end)

t.case("16-bit floats and 128-bit integers are passed by value", function()
  t.on_gpu()
  local kernel = gpu.kernel([[
    #include <cuda_bf16.h>
    __global__ void k(half a, __nv_bfloat16 b, __int128 c, half *sum, __int128 *twice) {
      *sum = float(a) + float(b);
      *twice = 2 * c;
    }]], {name = "k"})
  local sum, twice = gpu.buffer("f16", 1), gpu.buffer("i128", 1)
  kernel:launch(ONE, 1.5, 259, {1, -1}, sum, twice)
  t.is({sum[0], twice[0]}, {261.5, {3, -2}})
  local negate = gpu.native("__int128 negate(unsigned __int128 x) { return -x; }",
    {name = "negate"})
  t.is(negate {1, 0}, {-1, 0})
end)
