-- NVBench's files of samples: --jsonbin writes them, and gpu.results reads them.
local made_up = require "made_up"
local t = require "check"

local command, has = made_up.command, made_up.has

local function write(path, bytes)
  local file <close> = assert(io.open(path, "wb"))
  assert(file:write(bytes))
end

local function rounded(samples)
  local list = {}
  for i, sample in ipairs(samples) do list[i] = ("f"):unpack(("f"):pack(sample)) end
  return list
end

t.case("each state's samples go to a file that its summary names", function()
  local place <close> = command.folder()
  local results, path = gpu.results(made_up.data("format1_h100.json")), place.path .. "/a/b.json"
  results:save(path, {jsonbin = true})
  local text = made_up.read(path)
  has(text, '"tag": "nv/json/bin:nv/cold/sample_times"', '"value": "b.json-bin/7.bin"}, ' ..
    '{"name": "size", "type": "int64", "value": "42"}]')
  t.is(made_up.read(path .. "-bin/7.bin"),
    ("<" .. ("f"):rep(42)):pack(table.unpack(results.rows[8].time.samples)))
  t.is(made_up.fields_of(gpu.results(path).rows), made_up.fields_of(results.rows))
  write(path, (text:gsub("gpush/samples", "gpush/unknown")))
  for i, row in ipairs(gpu.results(path).rows) do
    t.is(row.time.samples, rounded(results.rows[i].time.samples))
  end
end)

t.case("--jsonbin is --json with those files, and the host's are CPU times", function()
  local place <close> = command.folder()
  local path = place.path .. "/out.json"
  command.ends(command.gpush {"--backend", "host", "--jsonbin", path, "-e", [[gpu.bench {
    timeout = 0, axes = {{N = {1, 2}}},
    setup = function(p) return p.N == 2 and function() end or nil, p.N == 1 and "no" or nil end,
  }]]}, 0, "out")
  has(made_up.read(path), "nv/json/bin:nv/cpu_only/sample_times")
  t.is(#made_up.read(path .. "-bin/0.bin"), 4 * #gpu.results(path).rows[2].time.samples)
end)

t.case("a stream, or a folder that cannot be made, is refused", function()
  command.ends(command.gpush {"--jsonbin", "stdout", "-e", ""}, 2, "err", "the name of a file")
  local place <close> = command.folder()
  local results, path = made_up.single(1e-3), place.path .. "/out.json"
  t.fails("jsonbin needs a JSON file", function() results:save("out.csv", {jsonbin = true}) end)
  write(path .. "-bin", "")
  t.fails("out.json-bin", function() results:save(path, {jsonbin = true}) end)
  t.is(io.open(path), nil)
end)

-- NVBench's file with means only, whose first state names three samples as old versions do.
local function nvbench_file(folder)
  local summary = [[{"tag": "nv/json/bin:nv/cold/sample_times", "data": [
    {"name": "filename", "type": "string", "value": "runs/x.json-bin/0.bin"},
    {"name": "size", "type": "int64", "value": "3"}]},]]
  write(folder .. "/x.json", (made_up.read(made_up.data("nvbench.json"))
    :gsub("gpu/median", "other"):gsub('{"tag": "other/tool"', summary .. "%0")))
  command.run {"mkdir", folder .. "/x.json-bin"}
  return folder .. "/x.json", folder .. "/x.json-bin/0.bin"
end

t.case("NVBench's samples give a histogram, and a median where the file has none", function()
  local place <close> = command.folder()
  local path, samples = nvbench_file(place.path)
  write(samples, ("<fff"):pack(0.5, 0.125, 0.25))
  local time = gpu.results(path).rows[1].time
  t.is({time.samples, time.median, time.mean}, {{0.5, 0.125, 0.25}, 0.25, 2e-5})
  has(time:histogram(), "125.0 ms")
end)

t.case("a missing or damaged file of samples gets a note, and the statistics stay", function()
  local place <close> = command.folder()
  local path, samples = nvbench_file(place.path)
  local function check(why)
    local run = command.gpush {"-e", ("print(gpu.results(%q).rows[1].time.mean)"):format(path)}
    command.ends(run, 0, "err", "x.json-bin/0.bin " .. why)
    t.is(run.out, "2e-05\n")
  end
  check("cannot be opened")
  write(samples, ("<ff"):pack(1, 2))
  check("does not hold 3 samples")
  write(samples, ("<fff"):pack(1, 0 / 0, 2))
  check("does not hold times")
end)
