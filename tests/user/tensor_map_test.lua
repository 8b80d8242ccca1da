-- gpu.tensor_map.
local gpu = require "gpush"
local t = require "check"
local kernels = require "user_kernels"

local function need_tensor_maps()
  local works, problem = pcall(gpu.tensor_map, gpu.buffer("i32", 4), {box = 4})
  if not works then t.skip(assert(problem:match("^unsupported: (.*)"), problem)) end
end

t.case("each rule is named, on any back end", function()
  local x = gpu.buffer("f32", 1024)
  local function refuses(text, options, buffer)
    t.fails(text, function() gpu.tensor_map(buffer or x, options) end)
  end
  refuses("tensor_map: the first argument must be a buffer", {box = 4}, x:reverse())
  refuses("items must be scalars of up to 64 bits, got i128", {box = 4}, x:view("i128"))
  refuses("items must be scalars of up to 64 bits", {box = 4}, x:view("(f32,f32)"))
  refuses("the buffer must be aligned to 16 bytes", {box = 4}, x:slice(1))
  refuses("box must have a number for each of the shape's 1 dimensions, got 0")
  refuses("shape's 2 dimensions, got 1", {shape = {32, 32}, box = {4}})
  refuses("shape must have 1 to 5 dimensions, got 6", {shape = {1, 1, 1, 1, 1, 4}})
  refuses("shape[2] must be a whole number, got 1.5", {shape = {1, 1.5}})
  refuses("shape[1] must be from 1 to 2^32, got 0", {shape = {0, 4}, box = {1, 4}})
  refuses("box[1] must be from 1 to 256, got 260", {box = 260})
  refuses("box[2], the innermost dimension, must span a multiple of 16 bytes, got 2 items of f32",
    {shape = {32, 32}, box = {4, 2}})
  refuses("must span at most the swizzle's 64 bytes, got 128 bytes", {box = 32, swizzle = 64})
  refuses("swizzle must be 0, 32, 64 or 128 bytes, got 16", {box = 4, swizzle = 16})
  refuses("swizzle must be a number of bytes, such as 128", {box = 4, swizzle = "128B"})
  refuses("l2_promotion must be 0, 64, 128 or 256 bytes", {box = 4, l2_promotion = 32})
  refuses("stride of dimension 1 must be a multiple of 16 bytes, got 30 items of f32; pad the rows",
    {shape = {32, 30}, box = {1, 4}})
  refuses("strides[2], the innermost, must be 1", {shape = {4, 4}, box = {1, 4}, strides = {1, 4}})
  refuses("under 2^40 bytes", {shape = {1, 4}, box = {1, 4}, strides = {1 << 38, 1}})
  refuses("under 2^40 bytes", {shape = {2, 1 << 32, 1 << 32}, box = {1, 1, 4}})
  refuses("the tensor spans 1056 items, and the buffer has 1024", {shape = {33, 32}, box = {1, 4}})
  refuses("the tensor spans 1028 items", {shape = {2, 4}, box = {1, 4}, strides = {1024, 1}})
  x:free()
  refuses("the buffer has been freed", {box = 4})
end)

