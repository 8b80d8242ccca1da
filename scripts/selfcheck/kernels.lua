-- The wrong and the right kernels of selfcheck.lua. Each is raced against a plain copy.
local source = {file = ...}
local N = 1 << 24
local SHAPE = {grid = N // 256, block = 256}

---@alias gpush.KernelSetup fun(x: any, out: any): function, table?

local function kernel(name) return gpu.kernel(source, {name = name}) end

---@return function work It launches the kernel, and returns `out`.
local function launching(name, shape, x, out, extra)
  local launched = kernel(name)
  return function()
    launched:launch(shape, x, out, N, table.unpack(extra or {}))
    return out
  end
end

local function on_own_stream(joins)
  return function(x, out)
    local run = gpu.native(source, {name = "on_own_stream"})
    return function() run(x, out, N, joins) end
  end
end

---@type table<string, gpush.KernelSetup>
local WRONG = {
  ["hidden counter"] = function(x, out) return launching("by_hidden_counter", SHAPE, x, out) end,
  ["counter"] = function(x, out)
    return launching("by_counter", SHAPE, x, out, {gpu.buffer("u32", 1)})
  end,
  ["half a grid"] = function(x, out)
    return launching("copy", {grid = N // 512, block = 256}, x, out)
  end,
  ["no last block"] = function(x, out)
    return launching("copy", {grid = N // 256 - 1, block = 256}, x, out)
  end,
  ["spoiled input"] = function(x, out) return launching("spoiling", SHAPE, x, out) end,
  ["short epoch"] = function(x, out)
    local by_epoch, epoch = kernel("by_epoch"), 0
    return function()
      epoch = epoch + 1
      by_epoch:launch(SHAPE, x, out, N, epoch)
      return out
    end
  end,
  ["side stream"] = function(x, out)
    return launching("copy", {grid = N // 256, block = 256, stream = gpu.stream()}, x, out)
  end,
  ["own stream"] = on_own_stream(false),
  ["too many bytes"] = function()
    local idle, large = kernel("copy"), gpu.buffer("u8", 8 * gpu.device().l2_bytes):view("i32")
    return function() idle:launch({grid = 1, block = 1}, large, large, 0) end, {bytes = large.bytes}
  end,
}

---@type table<string, gpush.KernelSetup>
local RIGHT = {
  ["counter with a reset"] = function(x, out)
    local counter = gpu.buffer("u32", 1)
    return launching("by_counter", SHAPE, x, out, {counter}),
      {reset = function() counter:fill(0) end}
  end,
  ["atomic sums"] = function(x) return launching("adding", SHAPE, x, gpu.buffer("i32", N)) end,
  ["atomic order"] = function(x, out)
    local counter, sum = gpu.buffer("u32", 1), x:reduce()
    local append = launching("appending", SHAPE, x, out, {counter})
    return function()
      counter:fill(0)
      append()
    end, {check = function() return out:reduce() == sum end}
  end,
  ["joined stream"] = on_own_stream(true),
}

---A kernel with a check of its own is timed alone. An error that is no accusation comes out.
---@param setup gpush.KernelSetup
---@return boolean is_accused Whether checking fails the kernel, or finds its time suspect.
local function is_accused(setup)
  local x, out = gpu.random("i32", N, {min = 1, max = 99}), gpu.buffer("i32", N)
  local work, options = setup(x, out)
  local ok, time = pcall(function()
    if options and options.check then return gpu.timeit(work, options) end
    return gpu.versus(launching("copy", SHAPE, x, out), work, options).new
  end)
  if not ok and not tostring(time):find("work failed") then error(time, 0) end
  return not ok or time.suspect ~= nil
end

---@return integer count
---@return string[] missed The names of the kernels for which `is_accused` is not `wanted`.
local function judge(setups, wanted)
  local count, missed = 0, {}
  for name, setup in pairs(setups) do
    count = count + 1
    if is_accused(setup) ~= wanted then missed[#missed + 1] = name end
  end
  table.sort(missed)
  return count, missed
end

local wrong_count, believed = judge(WRONG, true)
local right_count, accused = judge(RIGHT, false)
local summary = ("%d of %d caught; %d of %d right ones accused")
  :format(wrong_count - #believed, wrong_count, #accused, right_count)
local missed = table.concat(table.move(accused, 1, #accused, #believed + 1, believed), ", ")
return missed == "", missed == "" and summary or summary .. ": " .. missed
