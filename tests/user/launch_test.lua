-- Clusters, cooperative launches and occupancy.
local gpu = require "gpush"
local t = require "check"
local kernels = require "user_kernels"

local function on_hopper()
  t.on_gpu()
  if tonumber(tostring(gpu.device().architecture):match("%d+")) < 90 then t.skip("needs sm_90") end
end

local function refuses(kernel, text, shape, ...)
  local arguments = {...}
  return t.fails(text, function() kernel:launch(shape, table.unpack(arguments)) end)
end

t.case("occupancy gives a share, its limit and the blocks on an SM", function()
  local kernel = kernels.build("__global__ void k() {}")
  t.is(kernel:occupancy {block = {32, 8}, grid = 7}, 1.0)
  t.is(select(2, kernel:occupancy {block = 256}), "warps")
  t.is(select(2, kernel:occupancy {block = 32}), "blocks")
  local share, limit, blocks = kernel:occupancy {block = 64, shared = 60000}
  t.is({share < 0.2, limit, blocks > 0}, {true, "shared memory", true})
  t.fails("occupancy: shared must be at most", function()
    kernel:occupancy {block = 1, shared = 1 << 20}
  end)
  t.fails("block must be at most 1024", function() kernel:occupancy {block = {64, 64}} end)
  t.fails("did you mean 'block'?", function() kernel:occupancy {blok = 1} end)
end)

t.case("a launch that cannot run is refused with its cause", function()
  local kernel = kernels.build("__global__ void k() {}")
  refuses(kernel, "cluster must be a whole number from 1 to", {grid = 1, block = 1, cluster = 0})
  refuses(kernel, "cooperative must be true or false", {grid = 1, block = 1, cooperative = 1})
  refuses(kernel, "so all its blocks must be resident at once",
    {grid = {1 << 30, 65535, 65535}, block = 32, cooperative = true})
  if not t.is_shim() then on_hopper() end
  refuses(kernel, "grid must be a multiple of k's cluster of {2, 2} in each dimension, got {4, 3}",
    {grid = {4, 3}, block = 1, cluster = {2, 2}})
  for _, cluster in ipairs {17, {1 << 30, 65535, 65535}} do
    local message = refuses(kernel, "cluster must be at most ",
      {grid = cluster, block = 1, cluster = cluster})
    assert(message:find("most 8 blocks") or message:find("most 16 blocks"), message)
  end
  kernel:launch {grid = 0, block = 1, cluster = 2, cooperative = true}
end)

-- Each block writes its number to the next block of its cluster.
local RING = [[
  __global__ void ATTRIBUTE k(int *out) {
    __shared__ int got;
    unsigned next = (__clusterRelativeBlockRank() + 1) % __clusterSizeInBlocks();
    __cluster_barrier_arrive(), __cluster_barrier_wait();
    *(int *)__cluster_map_shared_rank(&got, next) = blockIdx.x;
    __cluster_barrier_arrive(), __cluster_barrier_wait();
    out[blockIdx.x] = got;
  }]]

local function ring(attribute)
  on_hopper()
  return gpu.kernel((RING:gsub("ATTRIBUTE", attribute)), {name = "k"}), gpu.buffer("i32", 4)
end

t.case("the blocks of a cluster share memory, on either stream", function()
  local kernel, out = ring("")
  kernel:launch({grid = 4, block = 1, cluster = 4}, out)
  t.is(out, {3, 0, 1, 2})
  local side = gpu.stream()
  kernel:launch({grid = 4, block = 1, cluster = 2, stream = side}, out)
  side:sync()
  t.is(out, {1, 0, 3, 2})
  for _, shared in ipairs {0, 90000} do
    local shape = {grid = 64, block = 1024, cluster = 64, shared = shared}
    local limit = tonumber(refuses(kernel, "cluster must be", shape, out):match("at most (%d+)"))
    shape.grid, shape.cluster, out = limit, limit, gpu.buffer("i32", limit)
    kernel:launch(shape, out)
    t.is(out[0], limit - 1)
  end
end)

