-- Lua code can run in the middle of a call, as a finalizer or a metamethod, and after the end of
-- gpush, while the state closes. A sanitized build shows any use of memory that was let go.
local gpu = require "gpush"
local t = require "check"
local command = require "command"

local function small(x) return x < 3 end

-- Each call gets two buffers, {3, 0, 2, 1} and four zeros, and a list that holds the first.
local CALLS = {
  totable = {function(x) return x:totable() end, {3, 0, 2, 1}},
  item = {function(x) return x:reverse()[1] end, 2},
  tostring = {function(x) return tostring(x:reverse()) end, "i32[4] {1, 2, 0, 3}"},
  view = {function(x) return x:view("u32"):slice(2) end, {2, 1}},
  store = {function(_, y) y:reverse()[0] = 7; return y end, {0, 0, 0, 7}},
  fill = {function(_, y) return y:fill(7) end, {7, 7, 7, 7}},
  copy = {function(x, y) return x:copy(y) end, {3, 0, 2, 1}},
  equal = {function(x, y) return select(2, x:equal(y)) end, 0},
  select = {function(x, y) return x:select(small, {out = y}) end, {0, 2, 1}},
  partition = {function(x, y) return select(2, x:partition(small, {out = y})) end, {3}},
  capture = {function(x, y) return y:transform(function(i) return x[i] end):reduce() end, 12},
  scan = {function(x, y) return x:inclusive_scan {out = y} end, {3, 3, 5, 6}},
  list = {function(_, y, list) return gpu.copy_batched(list, {y}, {4})[1] end, {3, 0, 2, 1}},
  sort = {function(x, y) return x:sort {out = y:view("u32")} end, {0, 1, 2, 3}},
}

local HARMS = {
  freed = function(buffer) buffer:free() end,
  finalized = function(buffer) getmetatable(buffer).__gc(buffer) end,
}

local function plain(value) return type(value) == "userdata" and value:totable() or value end

-- Runs `body` with a full collection at every opportunity, and calls `harm` during collection
-- number `chance`. Returns whether that collection happened, and then pcall's results.
local function interfere(chance, harm, body)
  local Countdown = {}
  function Countdown.__gc()
    chance = chance - 1
    if chance == 0 then harm() end
    if chance > 0 then setmetatable({}, Countdown) end
  end
  collectgarbage("incremental", 4, 1000, 30)
  collectgarbage()
  setmetatable({}, Countdown)
  local ok, result = pcall(body)
  local came = chance == 0
  chance = -1
  collectgarbage("incremental", 200, 100, 13)
  return came, ok, result
end

local function try_at(chance, harm, call, want)
  local x, y = gpu.buffer("i32", {3, 0, 2, 1}), gpu.buffer("i32", 4)
  local list = {x}
  local came, ok, result = interfere(chance, function() harm(x, y, list) end,
    function() return plain(call(x, y, list)) end)
  gpu.sync()
  if ok and not tostring(result):find("freed") then t.is(result, want) end
  if not ok then assert(result:find("the buffer has been freed"), result) end
  return came
end

for name, call in pairs(CALLS) do
  t.case(name .. " outlasts the loss of a buffer at any moment", function()
    try_at(-1, nil, table.unpack(call))
    for _, harm in pairs(HARMS) do
      for victim = 1, 2 do
        local chance = 1
        local function harm_one(...) harm((select(victim, ...))) end
        while try_at(chance, harm_one, table.unpack(call)) do chance = chance + 1 end
        assert(chance > 1, "no finalizer ran during the call")
      end
    end
  end)
end

local function reading(field, action, value)
  return setmetatable({}, {__index = function(_, key)
    if key ~= field then return nil end
    action()
    return value
  end})
end

