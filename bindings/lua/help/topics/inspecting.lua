-- The help on gpu.inspect.
return {
  title = "Inspecting",
  page = "inspecting.md",

  {
    "gpu.inspect(work: function, options?) -> Inspection",
    text = [[Says why `work` is as fast as it is. Lists each kernel, copy and memset that it runs,
      whoever launched it, with the GPU's hardware counters. The work is run many times.]],
    options = {
      {"reset", "function", "Called before each run. What it launches is left out."},
      {"counters", "boolean|string[]", [[CUPTI's names of more counters to collect. `false` collects
        none at all.]], default = "true"},
      {"flush", [["read"|"write"|"none"]], "How L2 is evicted before each run.",
        default = '"read"'},
      {"sync", "boolean", "Says that the work waits for the device.", default = "false"},
    },
    example = [[
      local x = gpu.random("i32", 2^24, {max = 99})
      local inspection = gpu.inspect(function() x:select("x < 50") end)
      print(inspection)
      for _, launch in ipairs(inspection.launches) do print(launch.name) end]],
  },
  {
    class = "Inspection",
    metatable = "gpush.inspection",
    text = "What `gpu.inspect` gives. It prints as a table of launches, and the findings.",
    fields = {
      {"launches", "Launch[]", "In the order of launch. Empty without CUPTI, and on the host."},
      {"findings", "string[]", "Sentences about what limits the work, each from a stated rule."},
      {"time", "Measurement", "The time of the whole work, from 0.1 s of samples."},
      {"device", "Device", "As from `gpu.device`."},
      {"note", "string?", "Why launches or counters are missing, and the remedy."},
    },
    example = [[
      local x = gpu.buffer("i32", 2^24)
      local inspection = gpu.inspect(function() x:fill(1) end)
      print(inspection.note or inspection.findings[1])]],
  },
  {
    class = "Launch",
    text = [[One kernel, copy or memset. Only a kernel has the fields from `full_name` on, and it
      has those from `occupancy` on only if counters were collected.]],
    fields = {
      {"kind", [["kernel"|"copy"|"memset"]], "What was launched."},
      {"name", "string", "A kernel's name, shortened; or such as `copy to host`."},
      {"time", "number", "Its seconds on the device."},
      {"stream", "integer", "CUPTI's number for its stream."},
      {"bytes", "integer?", "The size of a copy or a memset."},
      {"full_name", "string?", "The kernel's whole C++ declaration."},
      {"grid", "integer[]?", "Its blocks in x, y and z."},
      {"block", "integer[]?", "A block's threads in x, y and z."},
      {"registers", "integer?", "A thread's registers."},
      {"shared", "integer?", "A block's bytes of shared memory, static and dynamic."},
      {"max_occupancy", "number?", "The share of an SM's warps that can be resident."},
      {"occupancy_limit", "string?",
        "Why no more can: `warps`, `blocks`, `registers` or `shared memory`."},
      {"occupancy", "number?", "The share that was resident, on average, while an SM had any."},
      {"dram_read", "integer?", "The bytes read from DRAM."},
      {"dram_written", "integer?", "The bytes written to DRAM."},
      {"utilization", "number?", "Those two over `time`, as a share of the peak bandwidth."},
      {"l2_hit_rate", "number?", "The share of L2's sectors, read or written, that were hits."},
      {"sectors_per_load", "number?", "The 32-byte sectors that a warp's global load touches."},
      {"counters", "table<string, number>?", "Every counter that was collected, by CUPTI's name."},
    },
    example = [[
      local x = gpu.random("i32", 2^20)
      for _, launch in ipairs(gpu.inspect(function() x:sum() end).launches) do
        print(launch.name, launch.registers, launch.dram_read)
      end]],
  },
}
