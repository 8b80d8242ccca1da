-- The table of settings: a row for each flag, setting of gpu.configure and option of a measurement.
-- Parsing, `--help`, the checks, the defaults and the help at the prompt all read these rows. After
-- changing a row, run scripts/dev/reference/write.lua to update the manual and bash's completion.
-- That script loads this file outside the library, so this file imports nothing.

---Who reads a row's value, and from where:
---shell: shell.lua, from the parsed command line. It is no setting of gpu.configure.
---device: bindings/core/devices.c, which also checks the value.
---sweep: any module, as `settings.given[name]`.
---measurement: the timer, from `options.resolve`. With a `flag` it is also a setting of
---gpu.configure, which overrides the option in every measurement.
---@alias gpush.Scope "shell"|"device"|"sweep"|"measurement"

---A flag that runs in place of a script, on the files that the command line names.
---@class gpush.Command
---@field usage? string The files, if it takes any, as `--help` and the man page show them.
---@field note string Follows the usage in `--help`.
---@field min_files integer
---@field max_files? integer
---@field needs string Ends the error for a wrong number of files.
---@field allows string[] The names of the other flags that may be given.
---@field writes_results? boolean The result files get results, as they do from a script.

---@class gpush.Definition
---@field name string
---@field scope? gpush.Scope By default its section's.
---@field type "boolean"|"count"|"number"|"string"|"function"|"buffers"|"names"|"file"|"folder"
---@field choices? string[] All the values that a string may have.
---@field min? number The least value of a count or a number; by default 0.
---@field max? integer The greatest value of one of the shell's own counts.
---@field repeats? boolean Each use of the flag adds to a list. gpu.configure takes one or a list.
---@field adds? boolean gpu.configure adds to that list. The command line's values stay last.
---@field rule? gpush.Rule Checks each value, in place of the type's check. For a row that repeats,
---its `expected` describes the whole setting.
---@field default? any Applied to the options of a measurement; elsewhere it is only documented.
---@field flag? string As `--help` shows it: "-d, --device N". A "--no-" flag sets false.
---@field excludes? string[] The names of the flags that may not be given with it.
---@field needs? string The name of a flag that must be given with it.
---@field action? boolean The flag gives gpush something to do, so no script is read from stdin.
---@field command? gpush.Command
---@field format? string The format in which results are written to this file.
---@field extension? string Of the files that bash offers for the value, or for a command.
---@field summary? string The flag's line in `--help`, and its first sentence in the manual.
---@field details? string More about the flag, for the manual, in Markdown.
---@field text? string The help for the setting or option. A row of the shell's has none.
---@field help_type? string The type that the help shows, if `rule` allows more than `type`.
---@field short? string Filled in from `flag`: "-d".
---@field long? string Filled in from `flag`: "--device".
---@field placeholder? string Filled in from `flag`: "N". A flag without one takes no value.
---@field is_value_optional? boolean Filled in from `flag`: the placeholder is in brackets.

local function result_file(format, summary)
  return {
    name = format, type = "file", repeats = true, format = format, extension = "." .. format,
    flag = ("--%s FILE"):format(format), summary = summary,
    text = ("Writes every benchmark's results to this file, as `--%s` does."):format(format),
  }
end

