-- gpu.results: gpush's own files and NVBench's.
local made_up = require "made_up"
local t = require "check"

local FORMAT_1, NVBENCH = made_up.data("format1.json"), made_up.data("nvbench.json")

local fields_of = made_up.fields_of

local function reloaded(results) return made_up.load(made_up.saved(results, "json")) end

t.case("a real sweep comes back whole", function()
  local results = gpu.bench {
    quiet = true, timeout = 0, compare = "Way", axes = {{N = {10, 20}}, {Way = {"a", "b"}}},
    setup = function(p)
      return function() return p.N end, {elements = p.N, bytes = 4 * p.N, columns = {Third = 1 / 3}}
    end,
  }
  local back = reloaded(results)
  t.is(fields_of(back.rows), fields_of(results.rows))
  t.is({back.axes, back.device}, {results.axes, results.device})
  t.is(tostring(back), tostring(results))
  t.is(tostring(back.rows[1].time), tostring(results.rows[1].time))
end)

t.case("axis values of every kind come back", function()
  local mixed = {1, "1", 0.1, true, math.huge, math.mininteger, 'a"\n\0é'}
  local back = reloaded(made_up.results({axes = {{V = mixed}}}, function()
    return made_up.time(1e-3, {ci = math.huge})
  end))
  for i, value in ipairs(mixed) do t.is(back.rows[i].params.V, value) end
  t.is(back.axes[1].values, mixed)
  t.is(back.rows[1].time.ci, math.huge)
end)

t.case("a large integer among fractions keeps every digit", function()
  local values = {0.5, math.maxinteger}
  t.is(reloaded(made_up.results({axes = {{V = values}}}, function() return made_up.time(1e-3) end))
    .axes[1].values, values)
end)

t.case("values that JSON cannot hold get names that are the same in every run", function()
  local back = reloaded(made_up.results({axes = {{V = {print, {}, "\255"}}}}, function()
    return made_up.time(1e-3)
  end))
  t.is(back.axes[1].values, {"function 1", "table 2", "?"})
end)

