-- Choosing and describing the device.
local gpu = require "gpush"
local t = require "check"

local command = require "command"

local NOTICE = "running on the host back end"
local SHOW = "gpu.buffer('i8', 1) print(gpu.device().backend)"

local function without_gpu(backend, script)
  return command.gpush {"-e", script, env = {"CUDA_VISIBLE_DEVICES=", "GPUSH_BACKEND=" .. backend}}
end

t.case("the device in use is described, and is one of all devices", function()
  local device, found = gpu.device(), nil
  assert(#device.name > 0 and device.memory > 0)
  for _, field in ipairs {"sm_count", "l2_bytes", "peak_bandwidth", "architecture"} do
    t.is({[field] = device[field] > 0}, {[field] = device.backend == "cuda"})
  end
  for _, other in ipairs(gpu.devices()) do
    if other.backend == device.backend and other.index == device.index then found = other end
  end
  t.is(found, device)
  t.is(table.remove(gpu.devices()).backend, "host")
end)

t.case("memory gives the bytes used, free and in all", function()
  local x <close> = gpu.buffer("u8", 1000)
  local memory = gpu.memory()
  t.is(memory.total, gpu.device().memory)
  assert(memory.used >= x.bytes and memory.free > 0 and memory.free <= memory.total - x.bytes)
end)

t.case("the host has only gpush's own algorithms", function()
  t.is(table.remove(gpu.impls()), "gpush")
  local script = "print(#gpu.impls(), select(2, pcall(gpu.copy, {1}, {impl = 'cub'})))"
  command.ends(without_gpu("host", script), 0, "out", "1\tunsupported: copy:")
end)

t.case("with no GPU the host stands in, and says so once", function()
  local result = without_gpu("", SHOW)
  command.prints(result, "host\n")
  t.is(select(2, result.err:gsub(NOTICE, "")), 1)
end)

t.case("nothing is said if the host was asked for, or no device is used", function()
  t.is(without_gpu("host", SHOW), {status = 0, out = "host\n", err = ""})
  local idle = "gpu.sync() gpu.cache_stats() gpu.sizeof 'i8' gpu.counting():take(1)"
  t.is(without_gpu("cuda", idle), {status = 0, out = "", err = ""})
end)

t.case("asking for a GPU that is missing is an error", function()
  for _, result in ipairs {
    without_gpu("cuda", SHOW),
    without_gpu("", "gpu.configure {backend = 'cuda'} " .. SHOW),
    without_gpu("", "gpu.configure {device = 0} " .. SHOW),
  } do
    command.ends(result, 1, "err", "buffer: ")
    t.is(result.out, "")
  end
end)

t.case("configure overrides the environment, also after a failed start", function()
  local script = "assert(not pcall(gpu.device)) gpu.configure {backend = 'host'} " .. SHOW
  command.prints(without_gpu("cuda", script), "host\n")
end)

t.case("the back end and device are fixed at first use", function()
  local device = gpu.device()
  gpu.configure {backend = device.backend, device = device.index}
  local other = device.backend == "host" and "cuda" or "host"
  t.fails("fixed at first use", function() gpu.configure {backend = other} end)
  t.fails("fixed at first use", function() gpu.configure {device = device.index + 1} end)
  t.is(gpu.device(), device)
end)

t.case("a bad setting is refused", function()
  t.fails("did you mean 'cuda'?", function() gpu.configure {backend = "cdua"} end)
  t.fails("did you mean 'backend'?", function() gpu.configure {back_end = "host"} end)
  t.fails("device must be a whole number", function() gpu.configure {device = -1} end)
  t.fails("the number of a GPU", function() gpu.configure {device = 2^40} end)
  command.ends(without_gpu("hots", SHOW), 1, "err", "GPUSH_BACKEND 'hots'; did you mean 'host'?")
end)
