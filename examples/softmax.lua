-- A softmax over each row of a bf16 matrix. Its result is checked against plain Lua, it is timed,
-- and gpu.inspect says what bounds it.
local gpu = require "gpush"
if gpu.device().backend ~= "cuda" then return print("This example needs a GPU.") end

local ROWS, COLUMNS, ITEMS = 16384, 4096, 16
local THREADS = COLUMNS // ITEMS

-- A block holds its row in registers, so each item is read once and written once.
local softmax = gpu.kernel([[
#include <cuda_bf16.h>

// With __nv_bfloat162, whose copy constructor is not trivial, a Vector would take four loads.
struct alignas(16) Vector { __nv_bfloat162_raw pairs[4]; };
constexpr int VECTORS = ITEMS / 8, WARPS = THREADS / 32;

// Every thread gets the result. Each instantiation has shared memory of its own.
template <class Op> __device__ float reduce_block(float value, Op op) {
  __shared__ float partials[WARPS];
  for (int step = 16; step > 0; step /= 2) value = op(value, __shfl_xor_sync(~0u, value, step));
  if (threadIdx.x % 32 == 0) partials[threadIdx.x / 32] = value;
  __syncthreads();
  value = partials[0];
  for (int warp = 1; warp < WARPS; warp++) value = op(value, partials[warp]);
  return value;
}

__global__ void softmax(const Vector *x, Vector *y) {
  size_t first = size_t(blockIdx.x) * THREADS * VECTORS + threadIdx.x;
  float2 items[VECTORS][4];
  for (int v = 0; v < VECTORS; v++) {
    Vector loaded = x[first + v * THREADS];
    for (int p = 0; p < 4; p++) items[v][p] = __bfloat1622float2(loaded.pairs[p]);
  }

  float top = items[0][0].x, sum = 0;
  for (auto &vector : items)
    for (float2 pair : vector) top = fmaxf(top, fmaxf(pair.x, pair.y));
  top = reduce_block(top, [](float a, float b) { return fmaxf(a, b); });
  for (auto &vector : items)
    for (float2 &pair : vector) {
      pair = {__expf(pair.x - top), __expf(pair.y - top)};
      sum += pair.x + pair.y;
    }
  float scale = 1 / reduce_block(sum, [](float a, float b) { return a + b; });

  for (int v = 0; v < VECTORS; v++) {
    Vector scaled;
    for (int p = 0; p < 4; p++)
      scaled.pairs[p] = __floats2bfloat162_rn(items[v][p].x * scale, items[v][p].y * scale);
    y[first + v * THREADS] = scaled;
  }
}]], {name = "softmax", defines = {THREADS = THREADS, ITEMS = ITEMS}})

local x = gpu.random("bf16", ROWS * COLUMNS, {distribution = "normal", stdev = 3})
local y = gpu.buffer("bf16", #x)

---@param items number[]
---@return number[]
local function reference(items)
  local top, sum, result = math.max(table.unpack(items)), 0, {}
  for _, item in ipairs(items) do sum = sum + math.exp(item - top) end
  for i, item in ipairs(items) do result[i] = math.exp(item - top) / sum end
  return result
end

-- Lua is too slow for all the rows, so this takes 128 of them, from the first to the last. A bf16
-- has 8 bits of precision.
local function check()
  for row = 0, ROWS - 1, (ROWS - 1) // 127 do
    local want = gpu.buffer("f32", reference(x:slice(row * COLUMNS, COLUMNS):totable()))
    local got = y:slice(row * COLUMNS, COLUMNS):transform(gpu.f32)
    if not got:equal(want, {tolerance = 2 ^ -7}) then return nil, "row " .. row .. " is wrong" end
  end
  return true
end

local function work() softmax:launch({grid = ROWS, block = THREADS}, x, y) end

print(gpu.timeit(work, {check = check, outputs = {y}, elements = #x, bytes = x.bytes + y.bytes}))
print("The result agrees with Lua's.\n")
print(gpu.inspect(work))
