-- The help on plotting, saving, reading and comparing results.
local import = ...
local columns = import "report/columns"

local plotted = {}
for i, column in ipairs(columns.list("plot", {})) do plotted[i] = "`" .. column.name .. "`" end

local X = {"x", "string|string[]", [[The axis to plot along: a numeric axis gives lines, and any
  other gives bars. By default the first axis that is shown in powers of two, or else the numeric
  axis with the most values. A list of two axes gives a heat map.]]}
local Y = {"y", "string", table.concat(plotted, ", ") .. [[, or one of your `columns`. By default
  `time`, after the speed-ups or the heat map of a sweep that compares or tunes.]]}

local SWEEP = [[
      local results = gpu.bench {
        name = "fill", axes = {{N = gpu.pow2(10, 16, 2)}}, quiet = true,
        setup = function(p)
          local x = gpu.buffer("i32", p.N)
          return function() x:fill(1) end
        end,
      }
]]

return {
  title = "Reports",
  page = "reports.md",

  {
    "results:plot(options?) -> string",
    text = [[A plot for a terminal, with a line for each combination of the other axes, or with
      bars where lines would hide each other.]],
    options = {
      X, Y,
      {"ascii", "boolean", "Draws with ASCII only. By default true unless the locale is UTF-8."},
    },
    example = SWEEP .. [[
      print(results:plot {x = "N", y = "bandwidth"})]],
  },
  {
    "results:save(path: string, options?)",
    text = [[Writes a file, and makes any missing folders. Only JSON can be read back. HTML and SVG
      hold charts, to which `x` and `y` apply.]],
    options = {
      {"format", [["json"|"csv"|"md"|"html"|"svg"]],
        "By default the path's extension. Required if the path is `stdout` or `stderr`."},
      X, Y,
      {"jsonbin", "boolean", "With JSON, also writes NVBench's files of samples, in `PATH-bin`."},
    },
    example = SWEEP .. [[
      results:save("out/fill.html", {y = "bandwidth"})]],
  },
  {
    "gpu.results(path: string, options?) -> Results|Collection",
    text = [[Reads a JSON file of gpush's, NVBench's or Google Benchmark's. A file with one
      benchmark on one device gives `Results`, and any other file gives a `Collection`.]],
    options = {{"benchmark", "string", "Reads only the benchmark of this name."}},
    example = SWEEP .. [[
      results:save("fill.json")
      print(#gpu.results("fill.json").rows)   --> 4]],
  },
  {
    class = "Collection",
    metatable = "gpush.collection",
    methods_of = "Results",
    text = [[The results of several benchmarks or devices. It prints, plots and saves as results do,
      and `best()` gives the best rows of them all in one list.]],
    fields = {
      {"benchmarks", "Results[]", "One for each benchmark and device."},
      {"rows", "Row[]", "The rows of all the benchmarks."},
    },
  },
  {
    "gpu.compare(ref: Run, new: Run, options?) -> Comparison",
    text = [[Compares two runs of a sweep state by state, as `gpush --compare` does. A difference
      counts if it exceeds both `threshold` and `min_difference`.]],
    options = {
      {"threshold", "number", "The least difference that counts, in percent.", default = "5"},
      {"min_difference", "number", [[The least difference that counts, in seconds. For Google
        Benchmark's times the default is 0.]], default = "1e-6"},
      {"benchmark", "string|(string|table)[]", [[Compares only these benchmarks, as `-b` does. An
        item may be `{name = ..., axis = ...}`.]]},
      {"axis", "string|string[]", [[Compares only the states with these values, as `-a` does:
        `"T=[i8,i32]"`.]]},
    },
    example = SWEEP .. [[
      results:save("before.json")
      local comparison = gpu.compare("before.json", results)
      print(#comparison.rows, comparison.passed)   --> 4  true]],
  },
  {
    alias = "Run",
    type = "Results|Collection|string",
    text = "Results, or the path of a JSON file.",
  },
  {
    class = "Comparison",
    metatable = "gpush.comparison",
    text = "What `gpu.compare` gives. It prints as a table for each benchmark.",
    fields = {
      {"rows", "Difference[]", "The states that both runs measured in the same way."},
      {"unmatched", "Difference[]", "The states that could not be compared."},
      {"warnings", "string[]", "Sentences on how the runs differ, in device or method."},
      {"regressed", "boolean", "Whether any state is a regression."},
      {"problem", "string?", "Why the reference is unusable: it is unfinished, or has no times."},
      {"passed", "boolean", "There is no regression and no `problem`. A gate should test this."},
    },
  },
  {
    "comparison:save(path: string, options?)",
    text = "Writes the comparison to a file, as `--compare` does with `--json` and the like.",
    options = {
      {"format", [["json"|"csv"|"md"|"html"]],
        "By default the path's extension. Required if the path is `stdout` or `stderr`."},
    },
    example = SWEEP .. [[
      gpu.compare(results, results, {axis = "N=2^10"}):save("out/changes.html")]],
  },
  {
    class = "Difference",
    text = "One state of a comparison.",
    fields = {
      {"benchmark", "string", "The benchmark's name."},
      {"params", "table<string, any>", "The state's value of each axis."},
      {"ref", "Row?", "The state's row in the reference."},
      {"new", "Row?", "The state's row in the new run."},
      {"speedup", "number?", "The reference's time divided by the new time."},
      {"low", "number?", "The lower end of the speed-up's 95% interval."},
      {"high", "number?", "The upper end of the speed-up's 95% interval."},
      {"verdict", "Verdict?", "Whether the new run is faster."},
      {"problem", "string?", "Why the times were not compared."},
      {"regressed", "boolean", "The verdict is `SLOW`, or only the reference has a valid time."},
    },
  },
}
