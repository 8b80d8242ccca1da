-- The help on sweeps and their results.
local import = ...
local columns = import "report/columns"

return {
  title = "Sweeps",
  page = "sweeps.md",

  {
    "gpu.bench(options) -> Results",
    extends = "TimingOptions",
    text = [[Measures work at every combination of the axes' values, prints a table and returns the
      results. Command-line flags override its axes and options.]],
    options = {
      {"setup", "Setup", "Makes one state's inputs, and returns its work.", required = true},
      {"name", "string", "The name in the table, in result files and for `-b`.",
        default = [["benchmark"]]},
      {"axes", "table<string, any[]>[]", [[A list such as `{{T = {"i8", "i32"}}, {N = {1, 2}}}`. The
        last entry varies fastest, and axes in one entry advance together.]]},
      {"compare", "string|string[]", [[The axes whose values are variants of one job. The variants
        are measured interleaved, and checked against the first variant.]]},
      {"where", "fun(p: table<string, any>): any", "Leaves out the states for which it is false."},
      {"precompile", "boolean", [[Builds the states' code on all cores before measuring. `setup`
        and the work may then be called an extra time, in any order.]], default = "false"},
      {"quiet", "boolean", "Prints no table.", default = "false"},
    },
    example = [[
      gpu.bench {
        name = "select",
        axes = {{Keep = {1, 50, 99}}, {Impl = gpu.impls()}},
        compare = "Impl",
        setup = function(p)
          local x = gpu.random("i32", 2^20, {max = 99})
          local function keep(v) return v < p.Keep end
          return function() return x:select(keep, {impl = p.Impl}) end
        end,
      }]],
  },
  {
    alias = "Setup",
    type = "fun(p: table<string, any>): function?, (StateOptions|string)?",
    text = [[Called once for each state, untimed, with the state's value of each axis in `p`. It
      returns the work and any options; or `nil` and the reason to skip the state.]],
  },
  {
    class = "StateOptions",
    extends = "TimingOptions",
    text = "The options that a `setup` may return. They override the options of `gpu.bench`.",
    options = {
      {"columns", "table<string, any>", "Values to add to the row, such as `{Regs = 32}`."},
      {"teardown", "function", [[Called before the state's buffers are released, also after an error
        or Ctrl-C.]]},
    },
  },
  {
    "gpu.pow2(first: Count, last: Count, step?: Count) -> integer[]",
    text = "Powers of two for an axis, with exponents from `first` to `last`, both included.",
    example = [[
      print(table.concat(gpu.pow2(4, 8, 2), " "))   --> 16 64 256]],
  },
  {
    "gpu.steps(first: number, last: number, step?: number) -> number[]",
    text = "Evenly spaced values for an axis, from `first` to `last`, both included.",
    example = [[
      print(table.concat(gpu.steps(10, 90, 40), " "))   --> 10 50 90]],
  },
  {
    class = "Results",
    metatable = "gpush.results",
    text = "The results of one benchmark on one device. They print as a Markdown table.",
    fields = {
      {"name", "string", "The benchmark's name."},
      {"device", "Device", "Where the benchmark ran."},
      {"rows", "Row[]", "One for each state."},
      {"benchmarks", "Results[]?", "For results read from a file: a list of just these results."},
      {"finished", "boolean?", "For results read from a file: whether its run finished, if known."},
    },
    example = [[
      local results = gpu.bench {
        axes = {{N = {10, 20}}}, quiet = true,
        setup = function(p) return function() gpu.buffer("i32", p.N) end end,
      }
      print(#results.rows, results.rows[2].params.N)   --> 2  20]],
  },
  {
    class = "Row",
    text = "One state of a sweep. It has exactly one of `time`, `skipped` and `error`.",
    fields = columns.help_fields("row"),
    example = [[
      local function setup() return nil, "too large" end
      print(gpu.bench {setup = setup}.rows[1].skipped)   --> too large]],
  },
  {
    "results:best() -> Row|Row[]",
    text = [[The fastest row, or `nil` if none has a time. With `compare`, a list of the fastest row
      of each group.]],
    example = [[
      local results = gpu.bench {
        axes = {{T = {"i8", "i64"}}},
        setup = function(p)
          local x = gpu.buffer(p.T, 2^20)
          return function() x:fill(1) end
        end,
      }
      print(results:best().params.T)]],
  },
}
