-- The shim catches broken kernels: each case replaces a piece of the real source. The search for
-- that piece ignores white space and comments.
local t = require "check"
local command = require "command"

local RUN = command.program:gsub("gpush$", "run")

-- About 110 tiles, one per block, with a partial last tile. The right answer has a closed form.
local SELECT = [[
  local n = 2000001
  local x = gpu.sequence(gpu.buffer("u16", n))
  local kept = x:select(function(v) return v % 4 == 0 end)
  print(gpu.equal(kept, gpu.counting(0, 4, "u16"):take((n + 3) // 4)) and "right" or "wrong")
]]

local MISALIGNED_COPY = [[gpu.copy(gpu.buffer("i32", 10000):slice(1), gpu.buffer("i32", 9999))]]

local function run_mutated(script, old, new, setting)
  local result = command.run {
    "env", "-u", "ASAN_OPTIONS", "-u", "UBSAN_OPTIONS", "GPUSH_SIMT_REPLACE=" .. old,
    "GPUSH_SIMT_WITH=" .. new, setting or "GPUSH_SIMT_SEED=0", RUN, "-e", script,
  }
  assert(result.err:find("mutated a kernel", 1, true), "no kernel has the text " .. old)
  return result
end

t.case("the shim is not taken for a real GPU", function()
  t.is(require("gpush").device().backend, "cuda")
  t.is(t.is_real_gpu(), false)
  t.is(t.impls(), {"gpush"})
end)

t.case("the select is right as it is", function()
  command.prints(command.run {RUN, "-e", SELECT}, "right\n")
end)

t.case("a look-back that stops at 32 tiles gives a wrong result", function()
  local old = "if (nearest < WARP) return sum"
  local new = "if (nearest == WARP) return sum; else return sum"
  command.prints(run_mutated(SELECT, old, new), "wrong\n")
end)

t.case("a missing barrier gives a wrong result", function()
  local old, new = "__syncthreads(); i64 before = shared()", "i64 before = shared()"
  local result = run_mutated(SELECT, old, new)
  assert(result.out == "wrong\n" or result.err:find("AddressSanitizer"), result.out .. result.err)
end)

t.case("tiles that never publish are a deadlock", function()
  local old = "store_relaxed(descriptors.of(tile),"
  local result = run_mutated(SELECT, old, "if (tile) " .. old)
  command.ends(result, 1, "err", "deadlock", "device/look_back.cuh:")
end)

t.case("a barrier that some threads miss is reported", function()
  local result = run_mutated(SELECT, "__syncthreads();", "if (threadIdx.x) __syncthreads();")
  command.ends(result, 1, "err", "divergent barrier", "device/rank.cuh:")
end)

t.case("a read past the end of a buffer is reported", function()
  local result = run_mutated(MISALIGNED_COPY, "load_if(k < count,", "load_if(k <= count,")
  command.ends(result, 1, "err", "heap-buffer-overflow", "device/vector.cuh:")
end)

t.case("a misaligned wide load is reported", function()
  local result = run_mutated(MISALIGNED_COPY, "u64(address) % chunk_size<V> == 0", "true")
  command.ends(result, 1, "err", "misaligned address", "device/vector.cuh:")
end)

t.case("code that only NVRTC rejects fails when NVRTC is asked", function()
  local old, new = "__ldca(from)", "no_such_load(from)"
  command.prints(run_mutated(MISALIGNED_COPY, old, new), "")
  local result = run_mutated(MISALIGNED_COPY, old, new, "GPUSH_SIMT_NVRTC=1")
  command.ends(result, 1, "err", "the toolkit's NVRTC failed", "no_such_load")
end)

-- The scan's kernel is replaced by one in which odd blocks lay out their tiles in another way.
t.case("one kernel can use the block-level parts with two tilings", function()
  local script = [[
    local x = gpu.fill(gpu.buffer("i32", 30001), 1)
    print(gpu.equal(x:inclusive_scan(), gpu.counting(1):take(#x)))
  ]]
  command.prints(run_mutated(script, "KERNEL(THREADS, BLOCKS_PER_SM) scan_tiles(ARGUMENTS)", [[
    template <class T> INLINE void scan_as(const Arguments &a) {
      using S = BlockScan<T, Total, Join>;
      auto &shared = *(typename S::Shared *)shared_memory();
      S block = {shared, {a}, T::warp_striped(blockIdx.x, a.length)};
      auto items = get_tile(a.in, block.own, guard_for(a));
      auto prefix = [&](Total sum) {
        return look_back(descriptors_for<Total>(a), sum, initial(a), block.join);
      };
      block.scan(items, T::size(blockIdx.x, a.length), prefix, [&](int v, Partial<Total> before) {
        block.template put_vector<false>(a.out, items, v, before, guard_for(a));
      });
    }
    KERNEL(THREADS) scan_tiles(ARGUMENTS) {
      using Other = Tiling<THREADS, VECTOR_ITEMS / 2, VECTORS * 2>;
      blockIdx.x % 2 ? scan_as<Other>(arguments) : scan_as<Tile>(arguments);
    }
    INLINE void replaced(const Arguments &arguments)
  ]]), "true\n")
end)