t.case("a map keeps its buffer, and shows it to the verifier", function()
  need_tensor_maps()
  local echo, kernel = kernels.echo("#include <cuda.h>\nstruct X { int n; CUtensorMap map; };")
  collectgarbage()
  local used, x = gpu.memory().used, gpu.buffer("i16", 1024)
  local map = gpu.tensor_map(x, {shape = {4, 64}, box = {2, 8}})
  t.is(tostring(map), "tensor map of i16, shape 4 x 64, box 2 x 8")
  t.is(kernels.uses(function() kernel:launch(kernels.ONE, {1, map}) end), "passed 512")
  -- The map ends the struct. Its alignment is 64 in CUDA 12, and 128 in CUDA 13.
  local bytes = echo {1, map}
  t.is(("T"):unpack(bytes, -128), x.ptr)
  t.fails("item [2] of argument 1 of k must be a tensor map from gpu.tensor_map, or a string",
    function() echo {1, x} end)
  t.fails("the box must fit in a block's", function()
    gpu.tensor_map(x, {shape = {1, 2, 256}, box = {2, 256, 256}})
  end)
  x:free()
  t.fails("is a tensor map of a buffer that has been freed", function() echo {1, map} end)
  map = gpu.tensor_map(gpu.buffer("u8", 64), {box = 16})
  collectgarbage()
  t.is({gpu.memory().used - used, #echo {1, map}}, {64, #bytes})
end)

t.case("a pointer to a map gets a copy in device memory", function()
  need_tensor_maps()
  local echo = kernels.echo("#include <cuda.h>\nusing X = const CUtensorMap *;")
  local x = gpu.buffer("f32", 16)
  local map = gpu.tensor_map(x, {box = 4})
  local address = ("T"):unpack(echo(map))
  t.is({gpu.wrap(address, "i64", 16)[0], (("T"):unpack(echo(map)))}, {x.ptr, address})
end)

-- Loads the box at (x, y), and writes it out as it lies in shared memory.
local LOAD = [[
  #include <cuda.h>
  struct Params { int n; CUtensorMap map; };
  __global__ void k(PARAMETER, int x, int y, int *out, int count) {
    __shared__ alignas(1024) int box[1024];
    __shared__ alignas(8) long long barrier;
    unsigned to = __cvta_generic_to_shared(box), at = __cvta_generic_to_shared(&barrier), done = 0;
    asm volatile("mbarrier.init.shared.b64 [%0], 1; fence.proxy.async;" ::"r"(at));
    asm volatile("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;" ::"r"(at), "r"(4 * count));
    asm volatile("cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes"
                 " [%0], [%1, {%2, %3}], [%4];" ::"r"(to), "l"(MAP), "r"(x), "r"(y), "r"(at));
    for (long long start = clock64(); !done && clock64() - start < 1e9;)
      asm volatile("{.reg .pred p; mbarrier.try_wait.parity.shared.b64 p, [%1], 0;"
                   "selp.u32 %0, 1, 0, p;}" : "=r"(done) : "r"(at) : "memory");
    for (int i = 0; i < count; i++) out[i] = box[i];
  }]]

local function loader(parameter, map)
  t.on_gpu()
  need_tensor_maps()
  local kernel = gpu.kernel(LOAD, {name = "k", defines = {PARAMETER = parameter, MAP = map}})
  return function(argument, x, y, count)
    local out = gpu.buffer("i32", count)
    kernel:launch(kernels.ONE, argument, x, y, out, count)
    return out
  end
end

t.case("shape, box and strides have the outermost dimension first", function()
  local load = loader("const __grid_constant__ CUtensorMap map", "&map")
  local x = gpu.counting():take(1024):copy(gpu.buffer("i32", 1024))
  t.is(load(gpu.tensor_map(x, {shape = {8, 100}, box = {2, 4}}), 4, 3, 8),
    {304, 305, 306, 307, 404, 405, 406, 407})
  local padded = {shape = {8, 6}, strides = {100, 1}, box = {2, 4}, l2_promotion = 128}
  t.is(load(gpu.tensor_map(x, padded), 4, 7, 8), {704, 705, 0, 0, 0, 0, 0, 0})
  t.is(load(gpu.tensor_map(x, {shape = {2, 4}, strides = {0, 1}, box = {2, 4}}), 0, 0, 8),
    {0, 1, 2, 3, 0, 1, 2, 3})
  -- A swizzle moves each 16 bytes by the number of their 128, within its own width.
  for _, swizzle in ipairs {32, 64, 128} do
    local width = swizzle // 4
    local map = gpu.tensor_map(x, {shape = {32, width}, box = {32, width}, swizzle = swizzle})
    local got = load(map, 0, 0, 32 * width):totable()
    for i = 0, #got - 1 do t.is(got[i + 1], i ~ (i // 32 % (swizzle // 16)) * 4) end
  end
end)

t.case("a map works within a struct, and through a pointer", function()
  local in_struct = loader("const __grid_constant__ Params p", "&p.map")
  local x = gpu.counting():take(64):copy(gpu.buffer("i32", 64))
  local map = gpu.tensor_map(x, {shape = {4, 16}, box = {1, 4}})
  t.is(in_struct({1, map}, 4, 1, 4), {20, 21, 22, 23})
  t.is(loader("const CUtensorMap *map", "map")(map, 8, 2, 4), {40, 41, 42, 43})
end)

t.case("the driver takes every type and rank, at the limits of the rules", function()
  t.on_gpu()
  need_tensor_maps()
  local bytes = gpu.buffer("u8", 4096)
  for type in ("i8 u8 bool i16 u16 f16 bf16 i32 u32 f32 i64 u64 f64"):gmatch("%S+") do
    local shape, box = {16}, {16}
    for _ = 1, 5 do
      local map = gpu.tensor_map(bytes:view(type), {shape = shape, box = box})
      t.is(tostring(map):match("of (%w+)"), type)
      table.insert(shape, 1, 2)
      table.insert(box, 1, 3)
    end
  end
  gpu.tensor_map(bytes:slice(16), {box = 128, swizzle = 128, l2_promotion = 256})
  gpu.tensor_map(bytes, {shape = {1, 1}, strides = {(1 << 40) - 16, 1}, box = {256, 256}})
  gpu.tensor_map(bytes, {shape = {1 << 32, 16}, strides = {0, 1}, box = {1, 16}})
  gpu.tensor_map(gpu.buffer("u8", 16, {memory = "pinned"}), {box = 16})
end)
