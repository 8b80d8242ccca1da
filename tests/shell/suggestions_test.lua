-- What an error says of a name that gpush does not know.
local t = require "check"
local command = require "command"

local function ends_with(ending, body)
  local message = t.fails("unknown", body)
  t.is(message:sub(-#ending), ending)
end

local function method(name) return function() return gpu.counting()[name] end end
local function type_named(name) return function() gpu.sizeof(name) end end
local function option(name) return function() gpu.timeit(print, {[name] = 1}) end end

t.case("a near spelling or an abbreviation is suggested", function()
  for typed, meant in pairs {
    sotr = "sort", fil = "fill", selcet = "select", partiton = "partition", tranfrom = "transform",
    InclusiveScan = "inclusive_scan", to_table = "totable", perm = "permutation", cooy = "copy",
  } do
    ends_with(("did you mean '%s'?"):format(meant), method(typed))
  end
  ends_with("did you mean 'u8'?", type_named "u9")
  ends_with("did you mean 'float32'?", type_named "np.float32")
  ends_with("did you mean 'int64_t'?", type_named "cuda::std::int64_t")
  ends_with("did you mean 'min_samples'?", option "minSamples")
end)

t.case("another word gets no suggestion", function()
  for _, name in ipairs {"tile", "roll", "resume", "port", "unzip", "x", "", ("x"):rep(500)} do
    ends_with(("unknown field '%s'"):format(name), method(name))
  end
  for _, name in ipairs {"max_samples", "flash_size", "repeat", "warmup"} do
    ends_with(("unknown option '%s'"):format(name), option(name))
  end
  ends_with("unknown type 'q16'", type_named "q16")
end)

t.case("if no name is near, a few known names are listed", function()
  ends_with("unknown flush 'cold'; expected 'read', 'write' or 'none'", function()
    gpu.timeit(print, {flush = "cold"})
  end)
  command.ends(command.gpush {"-i", input = "%run x\n"}, 0, "err",
    "'%run'; expected '%timeit' or '%inspect'\n")
end)

t.case("another library's name gets the equivalent, or is told that there is none", function()
  ends_with("gpush's equivalent is x:exclusive_scan()", method "ExclusiveSum")
  ends_with("gpush's equivalent is 'i64'", type_named "(i32, long)")
  ends_with("gpush's equivalent is 'precision'", option "max_noise")
  ends_with("gpush's equivalent is 'sum'", function() gpu.reduce({1}, "plus") end)
  ends_with("gpush has none; a buffer has one dimension", function()
    gpu.reduce({1}, {axis = 0})
  end)
  ends_with("unknown option 'low'", option "low")
  command.ends(command.gpush {"-i", input = "?thrust::copy_if\n"}, 0, "out", "x:select(pred). ?gpu")
end)

t.case("every flag of NVBench is gpush's too, or gets advice", function()
  local own = command.gpush {"--help"}.out
  for flag in ([[--axis --batch-target-time --benchmark --cold-max-warmup-walltime
    --cold-warmup-runs --color --csv --device --devices --help --help-axes --help-axis --json
    --jsonbin --jsonlist-benches --jsonlist-devices --lgc --list --lock-gpu-clocks --markdown
    --max-angle --max-noise --md --min-r2 --min-samples --min-time --no-batch --persistence-mode
    --pm --profile --quiet --skip-time --stopping-criterion --target-samples
    --throttle-recovery-delay --throttle-threshold --timeout --version]]):gmatch("%S+") do
    if not own:find(flag .. " ", 1, true) then
      local result = command.gpush {flag .. "=1"}
      command.ends(result, 2, "err", ("unknown option '%s'; gpush"):format(flag))
    end
  end
  command.ends(command.gpush {"--frobnicate"}, 2, "err", "unknown option '--frobnicate'\n")
end)

t.case("a function that the module lacks is nil, and calling it gets advice", function()
  command.prints(command.gpush {"-e", "print(gpu.arange, gpu[1])"}, "nil\tnil\n")
  command.ends(command.gpush {"-e", "gpu.bufer('i8', 1)"}, 1, "err", "did you mean 'buffer'?")
  command.ends(command.gpush {"-i", input = "gpu.zeros(4)\n"}, 0, "err", "equivalent is gpu.buffer")
  for _, code in ipairs {"table.srot {}", "local _ = gpu.srot\ntable.srot {}", "gpu.qqq()"} do
    command.ends(command.gpush {"-e", code}, 1, "err", "')\nstack traceback")
  end
end)
