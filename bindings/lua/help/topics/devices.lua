-- The help on devices, gpu.configure and the compile cache.
local import = ...
local definitions = import "config/definitions"

local settings = {}
for i, row in ipairs(definitions.settings) do
  settings[i] = definitions.help_option(row)
  if row.scope == "measurement" then
    settings[i][3], settings[i].default = "Overrides that option of every measurement.", nil
  end
end

return {
  title = "Devices and caches",
  page = "devices.md",

  {
    "gpu.device() -> Device",
    text = "The device in use. The call opens the device if it is not yet open.",
    example = [[
      local device = gpu.device()
      print(device.backend, device.name)]],
  },
  {
    "gpu.devices() -> Device[]",
    text = "Lists each GPU and then the host. It opens none of them.",
    example = [[
      local all = gpu.devices()
      print(all[#all].backend)   --> host]],
  },
  {
    class = "Device",
    text = "A GPU, or the host. On the host the numbers after `memory` are 0.",
    fields = {
      {"backend", [["cuda"|"host"]], "Whether the device is a GPU or the host."},
      {"name", "string", "The name that results show."},
      {"index", "integer", "The device's number, for `--device`."},
      {"memory", "integer", "The size of its memory, in bytes."},
      {"architecture", "integer", "The compute capability: 90 for sm_90."},
      {"sm_count", "integer", "The number of multiprocessors."},
      {"l2_bytes", "integer", "The size of the L2 cache, in bytes."},
      {"peak_bandwidth", "number", "Bytes a second: 2 x memory clock x bus width."},
      {"bus_width", "integer", "The width of the memory bus, in bits."},
      {"ecc", "boolean", "Whether the memory's error correction is on."},
    },
  },
  {
    "gpu.impls() -> string[]",
    text = [[The values of `impl` that can run here, `"cub"` first, so that it is a sweep's
      baseline.]],
    example = [[
      local impls = gpu.impls()
      print(impls[#impls])   --> gpush]],
  },
  {
    "gpu.sync()",
    text = [[Waits for the queued work, and raises its first fault. gpush does the same when a value
      is read, and at the end of a script, an entry at the prompt or a measurement.]],
    example = [[
      gpu.transform({1, 0}, "6 // x"):collect()
      print((pcall(gpu.sync)))   --> false]],
  },
  {
    "gpu.memory() -> Memory",
    text = "How much of the device's memory is in use.",
    example = [[
      local x = gpu.buffer("u8", 1000)
      print(gpu.memory().used >= x.bytes)   --> true]],
  },
  {
    class = "Memory",
    text = "What `gpu.memory` gives, in bytes.",
    fields = {
      {"used", "integer", "The memory of buffers that are not yet freed or collected."},
      {"free", "integer", "The memory that is left to allocate."},
      {"total", "integer", "All of the device's memory."},
    },
  },
  {
    "gpu.configure(options)",
    page = "command-line.md",
    text = [[Sets what the command line sets, for scripts and for other Lua hosts. The back end and
      the device are fixed at first use.]],
    options = settings,
    example = [[
      gpu.configure {flush = "write"}   -- evict L2 as NVBench does]],
  },
  {
    "gpu.cache_stats() -> CacheStats",
    text = "What the compile cache has done for this Lua state.",
    example = [[
      local x = gpu.buffer("i32", 10)
      x:fill(1)
      local before = gpu.cache_stats().compiles
      x:fill(2)
      print(gpu.cache_stats().compiles - before)   --> 0]],
  },
  {
    class = "CacheStats",
    text = "What `gpu.cache_stats` gives.",
    fields = {
      {"compiles", "integer", "Programs that were compiled."},
      {"memory_hits", "integer", "Uses of code that was already loaded."},
      {"disk_hits", "integer", "Programs that were loaded from disk."},
      {"compile_seconds", "number", "The time that compiling took."},
    },
  },
  {
    "gpu.clear_all_caches(options?)",
    text = [[Makes each kernel compile again at its next use, so that compiling can be timed. It
      deletes no files.]],
    options = {
      {"disk", "boolean", "`false` lets kernels load from disk instead.", default = "true"},
    },
    example = [[
      local x = gpu.buffer("i32", 10):fill(1)
      gpu.clear_all_caches()
      local before = gpu.cache_stats().compiles
      x:fill(1)
      print(gpu.cache_stats().compiles - before)   --> 1]],
  },
  {
    "gpu.clear_disk_cache() -> string",
    text = "Deletes the compiled code on disk, as `--clear-cache` does, and returns its folder.",
    example = [[
      print("Emptied " .. gpu.clear_disk_cache())]],
  },
  {
    constant = "gpu.version",
    type = "string",
    text = "gpush's version, as major.minor.patch.",
    example = [[
      print(gpu.version)]],
  },
}
