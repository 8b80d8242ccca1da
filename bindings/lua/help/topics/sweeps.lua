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
    "gpu.tune(options) -> Results",
    page = "tuning.md",
    extends = "TimingOptions",
    text = [[Searches the combinations of the axes' values for the fastest one that is right, prints
      the best ten and returns all that it tried. `results:best()` is the winner.]],
    options = {
      {"setup", "Setup", "Makes one candidate's inputs, and returns its work.", required = true},
      {"name", "string", "As for `gpu.bench`.", default = [["benchmark"]]},
      {"axes", "table<string, any[]>[]", "As for `gpu.bench`, with any number of combinations."},
      {"where", "fun(p: table<string, any>): any", "Leaves out the states for which it is false."},
      {"budget", "number", "The seconds that it may take. Without `tries`, the default is 60."},
      {"tries", "Count", "The most candidates to try, up to 100,000."},
      {"seed", "Count", "Chooses the random candidates.", default = "1"},
      {"precompile", "boolean", "As for `gpu.bench`, for each batch.", default = "true"},
      {"quiet", "boolean", "Prints no tables.", default = "false"},
    },
    example = [[
      local x = gpu.random("i32", 2^16)
      local results = gpu.tune {
        axes = {{Parts = gpu.pow2(0, 6)}}, budget = 1,
        setup = function(p)
          local out = gpu.buffer("i32", #x)
          local size = #x // p.Parts
          return function()
            for at = 0, #x - 1, size do
              x:slice(at, size):copy(out:slice(at, size))
            end
            return out
          end
        end,
      }
      print(results:best().params.Parts)]],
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
    "gpu.merge_results(files: string[]) -> Results|Collection",
    text = [[Joins the JSON files of a run's shards, as `--merge` does. They may also be given one
      by one, or as `gpu.results` has read them. A shard that is missing, repeated or of another run
      is an error that names it.]],
    example = [[
      print(pcall(gpu.merge_results, {"0.json", "1.json"}))]],
  },
  {
    class = "Results",
    metatable = "gpush.results",
    text = "The results of one benchmark on one device. They print as a Markdown table.",
    fields = {
      {"name", "string", "The benchmark's name."},
      {"device", "Device", "Where the benchmark ran."},
      {"rows", "Row[]", "One for each state; of `gpu.tune`, for each that was tried."},
      {"ties", "Row[]?", "Of `gpu.tune`: the other rows that cannot be told from the winner."},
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
    text = [[The fastest row that is not `suspect`, or `nil` if there is none. With `compare`, a
      list of the fastest row of each group. For `gpu.tune`, the winner.]],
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
