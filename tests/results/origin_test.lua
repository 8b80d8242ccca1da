-- The origin of results: tags, the machine and the versions. This also runs on the shim.
local made_up = require "made_up"
local t = require "check"

local command, has = made_up.command, made_up.has

local SWEEP = "gpu.bench {setup = function() return nil, 'not run' end}"

local function origin_of_run(words)
  local run = command.gpush(table.move({"--json", "stdout"}, 1, 2, #words + 1, words))
  command.ends(run, 0, "out")
  return made_up.load(run.out).origin
end

t.case("tags add up, and the command line wins over the script", function()
  local script = 'gpu.configure {tag = {"a=script", "b=1"}} gpu.configure {tag = "b=2"} ' .. SWEEP
  t.is(origin_of_run {"--tag", "a=x=y", "--tag=empty=", "--tag", "\255=é", "-e", script}.tags,
    {a = "x=y", b = "2", empty = "", ["?"] = "é"})
  t.is(origin_of_run {"-e", SWEEP}.tags, nil)
end)

t.case("a tag needs a key", function()
  for _, text in ipairs {"commit", "=1", ""} do
    command.ends(command.gpush {"--tag", text, "-e", SWEEP}, 2, "err", "tag must be KEY=VALUE")
  end
  t.fails("tag must be KEY=VALUE", function() gpu.configure {tag = {commit = "abc"}} end)
end)

t.case("the file names the machine, and on a GPU the card and the versions", function()
  local results = gpu.bench {quiet = true, setup = function() return nil, "not run" end}
  local read = made_up.load(made_up.saved(results, "json"))
  local origin = read.origin
  t.is(origin.host .. "\n", command.run {"uname", "-n"}.out)
  t.is(read.device, gpu.device())
  if gpu.device().backend == "host" then return t.is({origin.gpu_uuid, origin.cccl}, {}) end
  assert(origin.driver_cuda:find("^1%d%.%d$") and origin.toolkit:find("^1%d%.%d$"))
  assert(origin.cccl:find("^%d%.%d+%.%d+$"))
  if t.is_shim() then return t.is(origin.gpu_uuid, "GPU-00112233-4455-6677-8899-aabbccddeeff") end
  has(command.run {"nvidia-smi", "--query-gpu=uuid,driver_version", "--format=csv"}.out,
    origin.gpu_uuid .. ", " .. origin.driver)
end)

t.case("a file keeps its origin when it is saved again, and the HTML report shows it", function()
  local opened = gpu.results(made_up.data("format1_origin.json"))
  for _, results in ipairs {opened, made_up.load(made_up.saved(opened, "json"))} do
    t.is(results.origin, {
      argv = {"gpush", "sweep.lua"}, date = "2026-12-31T12:00:00Z", host = "node7",
      gpu_uuid = "GPU-00112233-4455-6677-8899-aabbccddeeff", driver = "580.65.06",
      driver_cuda = "13.0", toolkit = "13.0", cccl = "3.0.1", lua = "Lua 5.4", version = "0.1.0",
      tags = {commit = "3f62818", note = "<b>a=b</b>"},
    })
    t.is({results.device.bus_width, results.device.ecc}, {5120, true})
    has(made_up.saved(results, "html"), "commit=3f62818 note=&lt;b&gt;a=b", "<dd>node7<",
      "GPU-00112233", "580.65.06, for CUDA 13.0", "<dd>3.0.1<")
  end
end)

t.case("tags of the wrong type are refused", function()
  local text = made_up.read(made_up.data("format1_origin.json"))
  t.fails("'commit' of the tags must be a string", function()
    made_up.load((text:gsub('"3f62818"', "7")))
  end)
  t.fails("'tags' of meta.gpush must be", function()
    made_up.load((text:gsub('"tags": %b{}', '"tags": ["a"]')))
  end)
end)

t.case("a float of an axis is spelt as its states spell it", function()
  local text = made_up.saved(made_up.results({axes = {{X = {1.0, 1 / 3}}}}, function()
    return made_up.time(1e-3)
  end), "json")
  has(text, '"value": 1}', '"type": "float64", "value": "1"}', '"value": "0.3333333333333333"}')
  t.is(made_up.load(text).rows[1].params.X, 1.0)
end)
