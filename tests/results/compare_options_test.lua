-- Choosing the states of a comparison, and saving it.
local made_up = require "made_up"
local t = require "check"

local command, has, lacks, saved = made_up.command, made_up.has, made_up.lacks, made_up.saved
local gpush, ends = command.gpush, command.ends

-- A file with the benchmarks "copy" and "fill". copy T=i32 N=2^20 takes `factor` times as long.
local function file_of(factor)
  local function text(name, axes)
    return saved(made_up.results({name = name, axes = axes}, function(p)
      return made_up.time(p.T == "i32" and p.N == 1 << 20 and factor * 1e-3 or 1e-3)
    end), "json")
  end
  local copy = made_up.load(text("copy", {{T = {"i8", "i32"}}, {N = gpu.pow2(16, 20, 4)}}))
  local both = made_up.load('{"benchmarks": []}')
  both.benchmarks = {copy, made_up.load(text("fill", {{Share = gpu.steps(0.1, 0.3, 0.1)}}))}
  return made_up.file(saved(both, "json"))
end

local function compare(options)
  local ref <close> = file_of(1)
  local new <close> = file_of(2)
  return gpu.compare(ref.path, new.path, options)
end

t.case("benchmark and axis choose states, as -b and -a do", function()
  for _, case in ipairs {
    {{}, 7, false}, {{benchmark = "FILL"}, 3, true}, {{benchmark = "1"}, 3, true},
    {{axis = "t=I8"}, 5, true}, {{axis = {"T=i32", "N[pow2]=[16:20]"}}, 5, false},
    {{axis = {"T=i32", "T=i8"}}, 5, true}, {{benchmark = "fill", axis = "Share=0.3"}, 1, true},
    {{benchmark = {{name = "copy", axis = "N=2^16"}, "fill"}}, 5, true},
  } do
    local comparison = compare(case[1])
    t.is({#comparison.rows, #comparison.unmatched, comparison.passed}, {case[2], 0, case[3]})
  end
end)

t.case("a choice that matches nothing is an error, and a value that does gets a warning", function()
  for why, options in pairs {
    ["no benchmark is named 'cpy'; the runs have copy, fill"] = {benchmark = {"fill", "cpy"}},
    ["no benchmark is named '2'"] = {benchmark = "2"},
    ["'copy' is chosen twice"] = {benchmark = {"copy", "0"}},
    ["no chosen benchmark has the axis 'T'"] = {benchmark = "fill", axis = "T=i8"},
    ["no state matches T=i16"] = {axis = "T=i16"},
    ["no state matches"] = {axis = {"T=i8", "N=3"}},
    ["axis must be a string"] = {axis = 1},
  } do
    t.fails(why, function() compare(options) end)
  end
  t.is(compare {axis = "T=[i8,i23]"}.warnings, {"No state has T=i23."})
end)

t.case("a comparison saves in four formats", function()
  local comparison = compare()
  t.is(saved(comparison, "md"), tostring(comparison) .. "\n")
  has(saved(comparison, "html"), "<li>Regressed: 1 SLOW, 6 SAME.</li>", 'class="left SLOW"')
  has(saved(comparison, "csv"), '"Benchmark","Device","T","N","Share","Status","Regressed",',
    '"copy","Test GPU","i32",1048576,,"SLOW",true,0.001,0.002,0.002,0.002,0.5,')
  has(saved(comparison, "json"), '"passed": false', '{"name": "N", "value": 1048576}',
    '"speedup": 0.5, "status": "SLOW"')
  t.fails("must end in one of .csv, .html, .json, .md,", function() comparison:save("a.svg") end)
  t.fails("it is a saved comparison", function() made_up.load(saved(comparison, "json")) end)
end)

t.case("lost states, infinities and users' text reach every format", function()
  local function run(values)
    return made_up.results({name = "<b>", axes = {{V = values}}}, function()
      return made_up.time(1e-3, {ci = math.huge})
    end)
  end
  local comparison = gpu.compare(run {0 / 0, "=1\255"}, run {0 / 0})
  has(saved(comparison, "json"), '"value": "nan"', '"ref_noise": "inf"', '"status": "LOST"')
  has(saved(comparison, "csv"), [["'=1?","LOST",true]])
  lacks(saved(comparison, "html"), "<b>")
end)

t.case("--compare takes -a, -b and the flags of files", function()
  local ref <close> = file_of(1)
  local new <close> = file_of(2)
  local folder <close> = command.folder()
  local function run(...) return gpush {"--compare", ref.path, new.path, ...} end
  ends(run("-b", "copy", "-a", "T=i8"), 0, "out", "2 SAME")
  ends(run("-a", "T=i32"), 1, "out", "1 SLOW, 4 SAME")
  ends(run("-a", "T=f32"), 2, "err", "no state matches T=f32")
  ends(run("-b", "other"), 2, "err", "no benchmark is named 'other'")
  for _, format in ipairs {"json", "csv", "md", "html"} do
    local path = folder.path .. "/new/" .. format
    local want = saved(gpu.compare(ref.path, new.path), format)
    t.is(run("-q", "--" .. format, path), {status = 1, out = "", err = ""})
    t.is(made_up.read(path), want)
    t.is(run("--" .. format, "stdout"), {status = 1, out = want, err = ""})
  end
end)

t.case("--compare never writes over a file that it compares", function()
  local ref <close> = file_of(1)
  local before = made_up.read(ref.path)
  ends(gpush {"--compare", ref.path, ref.path, "--json", "/./" .. ref.path}, 2, "err",
    "--json would replace")
  t.is(made_up.read(ref.path), before)
end)
