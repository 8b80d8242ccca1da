-- Copies a matrix with Hopper's tensor memory accelerator (TMA), and compares that with gpush's own
-- copy. One thread of each block moves a whole tile to shared memory and back. The kernel needs
-- CUDA 12.5 or later, for its functions from <cuda/ptx>.
local gpu = require "gpush"
if gpu.device().backend ~= "cuda" then return print("This example needs a GPU.") end

local source = [[
#include <cuda.h>
#include <cuda/ptx>
namespace ptx = cuda::ptx;

__global__ void copy_tiles(const __grid_constant__ CUtensorMap from,
                           const __grid_constant__ CUtensorMap to) {
  __shared__ alignas(128) float tile[TILE_ROWS][TILE_COLUMNS];
  __shared__ uint64_t loaded;
  // A tile's coordinates have the innermost dimension first: the reverse of `shape`.
  const int32_t corner[] = {int(blockIdx.x) * TILE_COLUMNS, int(blockIdx.y) * TILE_ROWS};

  ptx::mbarrier_init(&loaded, 1);
  ptx::fence_proxy_async(ptx::space_shared);
  ptx::mbarrier_arrive_expect_tx(ptx::sem_release, ptx::scope_cta, ptx::space_shared, &loaded,
                                 sizeof tile);
  ptx::cp_async_bulk_tensor(ptx::space_cluster, ptx::space_global, tile, &from, corner, &loaded);
  while (!ptx::mbarrier_try_wait_parity(&loaded, 0)) {}

  ptx::cp_async_bulk_tensor(ptx::space_global, ptx::space_shared, &to, corner, tile);
  ptx::cp_async_bulk_commit_group();
  ptx::cp_async_bulk_wait_group_read(ptx::n32_t<0>());
}]]

-- The tiles at the edges overhang the matrix, and the TMA leaves out what is beyond it.
local rows, columns, tile_rows, tile_columns = 8000, 10000, 16, 256
local layout = {shape = {rows, columns}, box = {tile_rows, tile_columns}}
local x, out = gpu.random("f32", rows * columns), gpu.buffer("f32", rows * columns)

local has_tma, from = pcall(gpu.tensor_map, x, layout)
if not has_tma then return print(assert(tostring(from):match("^unsupported: .*"), from)) end
local to = gpu.tensor_map(out, layout)

local copy_tiles = gpu.kernel(source, {
  name = "copy_tiles", defines = {TILE_ROWS = tile_rows, TILE_COLUMNS = tile_columns},
})
local shape = {grid = {math.ceil(columns / tile_columns), math.ceil(rows / tile_rows)}, block = 1}
local work = {
  gpush = function() x:copy(out) end,
  tma = function() copy_tiles:launch(shape, from, to) end,
}

local results = gpu.bench {
  name = "copy",
  axes = {{Impl = {"gpush", "tma"}}},
  compare = "Impl",
  timeout = 0.2,
  check = function() return gpu.equal(out, x) end,
  setup = function(p) return work[p.Impl], {bytes = 2 * x.bytes} end,
}
for _, row in ipairs(results.rows) do assert(row.time, row.error) end
