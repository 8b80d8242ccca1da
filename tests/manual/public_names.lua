-- Every name that scripts and users rely on. Add to these lists; taking a name away breaks someone.
-- Flags and settings are in public_settings.lua, which a script keeps up to date.
local settings = require "public_settings"

local ALGORITHM = " impl check_bounds"
local TIMING = " " .. settings.measurement
local BUILD = " name defines include options"

local METHODS = [[ save view totable collect free transform zip permutation reverse strided slice
  take transform_output sequence fill copy equal select select_flagged unique partition reduce
  inclusive_scan exclusive_scan sort ranges repeats run_lengths reduce_by_key
  sum min max argmin argmax count where find segment_ids top_k merge lower_bound upper_bound
  histogram]]

return {
  gpu = METHODS .. [[ sizeof i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 bool buffer random load wrap
    f16 bf16 i128 u128
    erf log1p expm1 rsqrt fma popcount clz random_segments
    tensor_map
    counting constant shuffle discard copy_batched memcpy_batched timeit versus bench pow2 steps
    inspect tune merge_results
    results compare kernel native stream explain device devices impls sync memory configure
    cache_stats clear_all_caches clear_disk_cache version]],

  options = {
    ["gpu.buffer"] = "memory",
    ["gpu.random"] = "min max seed entropy probability distribution mean stdev exponent",
    ["gpu.random_segments"] = "min max count distribution exponent type seed",
    ["gpu.load"] = "type name",
    ["gpu.save"] = "name",
    ["gpu.sequence"] = ALGORITHM,
    ["gpu.fill"] = ALGORITHM,
    ["gpu.copy"] = "out" .. ALGORITHM,
    ["gpu.equal"] = "tolerance absolute_tolerance" .. ALGORITHM,
    ["gpu.select"] = "out inplace" .. ALGORITHM,
    ["gpu.select_flagged"] = "out inplace" .. ALGORITHM,
    ["gpu.unique"] = "equal values out inplace" .. ALGORITHM,
    ["gpu.partition"] = "out" .. ALGORITHM,
    ["gpu.run_lengths"] = "equal out" .. ALGORITHM,
    ["gpu.reduce_by_key"] = "equal out" .. ALGORITHM,
    ["gpu.reduce"] = "init out segments" .. ALGORITHM,
    ["gpu.sum"] = "init out segments" .. ALGORITHM,
    ["gpu.min"] = "init out segments" .. ALGORITHM,
    ["gpu.max"] = "init out segments" .. ALGORITHM,
    ["gpu.argmin"] = "out segments" .. ALGORITHM,
    ["gpu.argmax"] = "out segments" .. ALGORITHM,
    ["gpu.count"] = "out" .. ALGORITHM,
    ["gpu.where"] = "out" .. ALGORITHM,
    ["gpu.find"] = "out" .. ALGORITHM,
    ["gpu.inclusive_scan"] = "init out segments keys equal" .. ALGORITHM,
    ["gpu.exclusive_scan"] = "init out segments keys equal" .. ALGORITHM,
    ["gpu.sort"] = "values out descending values_out method segments" .. ALGORITHM,
    ["gpu.top_k"] = "values out smallest sorted segments" .. ALGORITHM,
    ["gpu.merge"] = "out" .. ALGORITHM,
    ["gpu.lower_bound"] = "out" .. ALGORITHM,
    ["gpu.upper_bound"] = "out" .. ALGORITHM,
    ["gpu.histogram"] = "min max out" .. ALGORITHM,
    ["gpu.copy_batched"] = ALGORITHM,
    ["gpu.memcpy_batched"] = ALGORITHM,
    ["gpu.timeit"] = TIMING,
    ["gpu.versus"] = TIMING,
    ["gpu.inspect"] = "reset counters flush sync",
    ["gpu.bench"] = "setup name axes compare where precompile quiet" .. TIMING,
    StateOptions = "columns teardown" .. TIMING,
    ["gpu.tune"] = "setup name axes where budget tries seed precompile quiet" .. TIMING,
    ["gpu.results"] = "benchmark",
    ["gpu.compare"] = "threshold min_difference benchmark axis",
    ["gpu.kernel"] = "compiler parameters" .. BUILD,
    ["gpu.native"] = "links" .. BUILD,
    ["gpu.explain"] = "as whole",
    ["gpu.configure"] = settings.settings,
    ["gpu.clear_all_caches"] = "disk",
    ["kernel:launch"] = "grid block shared stream cluster cooperative",
    ["kernel:occupancy"] = "block shared grid",
    ["gpu.tensor_map"] = "shape box strides swizzle l2_promotion",
    ["measurement:histogram"] = "bins ascii",
    ["comparison:save"] = "format",
    ["results:plot"] = "x y ascii",
    ["results:save"] = "format x y jsonbin",
  },

  -- Fields and methods.
  members = {
    Buffer = "type bytes ptr" .. METHODS,
    Device = [[backend name index memory architecture sm_count l2_bytes peak_bandwidth bus_width
      ecc]],
    Memory = "used free total",
    CacheStats = "compiles memory_hits disk_hits compile_seconds",
    Measurement = [[median ci mean stdev min q1 q3 max samples batch walltime clock throttled
      timed_out elements bytes bandwidth utilization mode flush device backend sample_count
      item_rate google_timer histogram suspect unchecked_reason flops output_in_l2
      dram_read dram_written l2_hit_rate occupancy sectors_per_load counters uncounted_reason]],
    Inspection = "launches findings time device note",
    Launch = [[kind name time stream bytes full_name grid block registers shared max_occupancy
      occupancy_limit occupancy dram_read dram_written utilization l2_hit_rate sectors_per_load
      counters]],
    Versus = "old new speedup low high verdict unchecked unchecked_reason",
    Results = "name device rows ties benchmarks finished best plot save",
    Collection = "benchmarks rows best plot save",
    Row = [[params time skipped error columns baseline speedup low high verdict unchecked
      unchecked_reason suspect standing search_time]],
    Comparison = "rows unmatched warnings regressed problem passed save",
    Difference = "benchmark params ref new speedup low high verdict problem regressed",
    Kernel = "registers local_bytes shared log ptx sass launch occupancy symbol",
    Stream = "sync",
  },

  types = [[i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 bool int8 int16 int32 int64 uint8 uint16 uint32
    uint64 int8_t int16_t int32_t int64_t uint8_t uint16_t uint32_t uint64_t byte short int unsigned
    size_t float32 float64 float double boolean
    f16 bf16 half float16 bfloat16 i128 u128 int128 uint128 int128_t uint128_t]],

  flags = settings.flags,

  variables = [[GPUSH_BACKEND GPUSH_CACHE_DIR GPUSH_CACHE_SIZE GPUSH_CXX CUDA_HOME CUDA_PATH
    XDG_CACHE_HOME XDG_CONFIG_HOME XDG_STATE_HOME TMPDIR NO_COLOR TERM LC_ALL LC_CTYPE LANG]],
}