---@type {title: string, scope: gpush.Scope, note: string?, [integer]: gpush.Definition}[]
local SECTIONS = {
  {
    title = "Before the script", scope = "shell",
    note = "These are the flags of `lua`. All others may also follow the script.",
    {
      name = "execute", type = "string", action = true,
      flag = "-e CODE", summary = "run a string of Lua",
    },
    {
      name = "require", type = "string",
      flag = "-l [NAME=]MODULE", summary = "require a module into a global",
    },
    {
      name = "interactive", type = "boolean", action = true,
      flag = "-i", summary = "enter the REPL after the script",
    },
    {name = "version", type = "boolean", action = true, flag = "-v", summary = "print the version"},
  },
  {
    title = "Devices", scope = "device",
    {
      name = "backend", type = "string", choices = {"auto", "cuda", "host"}, default = "auto",
      flag = "--backend NAME", summary = "auto, cuda or host",
      details = "With `cuda`, a missing GPU is an error.",
      text = [[`"auto"` falls back to the host if there is no GPU.]],
    },
    {
      name = "device", type = "count", default = 0,
      flag = "-d, --device N", summary = "use GPU number N",
      text = "The GPU's number.",
    },
    {
      name = "devices", scope = "shell", type = "boolean", action = true,
      flag = "--devices", summary = "list the devices",
    },
    {
      name = "doctor", scope = "shell", type = "boolean",
      command = {
        note = "with --device or --cccl",
        min_files = 0, max_files = 0, needs = "no script", allows = {"device", "cccl"},
      },
      flag = "--doctor", summary = "check the driver, toolkit and compilers",
      details = [[It prints [what was found](devices.md#checking-a-machine), and the remedy for each
        thing that is missing. It exits with 1 if gpush cannot use a GPU.]],
    },
    {
      name = "cccl", type = "folder",
      flag = "--cccl DIR", summary = "take CUB and Thrust from this checkout of CCCL",
      details = "It [replaces the toolkit's CCCL](own-cuda.md#choosing-a-cccl).",
      text = "The folder of a CCCL to use in place of the toolkit's.",
    },
    {
      name = "clear_cache", scope = "shell", type = "boolean", action = true,
      flag = "--clear-cache", summary = "delete the compiled code cached on disk",
      details = "The [compile cache](devices.md#the-compile-cache) fills again as code is used.",
    },
  },
  {
    title = "Sweeps", scope = "sweep",
    {
      name = "benchmark", type = "string", repeats = true, help_type = "string|(string|table)[]",
      rule = {
        expected = "a name, or a list of names and {name = ..., axis = ...}",
        accepts = function(item)
          return type(item) == "string" or type(item) == "table" and item.name ~= nil
        end,
      },
      flag = "-b, --benchmark NAME", summary = "run only this benchmark; may be repeated",
      text = "Runs only these benchmarks, as `-b` does. An item may be `{name = ..., axis = ...}`.",
    },
    {
      name = "axis", type = "string", repeats = true,
      flag = "-a, --axis SPEC", summary = "set an axis: T=[i8,i32], N[pow2]=[20:28:4]",
      details = [[The syntax is NVBench's. May be repeated. After `-b`, it applies to that benchmark
        alone.]],
      text = [[Replaces an axis's values, as `-a` does: `"T=[i8,i32]"`.]],
    },
    {
      name = "list", type = "boolean",
      flag = "--list", summary = "list the benchmarks and their axes",
      details = "No sweep is measured, and no file is written.",
      text = "Lists each benchmark's axes instead of running it.",
    },
    {
      name = "precompile", type = "boolean",
      flag = "--precompile", summary = "build a sweep's code on all cores first",
      details = "`setup` and the work then get [an extra run](sweeps.md#building-on-all-cores).",
      text = "Overrides the option `precompile` of every sweep.",
    },
    {
      name = "jobs", type = "count", min = 1,
      flag = "--jobs N", summary = "precompile at most N builds at once",
      details = "By default, one for each core that the process may use.",
      text = "The most builds that `precompile` runs at once. By default, one for each core.",
    },
  },
  {
    title = "Long sweeps", scope = "shell",
    note = "[Long sweeps](long-sweeps.md) describes these.",
    {
      name = "resume", scope = "sweep", type = "boolean",
      flag = "--resume", summary = "keep the finished states of the --json file",
      text = "Keeps the finished states of the JSON file, and measures the rest.",
    },
    {
      name = "restart", type = "boolean",
      flag = "--restart", summary = "go on after a state faults or crashes",
    },
    {
      name = "state_limit", type = "number", min = 0.001,
      flag = "--state-limit SECONDS", summary = "go on after a state hangs for this long",
      details = "It implies `--restart`.",
    },
    {
      name = "shard", scope = "sweep", type = "string",
      rule = {
        expected = "I/N, with I from 0 to N - 1, such as 0/4",
        accepts = function(text)
          if type(text) ~= "string" then return false end
          local index, count = text:match("^(%d+)/(%d%d?%d?%d?%d?%d?)$")
          return index and tonumber(index) < tonumber(count)
        end,
      },
      flag = "--shard I/N", summary = "run share I of N; I counts from 0",
      text = [[Runs only a share of the compare groups, such as `"0/4"`.]],
    },
    {
      name = "merge", type = "boolean", extension = ".json",
      command = {
        usage = "shard.json...", note = "with --json or another result file",
        min_files = 1, needs = "the files of the shards", writes_results = true,
        allows = {"quiet", "plot", "json", "jsonbin", "csv", "md", "html"},
      },
      flag = "--merge", summary = "join the files of shards",
    },
    {
      name = "spread", type = "string", excludes = {"slurm", "shard", "device"},
      flag = "--spread GPUS", summary = "run a shard on each GPU: all, or 0,2,3",
    },
    {
      name = "slurm", type = "count", min = 1, max = 999999, excludes = {"shard"},
      flag = "--slurm N", summary = "run N shards as a Slurm job array",
    },
    {
      name = "sbatch", type = "string", repeats = true, needs = "slurm",
      flag = "--sbatch ARG", summary = "give ARG to sbatch; may be repeated",
    },
  },
  {
    title = "Measuring", scope = "measurement",
    note = "These override a script's own [options of a measurement](reference.md#timingoptions).",
    {
      name = "reset", type = "function",
      text = [[Called, untimed, before each run. Work that changes memory in place gets a warning if
        it has no `reset`, unless the work itself allocates or fills that memory first.]],
    },
    {
      name = "check", type = "function",
      text = [[Called with the first run's results, and with those of a later run that differ. An
        error, `false`, or `nil` and a string fails the measurement.]],
    },
    {
      name = "outputs", type = "buffers", help_type = "Buffer[]",
      text = "Buffers that the work writes but does not return. They are checked as returned ones.",
    },
    {
      name = "elements", type = "count",
      text = "The number of items in one run. gpush's algorithms count their own.",
    },
    {
      name = "bytes", type = "count",
      text = "The bytes that one run reads and writes. gpush's algorithms count their own.",
    },
    {
      name = "flops", type = "number",
      text = "The floating-point operations in one run, for a rate in FLOP/s.",
    },
    {
      name = "min_samples", type = "count", min = 1, default = 20,
      flag = "--min-samples N", summary = "take at least N samples",
      text = "The fewest samples to take, unless `timeout` comes first.",
    },
    {
      name = "timeout", type = "number", default = 2,
      flag = "--timeout SECONDS", summary = "sample a state for at most this long",
      text = "Seconds of sampling for each variant. Time in `reset` counts, and warm-up does not.",
    },
    {
      name = "precision", type = "number", default = 0.5,
      flag = "--precision PERCENT", summary = "sample until the median is this sure",
      details = "The figure is the half-width of the median's 95% interval.",
      text = "Sampling stops when the median's 95% interval has this half-width, in percent.",
    },
    {
      name = "threshold", type = "number", default = 1,
      flag = "--threshold PERCENT", summary = "the least difference that counts",
      text = "The smallest difference between variants that counts, in percent.",
    },
    {
      name = "flush", type = "string", choices = {"read", "write", "none"}, default = "read",
      flag = "--flush HOW", summary = "evict L2 by read or write, or none",
      text = "How L2 is evicted before each sample.",
    },
    {
      name = "sync", type = "boolean", default = false,
      text = "Says that the work waits for the device.",
    },
    {
      name = "uses_stream", type = "boolean", default = true,
      text = "`false` times by the host's clock.",
    },
    {
      name = "tolerance", type = "number", default = 0,
      text = "The relative difference that is allowed between the variants' float results.",
    },
    {
      name = "absolute_tolerance", type = "number", default = 0,
      text = "Float results also agree if their difference is at most this.",
    },
    {
      name = "interleave", type = "boolean", default = true,
      text = "`false` sets up, measures and tears down variants one at a time.",
    },
    {
      name = "batch", type = "boolean", default = true,
      flag = "--no-batch", summary = "take no batch times",
      text = "`false` leaves out the batch time.",
    },
    {
      name = "counters", type = "names", default = false, help_type = "boolean|string[]",
      flag = "--counters [NAMES]", summary = "add columns of hardware counters",
      details = [[NAMES are CUPTI's, with commas between them. Without any, the columns are
        [the usual five](inspecting.md#counters-in-a-sweep).]],
      text = [[Collects hardware counters after the samples: for `true` the usual five, or those of
        a list of CUPTI's names.]],
    },
    {
      name = "profile", type = "boolean", default = false,
      flag = "--profile", summary = "run each state once, in an NVTX range",
      details = [[Nothing is timed. The [range](measuring.md#profiling) has a name such as
        `select T=i32 Keep=50`.]],
      text = "Runs the work once, untimed, in an NVTX range, and takes no samples.",
    },
    {name = "label", type = "string", text = "The name of the NVTX range that `profile` opens."},
  },
  {
    title = "Results", scope = "sweep",
    note = [[Each file gets the results of every `gpu.bench`, and its flag may be repeated. One file
      may be `stdout`, and one `stderr`. Missing folders are made.]],
    result_file("json", "write NVBench's JSON; FILE may be stdout"),
    {
      name = "jsonbin", type = "file", repeats = true, format = "json", extension = ".json",
      rule = {
        expected = "the name of a file, beside which a folder can be made",
        accepts = function(path)
          return type(path) == "string" and not (path == "stdout" or path == "stderr"
            or path:find("^/dev/std") or path:find("^/dev/fd/") or path == "/dev/null")
        end,
      },
      flag = "--jsonbin FILE", summary = "as --json, with NVBench's files of samples",
      details = "The [samples](reports.md#files-of-samples) go in the folder `FILE-bin`.",
      text = "Writes JSON and NVBench's files of samples, as `--jsonbin` does.",
    },
    result_file("csv", "write CSV"),
    result_file("md", "write Markdown"),
    result_file("html", "write a report with plots"),
    {
      name = "tag", type = "string", repeats = true, adds = true,
      rule = {
        expected = "KEY=VALUE, or a list of such texts",
        accepts = function(text) return type(text) == "string" and text:find("^[^=\0]+=") end,
      },
      flag = "--tag KEY=VALUE", summary = "label the results; may be repeated",
      details = "Tags are saved with the [origin of the results](reports.md#provenance).",
      text = [[Labels the saved results, as `--tag` does: `"commit=3f62818"`. Each call adds to the
        earlier tags.]],
    },
    {
      name = "plot", type = "boolean",
      flag = "--plot", summary = "plot each benchmark in the terminal",
      text = "Plots each benchmark after its table.",
    },
    {
      name = "quiet", type = "boolean",
      flag = "-q, --quiet", summary = "print no tables and no progress",
      details = "Failed states are reported on stderr.",
      text = "Prints no tables and no progress.",
    },
    {
      name = "compare", scope = "shell", type = "boolean", extension = ".json",
      command = {
        usage = "ref.json new.json", note = "with --threshold, by default 5",
        min_files = 2, max_files = 2, needs = "two files: --compare REF.json NEW.json",
        allows = {"threshold", "quiet", "benchmark", "axis", "json", "csv", "md", "html"},
      },
      flag = "--compare", summary = "compare two JSON files; exit 1 on a regression",
      details = [[A [regression](reports.md#comparing-two-runs) is a state that got slower, failed
        or went missing. The files may be gpush's, NVBench's or Google Benchmark's. `-b` and `-a`
        choose states, and the flags of result files save the comparison. The only other flags
        allowed are `--threshold` and `-q`.]],
    },
    {
      name = "history", scope = "shell", type = "boolean", extension = ".json",
      command = {
        usage = "file-or-folder...", note = "with --threshold, by default 2",
        min_files = 1, needs = "JSON files, or folders of them",
        allows = {"threshold", "quiet", "benchmark", "axis", "md", "html"},
      },
      flag = "--history", summary = "show each state over many runs, and its steps",
      details = [[The [history](history.md) has a sparkline for each state, and names the runs at
        which times stepped. `-b` and `-a` choose states, `--html` saves it with charts, and `--md`
        as printed. The only other flags allowed are `--threshold` and `-q`.]],
    },
  },
  {
    title = "Other", scope = "shell",
    {name = "help", type = "boolean", flag = "-h, --help", summary = "print this help"},
    {
      name = "version", type = "boolean", action = true,
      flag = "--version", summary = "print the version",
    },
  },
}

local definitions = {
  sections = SECTIONS,
  ---@type gpush.Definition[] The rows that have a flag.
  flags = {},
  ---@type gpush.Definition[] The rows that gpu.configure takes.
  settings = {},
  ---@type gpush.Definition[] The options of a measurement.
  measurement = {},
}

local function add(row)
  if row.flag then
    row.short, row.long = row.flag:match("^%-%w"), row.flag:match("%-%-%S+")
    row.placeholder = row.flag:match(" ([^-]%S*)$")
    row.is_value_optional = row.flag:find("%]$") ~= nil
    table.insert(definitions.flags, row)
  end
  if row.scope == "measurement" then table.insert(definitions.measurement, row) end
  local is_setting = row.scope ~= "shell" and (row.flag or row.scope ~= "measurement")
  if is_setting then table.insert(definitions.settings, row) end
end

for _, section in ipairs(SECTIONS) do
  for _, row in ipairs(section) do
    row.scope = row.scope or section.scope
    add(row)
  end
end

local HELP_TYPES = {count = "Count", file = "string", folder = "string"}

---A row as an option in a topic of the help: see help/catalog.lua.
---@param row gpush.Definition
---@return table
function definitions.help_option(row)
  local written = row.choices and ('"%s"'):format(table.concat(row.choices, '"|"'))
    or HELP_TYPES[row.type] or row.type
  if row.repeats then written = ("%s|%s[]"):format(written, written) end
  local quote = row.type == "string" and '"' or ""
  local default = row.default ~= nil and quote .. tostring(row.default) .. quote
  return {
    row.name, row.help_type or written, row.text,
    default = default or nil, is_path = row.type == "file" or row.type == "folder",
  }
end

return definitions
