-- Prints the table of costs by size in docs/limits.md: gpush tests/shell/costs.lua
-- With `SUBJECT N...`, it measures only that subject, at those sizes. Each subject is prepared in
-- one process and measured in another, so that the peak memory is that of the measured work.
package.path = arg[0]:gsub("[^/]*$", "../support/?.lua")
local command = require "command"
local files = require "array_files"
local import = require "import"
local made_up = require "made_up"

local function idle() end
local function setup() return idle end

local function list_of(n, item_at)
  local list = {}
  for i = 1, n do list[i] = item_at(i) end
  return list
end

local function run_step(name, n, folder, step, ...)
  return command.gpush {env = {"GPUSH_BACKEND=host"}, arg[0], name, tostring(n), folder, step, ...}
end

local function sweep(n, last_setup)
  return gpu.bench {
    quiet = true, timeout = 0, axes = {{A = gpu.steps(1, n // 10)}, {B = gpu.steps(1, 10)}},
    setup = function(p) return (p.A * p.B == n and last_setup or setup)() end,
  }
end

local function tune(axes, tries)
  return gpu.tune {quiet = true, timeout = 0, axes = axes, tries = tries, setup = setup}
end

local function tune_one_axis(n, folder)
  gpu.configure {json = folder .. "/out.json", resume = true}
  assert(#tune({{N = gpu.steps(1, n)}}, n).rows == n)
end

-- Every time changes by a fifth after every 25 runs, and has up to 1% of noise.
local function write_history(n, folder)
  math.randomseed(1)
  for run = 1, n do
    local results = made_up.results({axes = {{N = gpu.steps(1, 10)}}}, function(p)
      return made_up.time(1e-3 * p.N * (1 + 0.2 * (run // 25 % 2)) * (1 + 0.01 * math.random()))
    end)
    results.origin = {date = os.date("!%Y-%m-%dT%H:%M:%SZ", 86400 * run)}
    results:save(("%s/%d.json"):format(folder, run))
  end
end

local function write_safetensors(n, folder)
  local entries = list_of(n, function(i)
    return ('"x%d":{"dtype":"U8","shape":[1],"data_offsets":[%d,%d]}'):format(i, i - 1, i)
  end)
  files.write(folder .. "/arrays",
    files.safetensors("{" .. table.concat(entries, ",") .. "}", ("\1"):rep(n)))
end

local function write_npz(n, folder)
  local npy = files.npy(files.npy_header("'|u1'", "(1,)"), "\1")
  files.write(folder .. "/arrays",
    files.zip(list_of(n, function(i) return {("x%d.npy"):format(i), npy} end)))
end

local function load_last(n, folder)
  assert(#gpu.load(folder .. "/arrays", {name = "x" .. n}) == 1)
end

local function sum_segments(n)
  local offsets = list_of(n + 1, function(i) return 2 * (i - 1) end)
  assert(#gpu.counting():take(2 * n):sum {segments = offsets} == n)
end

-- A subject is a name, a title and a usual size. `prepare` and `work` get the size and a folder.
local SUBJECTS = {
  {
    "benchmarks", "Benchmarks of one state, with `--json`", 100,
    work = function(n, folder)
      gpu.configure {json = folder .. "/out.json"}
      for i = 1, n do gpu.bench {name = "b" .. i, quiet = true, timeout = 0, setup = setup} end
    end,
  },
  {
    "journal", "States in the journal that `--resume` reads", 500,
    prepare = function(n, folder)
      gpu.configure {json = folder .. "/out.json"}
      sweep(n, function() os.execute "kill -9 $PPID" end)
    end,
    work = function(n, folder)
      gpu.configure {json = folder .. "/out.json", resume = true}
      assert(#sweep(n).rows == n)
    end,
  },
  {
    "shards", "Shards of 10 states, merged", 10,
    prepare = function(n, folder)
      for i = 0, n - 1 do
        run_step("shards", n, folder, "shard", "--shard", i .. "/" .. n,
          "--json", ("%s/%d.json"):format(folder, i + 1))
      end
    end,
    shard = function(n) sweep(10 * n) end,
    work = function(n, folder)
      local paths = list_of(n, function(i) return ("%s/%d.json"):format(folder, i) end)
      assert(#gpu.merge_results(paths).rows == 10 * n)
    end,
  },
  {
    "samples", "States written and read with `jsonbin`", 200,
    work = function(n, folder)
      sweep(n):save(folder .. "/out.json", {jsonbin = true})
      assert(#gpu.results(folder .. "/out.json").rows == n)
    end,
  },
  {
    "history", "Runs of 10 states in `--history --html`, with a step every 25", 100,
    prepare = write_history,
    work = function(_, folder)
      gpu.configure {html = folder .. "/out.html", quiet = true}
      import "history/command" {folder}
    end,
  },
  {
    "tries", "Tries of `gpu.tune` among 10^9 points", 300,
    work = function(n)
      local values = gpu.steps(1, 1000)
      assert(tostring(tune({{A = values}, {B = values}, {C = values}}, n)))
    end,
  },
  {
    "axes", "Axes of `gpu.tune`, with 10 values each and 100 tries", 10,
    work = function(n)
      local axes = list_of(n, function(i) return {["A" .. i] = gpu.steps(1, 10)} end)
      assert(tostring(tune(axes, 100)))
    end,
  },
  {
    "tuned", "Values of the one axis of a finished search, resumed", 300,
    prepare = tune_one_axis, work = tune_one_axis,
  },
  {"npz", "Arrays in an `.npz` file, of which one is loaded", 1000,
    prepare = write_npz, work = load_last},
  {"safetensors", "The same in a `.safetensors` file", 10000,
    prepare = write_safetensors, work = load_last},
  {"segments", "Segments of a sum, as a Lua list", 100000,
    prepare = sum_segments, work = sum_segments},
}

local function peak_mebibytes()
  local status <close> = assert(io.open("/proc/self/status"))
  return status:read("a"):match("VmHWM:%s*(%d+)") / 1024
end

local function print_row(subject, sizes)
  local seconds, peaks = {}, {}
  for i, n in ipairs(sizes) do
    local folder <close> = command.folder()
    if subject.prepare then run_step(subject[1], n, folder.path, "prepare") end
    local result = run_step(subject[1], n, folder.path, "work")
    command.ends(result, 0, "out")
    seconds[i], peaks[i] = result.out:match("(%S+) (%S+)\n$")
  end
  print(("| %s | %s | %s | %s |"):format(subject[2], table.concat(sizes, "; "),
    table.concat(seconds, "; "), table.concat(peaks, "; ")))
end

local name, step = arg[1], arg[4]
for _, subject in ipairs(SUBJECTS) do
  if not name then
    print_row(subject, {subject[3], 10 * subject[3]})
  elseif subject[1] == name and subject[step] then
    subject[step](math.tointeger(arg[2]), arg[3])
    print(("%.2f %.0f"):format(os.clock(), peak_mebibytes()))
  elseif subject[1] == name then
    print_row(subject, {table.unpack(arg, 2)})
  end
end