t.case("__cluster_dims__ sets the cluster, or asks for one", function()
  local kernel, out = ring("__cluster_dims__(2)")
  kernel:launch({grid = 4, block = 1}, out)
  kernel:launch({grid = 4, block = 1, cluster = 2}, out)
  t.is(out, {1, 0, 3, 2})
  refuses(kernel, "multiple of k's cluster of 2", {grid = 3, block = 1}, out)
  refuses(kernel, "cluster must be 2 for k, which has __cluster_dims__; got 4",
    {grid = 4, block = 1, cluster = 4}, out)
  kernel = ring("__cluster_dims__()")
  refuses(kernel, "its launch needs the option cluster", {grid = 4, block = 1}, out)
  kernel:launch({grid = 4, block = 1, cluster = 4}, out)
  t.is(out, {3, 0, 1, 2})
  refuses(ring("__cluster_dims__(32)"), "k has a cluster of 32, which is more than this GPU",
    {grid = 32, block = 1}, out)
  refuses(ring("__launch_bounds__(32, 1, 2)"), "cluster must be at most 2 blocks",
    {grid = 4, block = 1, cluster = 4}, out)
end)

t.case("too much local memory is refused", function()
  t.on_gpu()
  local kernel = gpu.kernel([[
    __global__ void k(int i) { volatile float a[200000]; a[i] = a[i + 1]; }]])
  refuses(kernel, "bytes of local memory for each thread", {grid = 1, block = 1}, 0)
end)

t.case("__block_size__ fixes the block, and makes the grid count clusters", function()
  t.needs_cuda(13.0)
  local kernel, out = ring("__block_size__((32, 2, 1), (2, 1, 1))")
  refuses(kernel, "block must be {32, 2} for k, which was built for that size; got 64",
    {grid = 1, block = 64}, out)
  kernel:launch({grid = 1, block = {32, 2}}, out)
  t.is(out, {1, 0, 0, 0})
end)

t.case("a kernel that synchronizes its grid is launched cooperatively", function()
  t.on_gpu()
  local kernel = gpu.kernel([[
    #include <cooperative_groups.h>
    __global__ void k(int *count, int *seen) {
      if (threadIdx.x == 0) atomicAdd(count, 1);
      cooperative_groups::this_grid().sync();
      if (blockIdx.x == 0) *seen = *(volatile int *)count;
    }]], {name = "k"})
  local count, seen, side = gpu.buffer("i32", 1), gpu.buffer("i32", 1), gpu.stream()
  local function blocks_seen(shape)
    count:fill(0)
    kernel:launch(shape, count, seen)
    side:sync()
    return seen[0]
  end
  for _, shared in ipairs {0, 40000} do
    local limit = select(3, kernel:occupancy {block = 96, shared = shared}) * gpu.device().sm_count
    refuses(kernel, ("grid must be at most %d blocks, got %d: the launch is cooperative because")
      :format(limit, limit + 1), {grid = limit + 1, block = 96, shared = shared}, count, seen)
    t.is(blocks_seen {grid = limit, block = 96, shared = shared}, limit)
  end
  t.is(blocks_seen {grid = 8, block = 96, cooperative = true, stream = side}, 8)
  t.is(gpu.timeit(function() kernel:launch({grid = 8, block = 96}, count, seen) end,
    {timeout = 0.05, reset = function() count:fill(0) end}).mode, "gated")
  on_hopper()
  local limit = refuses(kernel, "resident", {grid = 1 << 20, block = 96, cluster = 4}, count, seen)
  limit = tonumber(limit:match("at most (%d+)"))
  t.is(blocks_seen {grid = limit, block = 96, cluster = 4}, limit)
end)

t.case("a grid too large to be resident runs if it may not reach grid.sync()", function()
  t.on_gpu()
  local kernel, count = gpu.kernel [[
    #include <cooperative_groups.h>
    __global__ void k(int *count, bool syncs) {
      atomicAdd(count, 1);
      if (syncs) cooperative_groups::this_grid().sync();
    }]], gpu.buffer("i32", 1)
  kernel:launch({grid = 100000, block = 1}, count, false)
  kernel:launch({grid = 8, block = 1}, count, true)
  t.is(count[0], 100008)
  refuses(kernel, "resident", {grid = 100000, block = 1, cooperative = true}, count, true)
end)
