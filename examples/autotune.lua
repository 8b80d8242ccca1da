-- Searches for a kernel's best block size, unrolling and grid. A wrong candidate cannot win.
local gpu = require "gpush"
if gpu.device().backend ~= "cuda" then return print("This example needs a GPU.") end

local source = [[
__global__ void saxpy(float a, const float *x, const float *y, float *out, size_t n) {
  size_t tile = size_t(blockDim.x) * UNROLL;
  for (size_t first = blockIdx.x * tile + threadIdx.x; first < n; first += gridDim.x * tile) {
    float results[UNROLL];
    for (int k = 0; k < UNROLL; k++)
      if (size_t i = first + k * blockDim.x; i < n) results[k] = a * x[i] + y[i];
    for (int k = 0; k < UNROLL; k++)
      if (size_t i = first + k * blockDim.x; i < n) out[i] = results[k];
  }
}]]

local n = 1 << 24
local x, y = gpu.random("f32", n), gpu.random("f32", n)
local expected = gpu.zip(x, y):transform("2 * x + y")

local results = gpu.tune {
  name = "saxpy",
  axes = {
    {Block = gpu.steps(64, 1024, 32)},
    {Unroll = gpu.steps(1, 16)},
    {Tiles = gpu.steps(1, 32)}, -- for each block
  },
  where = function(p) return p.Block * p.Unroll * p.Tiles <= 1 << 17 end,
  budget = 5,
  setup = function(p)
    local saxpy = gpu.kernel(source, {name = "saxpy", defines = {UNROLL = p.Unroll}})
    local out = gpu.buffer("f32", n)
    local shape = {grid = math.ceil(n / (p.Block * p.Unroll * p.Tiles)), block = p.Block}
    return function() saxpy:launch(shape, 2, x, y, out, n) end, {
      check = function() return gpu.equal(out, expected) end,
      elements = n,
      bytes = 3 * out.bytes,
      columns = {Regs = saxpy.registers},
    }
  end,
}

local best = results:best()
if best then
  print(("Best: blocks of %d threads, unrolled %d times, in %.1f us")
    :format(best.params.Block, best.params.Unroll, best.time.median * 1e6))
end
