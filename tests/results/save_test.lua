-- results:save, in each format.
local made_up = require "made_up"
local t = require "check"

local command, has, lacks, saved = made_up.command, made_up.has, made_up.lacks, made_up.saved

local function sweep() return gpu.results(made_up.data("format1.json")) end

local function awkward()
  local given = {name = "<b>&", axes = {{["<i>"] = {'=1+"2"', "a,\nb</svg>"}}, {N = {-1, 2}}}}
  return made_up.results(given, function() return made_up.time(1.5e-3) end)
end

local function compact_json(results)
  return (saved(results, "json"):gsub("\n *", ""):gsub(', "', ',"'))
end

t.case("JSON has what NVBench's scripts read", function()
  local text = compact_json(sweep())
  has(text, '"name": "Device=0 Elements=2^16 Fused=false Share=0.25 Impl=cub"',
    '{"name": "Elements","type": "int64","value": "65536"}',
    '{"description": "2^16 = 65536","input_string": "16","value": 65536}',
    '"skip_reason": "no room","summaries": []', '"string": "1.0.0"', '"format": 1')
  for tag in ([[sample_size walltime time/gpu/min time/gpu/q1 time/gpu/median time/gpu/q3
    time/gpu/max time/gpu/mean time/gpu/stdev/absolute time/gpu/stdev/relative
    time/gpu/iqr/absolute time/gpu/iqr/relative bw/item_rate bw/global/bytes_per_second
    bw/global/utilization sm_clock_rate/mean]]):gmatch("%S+") do
    has(text, '"tag": "nv/cold/' .. tag .. '"')
  end
  has(text, '"tag": "nv/batch/time/gpu/mean"')
end)

t.case("a benchmark is stored once, with all of its devices", function()
  local text = compact_json(gpu.results(made_up.data("nvbench.json")))
  t.is(select(2, text:gsub('"name": "copy"', "")), 1)
  has(text, '"devices": [0, 1]', "Device=0 T=I8", "Device=1 T=I8",
    '"index": 1,"name": "parse"')
end)

t.case("benchmarks of one name on one device stay apart", function()
  local benchmark = '{"name": "twice", "states": [{"is_skipped": true}]}'
  local results = made_up.load(('{"benchmarks": [%s, %s]}'):format(benchmark, benchmark))
  t.is(#made_up.load(saved(results, "json")).benchmarks, 2)
end)

t.case("a whole float is an int64, and an unknown clock is left out", function()
  local text = compact_json(made_up.results({axes = {{N = {2 ^ 20}}}}, function()
    return made_up.time(1e-3)
  end))
  has(text, '"type": "int64","value": "1048576"', "Device=0 N=2^20")
  lacks(text, "sm_clock_rate")
end)

t.case("a wall-clock time is never stored or drawn as a GPU time", function()
  local results = made_up.single(1e-3, {mode = "wall", flush = "none", batch = 1e-3})
  has(saved(results, "json"), "nv/cpu_only/time/cpu/median")
  lacks(saved(results, "json"), "/gpu/")
  has(saved(results, "csv"), '"ok","CPU",0.001,')
  has(saved(results, "svg"), "wall clock")
end)

t.case("a profiled state is stored as skipped", function()
  local results = made_up.results({}, function() return {mode = "profile", samples = {}} end)
  t.is(made_up.load(saved(results, "json")).rows[1].skipped, "profiled, not timed")
  has(saved(results, "csv"), '"skipped"')
  has(saved(results, "svg"), "Nothing to plot")
end)

t.case("CSV has a line for each state, and keeps text as text", function()
  local text = saved(sweep(), "csv")
  t.is(select(2, text:gsub("\n", "")), 7)
  has(text, '"Benchmark","Device","Elements","Fused","Share","Impl","Regs","Spills","Status",',
    '"select","Test GPU",65536,false,0.25,"gpush",32,false,"ok","GPU",1e-05,0.002,',
    '"failed",,', ',"differs from the baseline"\n')
  has(saved(awkward(), "csv"), [["'=1+""2""",-1,]], '"a,\nb</svg>",2,')
end)

t.case("Markdown is the printed table", function()
  t.is(saved(sweep(), "md"), tostring(sweep()) .. "\n")
end)

t.case("HTML is one page with charts, the table and the reasons", function()
  local text = saved(sweep(), "HTML")
  has(text, "<!DOCTYPE html>", "<svg", ">Bandwidth</text>", "<td>10.00 us</td>",
    "<li>skipped: no room</li>")
  for _, outside in ipairs {"<script", "src=", "href=", "url("} do lacks(text, outside) end
end)

t.case("HTML and SVG escape names and values", function()
  for _, ending in ipairs {"html", "svg"} do
    local text = saved(awkward(), ending)
    has(text, "&lt;b&gt;&amp;", "&lt;i&gt;", "a, b&lt;/svg&gt;")
    for _, raw in ipairs {"<b>", "<i>", "b</svg>"} do lacks(text, raw) end
  end
end)

t.case("x and y choose what an SVG shows", function()
  has(saved(sweep(), "svg", {x = "Share", y = "speedup"}), ">Share</text>", ">Speed-up over ")
end)

t.case("folders are made, and they and the file get the usual permissions", function()
  local folder <close> = command.folder()
  local script = ("gpu.results(%q):save('a/b/out.md')"):format(folder.path .. "/in.json")
  sweep():save(folder.path .. "/in.json")
  local line = 'umask 027 && program=$(realpath "$2") && cd "$1" && "$program" -e "$3" && ' ..
    "stat -c %a a a/b a/b/out.md && ls -A a/b"
  command.prints(command.run {"sh", "-c", line, "sh", folder.path, command.program, script},
    "750\n750\n640\nout.md\n")
end)

t.case("a save that fails, or has no rows, leaves the old file", function()
  local file <close> = command.file("old")
  t.fails("unknown axis 'Shar'; did you mean 'Share'?", function()
    sweep():save(file.path, {format = "svg", x = "Shar"})
  end)
  made_up.load('{"benchmarks": []}'):save(file.path, {format = "json"})
  t.is(made_up.read(file.path), "old")
end)

t.case("results with no rows save in every format", function()
  local empty = made_up.load('{"benchmarks": []}')
  t.is(made_up.load(saved(empty, "json")).rows, {})
  has(saved(empty, "csv"), '"Benchmark"')
  t.is(saved(empty, "md"), "")
  has(saved(empty, "html"), "No states")
  has(saved(empty, "svg"), "Nothing to plot")
end)

t.case("misuse is refused", function()
  local file <close> = command.file("")
  t.fails("must end in one of .csv, .html, .json, .md, .svg", function() sweep():save("a.txt") end)
  t.fails("call a method with a colon", function() sweep().save("a.json") end)
  t.fails("format must be one of", function()
    sweep():save(file.path, setmetatable({}, {__index = {format = 1}}))
  end)
  t.fails("the path must be the name of a file", function() sweep():save() end)
  t.fails("did you mean 'json'", function() sweep():save(file.path, {format = "jsn"}) end)
  t.fails("save: cannot write", function() sweep():save(file.path .. "/a.json") end)
  t.fails("No space left", function() sweep():save("/dev/full", {format = "csv"}) end)
end)
