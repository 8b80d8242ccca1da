-- The help on timing one piece of work, or two against each other.
local import = ...
local columns = import "report/columns"
local definitions = import "config/definitions"

local timing_options = {}
for i, row in ipairs(definitions.measurement) do
  timing_options[i] = definitions.help_option(row)
end

return {
  title = "Timing",
  page = "measuring.md",

  {
    "gpu.timeit(work: function, options?) -> Measurement",
    extends = "TimingOptions",
    text = [[Runs `work`, a function that queues something on the device, until its median time is
      known to within `precision`. Neither compiling nor Lua's own time is counted on a GPU.]],
    example = [[
      local x = gpu.random("i32", 2^20, {max = 99})
      local t = gpu.timeit(function() x:select("x < 50") end)
      print(t)
      print(t.median, t.bandwidth)]],
  },
  {
    "gpu.versus(old: function, new: function, options?) -> Versus",
    extends = "TimingOptions",
    text = [[Times two pieces of work, interleaved, and says whether `new` is faster. It is an error
      if they return different results.]],
    example = [[
      local x = gpu.random("i32", 2^20)
      print(gpu.versus(function() return x:select("x % 2 == 0") end,
                       function() return x:select("x & 1 == 0") end))]],
  },
  {
    class = "TimingOptions",
    text = [[What `gpu.timeit`, `gpu.versus`, `gpu.bench` and `gpu.tune` take, and a `setup` may
      return.]],
    options = timing_options,
  },
  {
    class = "Measurement",
    metatable = "gpush.measurement",
    text = "The time of one piece of work, in seconds. It prints as one line, and any warnings.",
    fields = columns.help_fields("measurement"),
    example = [[
      local x = gpu.buffer("i32", 1000)
      local t = gpu.timeit(function() x:fill(1) end)
      print(t.elements, t.bytes, t.min <= t.median)   --> 1000  4000  true]],
  },
  {
    "measurement:histogram(options?) -> string",
    text = "A histogram of the samples, for a terminal.",
    options = {
      {"bins", "Count", "The number of bars, from 1 to 1,000."},
      {"ascii", "boolean", "Draws with ASCII only. By default true unless the locale is UTF-8."},
    },
    example = [[
      local x = gpu.buffer("i32", 2^20)
      print(gpu.timeit(function() x:fill(1) end):histogram {bins = 5})]],
  },
  {
    class = "Versus",
    metatable = "gpush.versus",
    text = [[What `gpu.versus` gives. It prints both times and the verdict. If a time is `suspect`,
      or only one is the GPU's, it has no `speedup`, `low`, `high` or `verdict`.]],
    fields = {
      {"old", "Measurement", "The time of the baseline."},
      {"new", "Measurement", "The time of the new work."},
      {"speedup", "number", "The old median divided by the new median."},
      {"low", "number", "The lower end of the speed-up's 95% interval."},
      {"high", "number", "The upper end of the speed-up's 95% interval."},
      {"verdict", "Verdict", "Whether the new work is faster."},
      {"unchecked", "boolean?", "True if a wrong result could have gone unnoticed."},
      {"unchecked_reason", "string?", "Why it is `unchecked`."},
    },
    example = [[
      local x = gpu.buffer("i32", 1000)
      local function work() x:fill(1) end
      print(gpu.versus(work, work).unchecked)   --> true]],
  },
  {
    alias = "Verdict",
    type = [["FAST"|"SLOW"|"SAME"|"UNSURE"]],
    text = [[Where a speed-up's 95% interval lies: wholly beyond the threshold on one side or the
      other, wholly within it, or across it.]],
  },
}