t.case("NVBench's files give results for each benchmark and device", function()
  local all = gpu.results(NVBENCH)
  t.is({#all.benchmarks, #all.rows, #all:best()}, {3, 5, 3})
  t.is(all.benchmarks[2].device.name, "Other GPU")
  t.is(all.rows[1].params, {T = "I8", Elements = 65536})
  local time = all.rows[1].time
  t.is({time.median, time.mean, time.batch, time.elements}, {1.9e-5, 2e-5, 1.5e-5, 65536})
  t.is({time.flush, time.sample_count, time.samples}, {"write", 400, {}})
  t.is(all.rows[2].skipped, "too wide")
  t.is(tostring(reloaded(all)), tostring(all))
end)

t.case("a rate that makes no sense gives no count of items, and the file can be saved", function()
  local results = made_up.load((made_up.read(NVBENCH):gsub("3276800000.0", "-3276800000.0")))
  t.is(reloaded(results).rows[1].time.elements, nil)
end)

t.case("an old file's means are not passed off as medians", function()
  local old = gpu.results(NVBENCH).benchmarks[2]
  t.is({old.rows[1].time.median, old.rows[1].time.mean}, {nil, 4e-5})
  t.is(old.rows[2].time.ci, math.huge)
  made_up.has(tostring(old), "Mean times.", "40.00 us")
end)

t.case("a file's noise is saved again, even if there is no mean to derive it from", function()
  local text = made_up.read(made_up.data("nvbench.json")):gsub("cold/time/gpu/mean", "other")
  local again = made_up.load(made_up.saved(made_up.load(text), "json"))
  t.is(again.rows[1].time.mean, nil)
  t.is(again.rows[1].time.relative_stdev, 0.02)
end)

t.case("NVBench's CPU-only times stay CPU times", function()
  local parse = gpu.results(NVBENCH, {benchmark = "parse"})
  made_up.has(tostring(parse), "CPU time", "500.0 ms")
  made_up.has(tostring(parse.rows[1].time), "mean CPU time")
  t.fails("did you mean 'parse'", function() gpu.results(NVBENCH, {benchmark = "prase"}) end)
end)

local function nvbench_with(from, to)
  local text, count = made_up.read(NVBENCH):gsub(from, to, 1)
  t.is(count, 1)
  return made_up.load(text)
end

t.case("a CPU-only state's device id means nothing", function()
  for _, id in ipairs {0, 21845, -1094795586} do
    local parse = nvbench_with('"device": null', '"device": ' .. id).benchmarks[3]
    t.is({parse.device.backend, parse.rows[1].time.backend, parse.rows[1].time.mean},
      {"host", "host", 0.5})
  end
  local skipped = nvbench_with('"device": null, "is_skipped": false',
    '"device": 32767, "is_skipped": true')
  t.is(skipped.benchmarks[3].device.backend, "host")
end)

t.case("a benchmark's own summaries become columns", function()
  local summaries = ""
  for _, summary in ipairs {
    {'"my/rate", "name": "Rate"', "float64", 0.5}, {'"my/other", "name": "Rate"', "int64", 2},
    {'"unnamed", "hide": "Yes."', "string", "x"}, {'"nv/element_count/N", "name": "N"', "int64", 7},
    {'"nv/gmem/reads/", "hide": "Yes."', "int64", 8}, {'"bad", "name": "Bad"', "int64", "x"},
  } do
    summaries = ('%s{"tag": %s, "data": [{"name": "value", "type": "%s", "value": "%s"}]},')
      :format(summaries, table.unpack(summary))
  end
  local all = nvbench_with('{"tag": "other/tool"', summaries .. "%0")
  t.is(all.rows[1].columns, {Rate = 0.5, ["my/other"] = 2, unnamed = "x", N = 7})
  t.is(reloaded(all).rows[1].columns, all.rows[1].columns)
end)

t.case("the interval of NVBench's median is for 95%", function()
  local ci = gpu.results(NVBENCH).rows[1].time.ci
  assert(math.abs(ci - 1.82 * (2e-5 - 1.8e-5) / 1.9e-5 / math.sqrt(400)) < 1e-12)
end)

local function refuses(why, text) t.fails(why, function() made_up.load(text) end) end
local function changed(from, to) return (made_up.read(FORMAT_1):gsub(from, to, 1)) end

t.case("a byte order mark, line ends, spacing and the order of keys make no difference", function()
  local text, want = made_up.read(FORMAT_1), fields_of(gpu.results(FORMAT_1).rows)
  local benchmarks, rest = text:match('^{%s*("benchmarks": %b[]),(.*)}%s*$')
  local name_last = text:gsub('("name": "select"),(%s*"states": %b[])', "%2, %1")
  for _, variant in ipairs {
    "\239\187\191" .. text:gsub("\n", "\r\n"), (text:gsub("\n", "\r")), (text:gsub("\n *", "")),
    "\n\t " .. text:gsub('":', '"\t:') .. "\n\n", ("{%s, %s}"):format(rest, benchmarks), name_last,
    (text:gsub('"states"', '"st\\u0061tes"')), changed('"index": 0', '"later": [{"a": null}]'),
  } do
    assert(variant ~= text)
    t.is(fields_of(made_up.load(variant).rows), want)
  end
end)

t.case("a file is read from a pipe", function()
  local line = 'cat "$1" | "$0" --compare "$1" /dev/stdin'
  local command = made_up.command
  command.ends(command.run {"sh", "-c", line, command.program, FORMAT_1}, 0, "out", "4 SAME")
  command.ends(command.run {"sh", "-c", 'yes | "$0" --compare /dev/stdin b', command.program}, 2,
    "err", "it starts with 'y'")
end)

t.case("a file that is cut anywhere is called truncated", function()
  local text = made_up.read(NVBENCH):gsub("%s+", "")
  for size = 1, #text - 1, 7 do refuses("it is truncated", text:sub(1, size)) end
end)

t.case("what is not JSON is refused with its cause and its place", function()
  local text = made_up.read(FORMAT_1)
  t.fails("results: cannot read none.json: No such file", function() gpu.results("none.json") end)
  t.fails("Is a directory", function() gpu.results(".") end)
  t.fails("it starts with", function() gpu.results("/dev/zero") end)
  t.fails("the path must be a string", function() gpu.results() end)
  t.fails("no zero byte", function() gpu.results(FORMAT_1 .. "\0.old") end)
  refuses("it is empty", "")
  refuses("it is empty", "\239\187\191\r\n")
  for _, start in ipairs {"\255\254{\0}\0", "\254\255\0{\0}", "{\0}\0", "\0{\0}"} do
    refuses("it is in UTF-16; save it as UTF-8", start)
  end
  refuses("it is compressed", "\31\139\8\0")
  refuses("it starts with '[1, 2]'", "[1, 2]")
  refuses("it starts with '```json'", "```json\n" .. text)
  refuses([[it starts with '"Benchmark","Device"]], made_up.saved(gpu.results(FORMAT_1), "csv"))
  refuses("other text follows its JSON, after line 1501, column 0: 'Done.'", text .. "Done.\n")
  refuses("other text follows its JSON", text .. text)
  refuses("line 2, column 0: a key in double quotes expected", '{"benchmarks": [],\n}')
  refuses("line 3, column 10: invalid token near 'NaN'",
    '{"benchmarks": [{"name": "a", "states":\n\n[{"a": NaN}]}]}')
  refuses("duplicate object key 'benchmarks'", '{"benchmarks": [], "benchmarks": []}')
  refuses("duplicate object key", changed('"device": 0', '"device": 0, "device": 1'))
  refuses("unable to decode byte 0xe9", changed("Test GPU", "T\233st GPU"))
end)

t.case("states that share their summaries' shape keep their own values", function()
  local notes = {"plain", 'a "value": "b" ]}', "é", "\\", ""}
  local results = made_up.results({axes = {{N = gpu.steps(1, 20)}}}, function(p, row)
    row.columns = {[p.N % 2 == 0 and "even" or "odds"] = notes[p.N % #notes + 1]}
    return made_up.time(p.N * 1e-3)
  end)
  t.is(fields_of(reloaded(results).rows), fields_of(results.rows))
end)

t.case("a stray quote or bracket in a state is reported on its own line", function()
  local text = made_up.read(made_up.data("format1_h100.json"))
  local at = text:find('"tag": "gpush/ci"', 1, true)
  local line = select(2, text:sub(1, at):gsub("\n", "")) + 1
  for _, stray in ipairs {'"', "[", "]", "{", "}", "\0", "x"} do
    refuses(("it is not valid JSON: line %d,"):format(line),
      text:sub(1, at - 1) .. stray .. text:sub(at))
  end
end)

t.case("JSON that is not results is refused with its cause", function()
  refuses("has no 'benchmarks'", '{"a": 1}')
  refuses("'benchmarks' of the file must be a list of objects", '{"benchmarks": [null]}')
  refuses("state 1 of benchmark 'a' is not an object",
    '{"benchmarks": [{"name": "a", "states": [1]}]}')
  refuses("version 2 of NVBench's format", changed('"major": 1', '"major": 2'))
  refuses("names device 7", changed('"device": 0', '"device": 7'))
  refuses("nv/cold/time/gpu/median of state 1 of benchmark 'select' must be of type float64",
    changed('"2e%-05"', '"2,5"'))
end)

t.case("NVBench's files from before its format 1.0.0 are refused as too old", function()
  for _, states in ipairs {
    '{"Device=0": {"device": 0, "summaries": {}}}',
    '[{"device": 0, "summaries": [{"name": "Average GPU Time (Cold)", "values": []}]}]',
  } do
    refuses("it is too old: it is from before version 1.0.0 of NVBench's format",
      ('{"devices": [], "benchmarks": [{"name": "a", "states": %s}]}'):format(states))
  end
end)

t.case("whichever value is wrong, a file is read or refused with its name", function()
  local text, count = made_up.read(NVBENCH), 0
  for from, to in text:gmatch('": ()[^%[{,}]+()[,}]') do
    for _, wrong in ipairs {"null", "-1", '"x"', "[1]"} do
      local ok, why = pcall(function()
        local results = made_up.load(text:sub(1, from - 1) .. wrong .. text:sub(to))
        return tostring(results), tostring(gpu.compare(results, results)), results:plot()
      end)
      if not ok then made_up.has(why, "results: cannot read") end
      count = count + 1
    end
  end
  assert(count > 400)
end)

t.case("the help knows the methods of all that a file gives", function()
  local help, all = require("import") "help/help", gpu.results(made_up.data("nvbench.json"))
  for name, method in pairs {
    ["results:plot("] = all.plot, ["comparison:save("] = gpu.compare(all, all).save,
    ["measurement:histogram("] = all.rows[1].time.histogram,
  } do
    made_up.has(help.about(method), name)
  end
end)

t.case("a sweep precedes those inside its states, whichever was saved first", function()
  local function part(name, number, within)
    return {name = name, number = number, within = within, axes = {}, rows = {}}
  end
  local list = require("import")("results/union").of {
    part("inner", 0, "state 1"), part("last", 1), part("outer", 0),
  }
  t.is({list[1].name, list[2].name, list[3].name}, {"outer", "inner", "last"})
end)
