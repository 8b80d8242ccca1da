-- gpu.kernel with PTX, CUBINs and fatbins. What needs no driver is in tests/unit/prebuilt_test.c.
local command = require "command"
local gpu = require "gpush"
local t = require "check"

local ONE, TRITON = {grid = 1, block = 1}, "tests/fixtures/triton/"
local SOURCE = [[
struct Pair { int a; double b; };
extern "C" __global__ void scale(const float *x, float *y, int by) { *y = *x * by; }
template <class T> __global__ void mix(T *y, Pair p, unsigned long n) { *y = p.a * p.b + n; }
template __global__ void mix(double *, Pair, unsigned long);
]]
local SCALE = {"const f32*", "f32*", "i32"}

local function write(path, bytes)
  local file <close> = assert(io.open(path, "wb"))
  assert(file:write(bytes))
  return path
end

local function read(path)
  local file <close> = assert(io.open(path, "rb"))
  return file:read("a")
end

-- Builds SOURCE with nvcc, as `form`: "ptx", "cubin" or "fatbin".
local function build(folder, form, ...)
  t.on_gpu()
  if command.run {"sh", "-c", "command -v nvcc && command -v cuobjdump"}.status ~= 0 then
    t.skip("needs nvcc and cuobjdump on PATH")
  end
  local path = folder.path .. "/k." .. form
  command.prints(
    command.run {"nvcc", "-" .. form, "-o", path, write(folder.path .. "/k.cu", SOURCE), ...}, "")
  return path
end

local function on_hopper()
  t.on_gpu()
  if not gpu.kernel("__global__ void k() {}"):ptx():find("sm_90") then t.skip("needs Hopper") end
end

t.case("options are checked on any back end", function()
  local function refuses(text, options)
    t.fails(text, function() gpu.kernel({file = TRITON .. "add.cubin"}, options) end)
  end
  refuses("parameters[2] must be a type such as", {parameters = {"i32", "flaot*"}})
  refuses("parameters must be a list of strings", {parameters = "i32"})
  refuses("defines is only for source code", {defines = {N = 1}})
  t.fails("parameters is only for prebuilt code", function() gpu.kernel("", {parameters = {}}) end)
end)

for _, how in ipairs {
  {"ptx"}, {"cubin", "-arch=native"}, {"fatbin", "-arch=native"},
  {"fatbin", "-arch=native", "-Xfatbin=-compress-all"}, {"fatbin", "-arch=compute_75"},
} do
  t.case("a kernel runs from " .. table.concat(how, " "), function()
    local folder <close> = command.folder()
    local path, y = build(folder, table.unpack(how)), gpu.buffer("f32", 1)
    local scale = gpu.kernel {file = path, name = "scale", parameters = SCALE}
    scale:launch(ONE, gpu.buffer("f32", {1.5}), y, 3)
    t.is(y[0], 4.5)
    assert(scale:sass():find("FMUL"))
    t.fails("argument 1 of scale must be a buffer of f32",
      function() scale:launch(ONE, 1, y, 3) end)
  end)
end

t.case("parameters are checked against the driver's sizes, or read from a C++ name", function()
  local folder <close> = command.folder()
  local path, y = build(folder, "cubin", "-arch=native"), gpu.buffer("f64", 1)
  local function load(name, parameters)
    return gpu.kernel {file = path, name = name, parameters = parameters}
  end
  t.fails("scale has 3 parameters, of 8, 8 and 4 bytes; give their types",
    function() load "scale" end)
  t.fails("and the option parameters lists 2", function() load("scale", {"f32*", "f32*"}) end)
  t.fails("parameter 3 of scale has 4 bytes, and parameters[3], 'i64', has 8",
    function() load("scale", {"f32*", "f32*", "i64"}) end)
  t.fails("parameter 1 of mix is a pointer",
    function() load("mix", {"i64", "bytes[16]", "u64"}) end)
  t.fails("\n  mix<double>", function() load() end)
  load("mix", {"double *", "(i32,f64)", "size_t"}):launch(ONE, y, {2, 1.5}, 10)
  t.is(y[0], 13.0)
  load("mix<double>"):launch(ONE, y, string.pack("!i4d", 3, 1.5), 1)
  t.is(y[0], 5.5)
  t.fails("holds no PTX", function() load("mix"):ptx() end)
end)

