-- The names that the API fuzzer's calls may use. Each function makes a fresh value, so the text of
-- a call is all that it takes to repeat it.
local gpu = require "gpush"
local made_up = require "made_up"
local settings = require "import" "config/settings"

local world = setmetatable({gpu = gpu, stream = gpu.stream, state = {}}, {__index = _G})

function world.ints() return gpu.buffer("i32", {3, 0, 2, 2}) end
function world.floats() return gpu.buffer("f64", {0.5, -1, 0 / 0, 1 / 0}) end
function world.pairs_of() return gpu.buffer("(i32,f64)", {{1, 2}, {0, 1}, {1, 0}, {0, 0}}) end
function world.spare() return gpu.buffer("i32", 16) end
function world.pinned() return gpu.buffer("i32", 4, {memory = "pinned"}) end
function world.ranges() return gpu.ranges(world.spare(), gpu.counting(0, 4)) end

-- A result whose length is still on the device.
function world.selected() return world.ints():select("x < 3") end

function world.freed(wrap)
  local buffer = world.ints()
  local value = wrap and wrap(buffer) or buffer
  buffer:free()
  return value
end

-- A value whose finalizer has run, as a later finalizer could see it.
function world.finalized(object)
  getmetatable(object).__gc(object)
  return object
end

function world.small(x) return x < 3 end
function world.add(a, b) return a + b end
function world.less(a, b) return a < b end
function world.idle() end
function world.faulty(x) return 1 // (x - x) < 0 end
function world.raises() error("the caller's own error") end
function world.yields() coroutine.yield() end
function world.recursive(x) return x and world.recursive(not x) end
function world.work() return world.ints():copy() end
function world.setup() return world.idle end
function world.giving(...)
  local values = table.pack(...)
  return function() return table.unpack(values, 1, values.n) end
end
function world.reading(input) return function(i) return input[i] > 0 end end

-- Sweeps one state that has these options. A sweep keeps a state's error, and this raises it.
function world.state.bench(options)
  local row = gpu.bench {setup = world.giving(world.idle, options)}.rows[1]
  if row.error then error("bench: " .. row.error, 0) end
end

-- A list of any length. Reading all of a huge list would take hours, so it raises an error first.
function world.proxy(length, item)
  local function index(_, key) return math.type(key) and key > 100 and world.raises() or item end
  return setmetatable({}, {__len = world.giving(length), __index = index})
end

function world.spiteful()
  local raises = world.raises
  return setmetatable({}, {__index = raises, __len = raises, __pairs = raises, __tostring = raises})
end

function world.cyclic()
  local list = {}
  list[1] = list
  return list
end

-- These take milliseconds to make, and no call should change them.
local kept = {}
local function once(name, make)
  world[name] = function()
    kept[name] = kept[name] or make()
    return kept[name]
  end
end

once("measurement", function() return gpu.timeit(world.idle) end)
once("duel", function() return gpu.versus(world.idle, world.idle) end)
once("results", function()
  return gpu.bench {axes = {{N = {1, 2}}}, setup = world.setup, quiet = true}
end)
once("collection", function()
  gpu.configure {json = "several.json"}
  for _, name in ipairs {"first", "second"} do gpu.bench {name = name, setup = world.setup} end
  world.restore_settings()
  return gpu.results("several.json")
end)
once("comparison", function() return gpu.compare(world.results(), world.collection()) end)
once("tuned", function()
  return gpu.tune {axes = {{N = {1, 2}}, {M = {1, 2}}}, setup = world.setup}
end)
once("inspection", function() return gpu.inspect(world.idle, {counters = false}) end)
once("memory", world.spare)

local function write(path, text)
  local file <close> = assert(io.open(path, "w"))
  assert(file:write(text))
  return path
end

function world.array_file(ending)
  world.ints():save("kept." .. ending, {name = ending ~= "npy" and "x" or nil})
  return "kept." .. ending
end

function world.shard_file(index)
  return write(("kept%d.json"):format(index), (made_up.read(made_up.data("format1_killed.json"))
    :gsub('"index": 0}', '"index": ' .. index .. "}")))
end

function world.ptx_file()
  return write("kept.ptx", ".version 8.0\n.target sm_75\n.address_size 64\n" ..
    ".entry idle(.param .u64 items, .param .u32 count) { ret; }\n")
end

function world.results_file()
  world.results():save("kept.json")
  return "kept.json"
end

-- A kernel that touches no memory, whatever it is given.
world.SOURCE = "__constant__ int weights[4]; __global__ void idle(int *items, int count) {}"
function world.kernel() return gpu.kernel(world.SOURCE, {name = "idle"}) end
function world.by_value()
  return gpu.kernel("#include <cuda.h>\nstruct Job { int *items; short2 size; };" ..
    "__global__ void idle(Job, CUtensorMap) {}")
end
function world.tensor_map() return gpu.tensor_map(world.spare(), {box = 4}) end

-- Settings win over options, so these keep every measurement short, whatever it asks for.
-- gpu.configure cannot take back some settings, such as `shard`.
function world.restore_settings()
  settings.given = {}
  gpu.configure {
    timeout = 0, min_samples = 1, flush = "none", batch = false, profile = false, quiet = true,
    counters = false,
  }
end

return world
