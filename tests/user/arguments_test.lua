-- Arguments that are passed by value. tests/unit/signature_test.c has the layouts of more types.
local gpu = require "gpush"
local t = require "check"
local kernels = require "user_kernels"

local ONE = kernels.ONE
local PARAMS = [[
  struct Tile { short rows; float2 scale; };
  struct X { char tag; const float *in; Tile tiles[2]; int *outs[2]; bool flag; };]]
local PARAMS_BYTES = "!8 b T" .. (" Xi8 h Xi8 f f"):rep(2) .. " T T B Xi8"

local function params(input, first, second)
  return {7, input, {{1, {2, 3}}, {4, {5, 6}}}, {first, second}, true}
end

t.case("a struct comes from nested lists, with zeros as padding", function()
  local echo, kernel = kernels.echo(PARAMS)
  local input, out = gpu.buffer("f32", 4), gpu.buffer("i32", 4)
  local want = PARAMS_BYTES:pack(7, input.ptr, 1, 2, 3, 4, 5, 6, out.ptr + 4, 0, 1)
  t.is(echo(params(input, out:slice(1), false)), want)
  t.is(echo(want:reverse()), want:reverse())
  local mixed = params(input, out:slice(1), false)
  mixed[3][2] = ("!8 h Xi8 f f"):pack(4, 5, 6)
  t.is(echo(mixed), want)
  t.is(tostring(kernel), "kernel k({i8, f32 *, {i16, {f32, f32}}[2], i32 *[2], bool})")
end)

t.case("a wrong member is named by its place", function()
  local echo = kernels.echo(PARAMS)
  local input, out = gpu.buffer("f32", 4), gpu.buffer("i32", 4)
  local function refuses(text, value) t.fails(text, function() echo(value) end) end
  local function with(index, member)
    local value = params(input, out, out)
    value[index] = member
    return value
  end
  refuses("argument 1 of k must be a list of 5 for {i8, f32 *, ", 3)
  refuses("bool}, or a string of 72 bytes, got a list of 6", with(6, 0))
  refuses("got a table with keys", with("flag", true))
  refuses("or a string of 72 bytes, got a string of 3", "abc")
  refuses("item [1] of argument 1 of k must be a whole number from -128 to 127", with(1, 128))
  refuses("item [2] of argument 1 of k must be a buffer of f32, got one of i32", with(2, out))
  refuses("must be a buffer of f32, got nil; a null pointer is false", with(2, nil))
  refuses("must be a buffer of f32, got the string '12345678'", with(2, "12345678"))
  refuses("must be a buffer of f32, got true", with(2, true))
  refuses("item [3][2][2][1] of argument 1 of k must be a number (f32), got a table",
    with(3, {{1, {2, 3}}, {4, {{}, 6}}}))
  refuses("item [4] of argument 1 of k must be a list of 2 for i32 *[2]", with(4, {out}))
  out:free()
  refuses("item [4][1] of argument 1 of k is a buffer that has been freed", with(1, 0))
end)

t.case("the verifier is told of a struct's buffers", function()
  local _, kernel = kernels.echo(PARAMS .. "// Its variable is never asked for.")
  local value = params(gpu.buffer("f32", 1), false, gpu.buffer("i32", 3))
  t.is(kernels.uses(function() kernel:launch(ONE, value) end), "read 4, passed 12")
end)

t.case("a parameter may have 32 KB, and a lone array needs no list around it", function()
  local echo, weights = kernels.echo("struct X { float weights[8000]; };"), {}
  for i = 1, 8000 do weights[i] = i end
  local want = ("f"):rep(8000):pack(table.unpack(weights))
  assert(echo(weights) == want and echo {weights} == want)
end)

t.case("what is no plain struct comes from a string", function()
  local echo, kernel = kernels.echo("union X { int a; float b; };")
  t.is({echo "abcd", tostring(kernel)}, {"abcd", "kernel k(4 bytes)"})
  t.fails("must be a string of 4 bytes, got a list of 1; its type is no plain struct, so make its "
    .. "bytes with string.pack", function() echo {1} end)
end)

t.case("a scalar comes from its bytes, unless they spell a number", function()
  local echo = kernels.echo("using X = int;")
  t.is(echo(("i4"):pack(-5)), ("i4"):pack(-5))
  t.fails("must be a whole number from", function() echo "1024" end)
end)

t.case("kernels and native functions compute with their structs", function()
  t.on_gpu()
  local source = [[
    #include <cuda_fp16.h>
    struct Bias { char shift; const double *values; };
    struct Half { __device__ double operator()(double x) const { return x / 2; } };
    __global__ void k(double *out, float3 v, Bias bias, dim3 d, half2 h, Half f, const int &n) {
      *out = f(v.z + bias.shift + (bias.values ? *bias.values : 0) + d.y + float(h.y) + n);
    }
    #ifndef __CUDACC_RTC__
    void run(double *out, const float3 &v, Bias bias, dim3 d, half2 h, Half f, int *n,
             cudaStream_t stream) {
      k<<<1, 1, 0, stream>>>(out, v, bias, d, h, f, *n);
    }
    #endif]]
  local kernel, native = gpu.kernel(source, {name = "k"}), gpu.native(source, {name = "run"})
  local out, values, n = gpu.buffer("f64", 1), gpu.buffer("f64", {16}), gpu.buffer("i32", {32})
  kernel:launch(ONE, out, {0, 0, 1}, {2, values}, {0, 4, 0}, {0, 8}, {}, n)
  t.is(out[0], 31.5)
  native(out, {0, 0, 1}, {2, false}, {0, 4, 0}, {0, 8}, {}, n)
  t.is(out[0], 23.5)
end)

t.case("work that writes half of a struct's buffer fails its check", function()
  t.on_gpu()
  local copy = gpu.kernel([[
    struct Job { const int *in; int *out; };
    __global__ void k(Job job) { job.out[blockIdx.x] = job.in[blockIdx.x]; }]], {name = "k"})
  local x, out = gpu.random("i32", 4096), gpu.buffer("i32", 4096)
  local rows = gpu.bench {
    axes = {{Grid = {4096, 2048}}}, quiet = true, timeout = 0.05,
    check = function() return out:equal(x) end,
    setup = function(p) return function() copy:launch({grid = p.Grid, block = 1}, {x, out}) end end,
  }.rows
  t.is({rows[1].error == nil, rows[2].error == nil}, {true, false})
end)

t.case("a large parameter is timed behind the gate", function()
  t.on_gpu()
  local kernel = gpu.kernel("struct X { char c[32000]; }; __global__ void k(X) {}", {name = "k"})
  local bytes = ("x"):rep(32000)
  t.is(gpu.timeit(function() kernel:launch(ONE, bytes) end, {timeout = 0.05}).mode, "gated")
end)