t.case("a kernel's own PTX loads again", function()
  t.on_gpu()
  local folder <close> = command.folder()
  local ptx = gpu.kernel(SOURCE, {name = "scale"}):ptx()
  local y = gpu.buffer("f32", {2})
  gpu.kernel {file = write(folder.path .. "/k.ptx", ptx), parameters = SCALE}:launch(ONE, y, y, 4)
  t.is(y[0], 8.0)
end)

t.case("a truncated or foreign file is refused, and the GPU still works", function()
  local folder <close> = command.folder()
  local function refuses(text, name, bytes)
    local path = write(folder.path .. "/" .. name, bytes)
    t.fails(text, function() gpu.kernel {file = path, name = "scale", parameters = SCALE} end)
  end
  on_hopper()
  local fatbin, ptx = read(build(folder, "fatbin", "-arch=native")), read(build(folder, "ptx"))
  refuses("is truncated", "x.fatbin", fatbin:sub(1, -100))
  refuses("is damaged", "x.fatbin", fatbin:sub(1, 16) .. ("x"):rep(#fatbin - 16))
  refuses("cannot compile the PTX", "x.ptx", ptx:sub(1, -100))
  refuses("is for sm_80, and this GPU is sm_90", "x.cubin",
    read(build(folder, "cubin", "-arch=sm_80")))
  refuses("it has a CUBIN for sm_80", "x.fatbin",
    read(build(folder, "fatbin", "-gencode=arch=compute_80,code=sm_80")))
  t.is(gpu.counting():take(4):sum(), 6)
end)

t.case("Triton's kernels run, with their hidden parameters and shared memory", function()
  on_hopper()
  t.needs_cuda(12.8) -- For the version of the PTX.
  local x, out = gpu.constant(0.5, "f32"):take(2048):collect(), gpu.buffer("f32", 2048)
  for _, name in ipairs {"add.cubin", "add.ptx"} do
    local add = gpu.kernel {file = TRITON .. name, parameters = {"f32*", "f32*", "f32*", "i32"}}
    out:fill(0)
    add:launch({grid = 2, block = 128}, x, x, out, 2001)
    t.is(out:sum(), 2001.0)
    t.fails("block must be 128 for add", function()
      add:launch({grid = 2, block = 64}, x, x, out, 2001)
    end)
  end
  local row_sum = gpu.kernel {file = TRITON .. "row_sum.cubin", parameters = {"f32*", "f32*"}}
  row_sum:launch({grid = 2, block = 256}, x, out)
  t.is(out:slice(0, 2), {512.0, 512.0})
end)

t.case("Triton's CUBIN runs without its metadata, once it has its shared memory", function()
  on_hopper()
  local folder <close> = command.folder()
  local x, out = gpu.constant(0.5, "f32"):take(1024):collect(), gpu.buffer("f32", 1)
  local row_sum = gpu.kernel {
    file = write(folder.path .. "/k.cubin", read(TRITON .. "row_sum.cubin")),
    parameters = {"const f32*", "f32*"},
  }
  t.fails("uses dynamic shared memory",
    function() row_sum:launch({grid = 1, block = 256}, x, out) end)
  row_sum:launch({grid = 1, block = 256, shared = 1024}, x, out)
  t.is(out[0], 512.0)
  gpu.kernel {
    file = write(folder.path .. "/add.cubin", read(TRITON .. "add.cubin")),
    parameters = {"f32*", "f32*", "f32*", "i32"},
  }:launch({grid = 1, block = 128}, x, x, out, 1)
  t.is(out[0], 1.0)
end)