t.case("a list of ranges that is emptied during the call is copied as it was", function()
  local from, to = {gpu.buffer("i32", {5, 6})}, gpu.buffer("i32", 2)
  local p = reading("size", function()
    from[1] = nil
    collectgarbage()
    gpu.buffer("i32", {-1, -1})
  end, 2)
  gpu.copy_batched(from, {to}, gpu.counting():take(1):transform(function() return p.size end))
  t.is(to, {5, 6})
end)

t.case("a buffer that a metamethod frees is not read", function()
  local x = gpu.buffer("i32", 4)
  local p = reading("limit", function() x:free() end, 2)
  t.fails("select: the buffer has been freed", function()
    x:select(function(v) return v < p.limit end)
  end)
end)

t.case("reduce never takes an output of the caller's for its own", function()
  local out, reads = gpu.buffer("i64", 1), 0
  gpu.reduce({1, 2}, setmetatable({}, {__index = function(_, key)
    reads = reads + (key == "out" and 1 or 0)
    return key == "out" and reads > 1 and out or nil
  end}))
  t.is(#out, 1)
end)

-- The holder is the older, so its finalizer comes after that of what it holds.
local function resurrected(make)
  local found
  setmetatable({}, {__gc = function(self) found = self.value end}).value = make()
  repeat collectgarbage() until found
  return found
end

t.case("what a finalizer brings back says that it is gone", function()
  local out = gpu.buffer("i64", 3)
  local x = resurrected(function() return gpu.buffer("i32", 4) end)
  t.fails("the buffer has been freed", function() return x[0] end)
  local kept = resurrected(function() return gpu.select({1, 5}, small, {out = out:reverse()}) end)
  t.fails("has been collected", function() return #kept end)
  local rest = resurrected(function()
    return select(2, gpu.partition({1, 5}, small, {out = out}))
  end)
  t.fails("has been collected", function() return #rest end)
  t.is(resurrected(function() return gpu.counting():take(2) end), {0, 1})
end)

t.case("a sweep in a finalizer works, and so do later ones", function()
  local function rows()
    return #gpu.bench {quiet = true, timeout = 0, setup = function() return os.clock end}.rows
  end
  local got
  setmetatable({}, {__gc = function() got = select(2, pcall(rows)) end})
  repeat collectgarbage() until got
  t.is({got, rows()}, {1, 1})
end)

-- Memory from one opening that was given back to another would count as more than there is.
t.case("a finalizer that is first to use the device does not get one of its own", function()
  command.prints(command.gpush {env = {"GPUSH_BACKEND=host"}, "-e", [[
    local Early = {__gc = function() x = gpu.buffer("i8", 2^20) end}
    collectgarbage("incremental", 4, 1000, 30)
    collectgarbage()
    setmetatable({}, Early)
    gpu.device()
    x:free()
    print(gpu.memory().free <= gpu.memory().total)
  ]]}, "true\n")
end)

local AT_CLOSE = [[
  local function at_close(name)
    return setmetatable({}, {__gc = function()
      for _, use in ipairs {
        function() return X[0] end,
        function() return gpu.buffer("i32", {4, 5}):select("x > 4")[0] end,
        function() return #gpu.timeit(gpu.sync, {timeout = 0}).samples > 0 end,
      } do
        print(name, (tostring(select(2, pcall(use))):gsub(".*: ", "")))
      end
    end})
  end
  A = at_close "before gpush"
  gpu = require "gpush"
  B = at_close "before X"
  X = gpu.buffer("i32", {7})
  C = at_close "after X"
]]

t.case("finalizers may use gpush while the state closes, and lose no memory", function()
  t.not_on_shim("has no module")
  local find_module = ("package.cpath = %q"):format(command.module)
  command.prints(command.run {command.stock_lua, "-E", "-e", find_module, "-e", AT_CLOSE}, [[
after X	7
after X	5
after X	true
before X	the buffer has been freed
before X	5
before X	true
before gpush	the buffer has been freed
before gpush	gpush has been closed along with its Lua state
before gpush	gpush has been closed along with its Lua state
]])
end)
