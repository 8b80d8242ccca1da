-- Times a matrix product of our own against cuBLAS's, in FLOP/s. gpush checks that the two agree.
local gpu = require "gpush"
if gpu.device().backend ~= "cuda" then return print("This example needs a GPU.") end

-- Both compute c = a b, for square matrices of floats that are stored row by row.
local product = "struct Product { const float *a, *b; float *c; int n; };\n"

-- A block of 16 x 16 threads computes a tile of 128 x 128, so each thread keeps 8 x 8 sums in
-- registers and does 64 multiply-adds for every 16 floats that it reads from shared memory.
local TILE = 128
local ours = gpu.kernel(product .. [[
__global__ void __launch_bounds__(256, 2) matmul(Product p) {
  __shared__ float4 a[8][33], b[8][32]; // a is transposed, and padded against bank conflicts.
  int thread = threadIdx.y * 16 + threadIdx.x, top = blockIdx.y * 128, left = blockIdx.x * 128;
  float sums[8][8] = {};
  for (int start = 0; start < p.n; start += 8) {
    int row = thread / 2, k = thread % 2 * 4;
    float4 from_a = *(const float4 *)&p.a[(top + row) * p.n + start + k];
    for (int i = 0; i < 4; i++) ((float *)a[k + i])[row] = (&from_a.x)[i];
    int warp = thread / 32, lane = thread % 32;
    b[warp][lane] = *(const float4 *)&p.b[(start + warp) * p.n + left + 4 * lane];
    __syncthreads();
    for (int k = 0; k < 8; k++) {
      float4 column[] = {a[k][threadIdx.y], a[k][threadIdx.y + 16]};
      float4 line[] = {b[k][threadIdx.x], b[k][threadIdx.x + 16]};
      for (int i = 0; i < 8; i++)
        for (int j = 0; j < 8; j++) sums[i][j] += ((float *)column)[i] * ((float *)line)[j];
    }
    __syncthreads();
  }
  for (int i = 0; i < 8; i++) {
    float *row = &p.c[(top + i / 4 * 64 + threadIdx.y * 4 + i % 4) * p.n + left + threadIdx.x * 4];
    for (int j = 0; j < 8; j += 4)
      *(float4 *)&row[j * 16] = {sums[i][j], sums[i][j + 1], sums[i][j + 2], sums[i][j + 3]};
  }
}]], {name = "matmul"})

-- cuBLAS stores matrices column by column, so it is asked for the transpose, b' a'.
local cublas = gpu.native(product .. [[
#include <cublas_v2.h>
#include <stdexcept>

void require(cublasStatus_t status) {
  if (status != CUBLAS_STATUS_SUCCESS) throw std::runtime_error(cublasGetStatusString(status));
}

void matmul(Product p, cudaStream_t stream) {
  static cublasHandle_t handle;
  if (!handle) require(cublasCreate(&handle));
  require(cublasSetStream(handle, stream));
  const float one = 1, zero = 0;
  require(cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, p.n, p.n, p.n, &one, p.b, p.n, p.a, p.n,
                      &zero, p.c, p.n));
}]], {name = "matmul", links = {"cublas"}})

local share, limit = ours:occupancy {block = {16, 16}}
print(("Our kernel has %d registers. Its occupancy is %.0f%%, limited by %s.")
  :format(ours.registers, 100 * share, limit))

local results = gpu.bench {
  name = "matmul",
  axes = {{N = {1024, 4096}}, {Impl = {"cublas", "ours"}}},
  compare = "Impl",
  timeout = 0.2,
  tolerance = 1e-4, -- The two add their products in different orders.
  setup = function(p)
    local n = p.N
    local a, b = gpu.random("f32", n * n, {seed = 1}), gpu.random("f32", n * n, {seed = 2})
    local c = gpu.buffer("f32", n * n)
    local shape = {grid = {n // TILE, n // TILE}, block = {16, 16}}
    return function()
      if p.Impl == "ours" then ours:launch(shape, {a, b, c, n}) else cublas {a, b, c, n} end
      return c
    end, {flops = 2 * n^3}
  end,
}
for _, row in ipairs(results.rows) do assert(row.time and not row.unchecked, row.error) end
