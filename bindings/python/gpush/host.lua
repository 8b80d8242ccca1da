-- The Lua half of the Python host: the functions that _lua.py calls by name.
local open_gpush, open_bridge, take_capsule, give_capsule = ...

local gpu, bridge, registry = open_gpush(), open_bridge(), debug.getregistry()
local import = registry["gpush.import"]
local HostWork = import "verify/host_work"

rawset(_G, "gpu", gpu)
package.loaded.gpush = gpu

local host = {device = bridge.device, tostring = tostring}

-- Lua's collector cannot see how large a lent tensor is, so it runs whenever some have been lent.
local has_lent = false

local function tidy()
  if not has_lent then return end
  has_lent = false
  collectgarbage()
end

-- Errors of gpush.h name its functions, which mean nothing in Python.
local function without_name(ok, ...)
  if ok then return ... end
  error(type(...) == "string" and (...):gsub("^.*gpush_%a+_dlpack: ", "") or ..., 0)
end

---@param capsule any
---@param any_strides boolean
---@return any
function host.take(capsule, any_strides)
  local _ <close> = capsule
  has_lent = true
  return without_name(pcall(take_capsule, capsule, any_strides))
end

---@param buffer any
---@param is_versioned boolean
---@return userdata capsule
---@return integer device_type
---@return integer device_number
function host.give(buffer, is_versioned)
  return without_name(pcall(give_capsule, buffer, is_versioned))
end

---A Lua function that calls into Python. It may be timed work, and so asks for the device.
---@param serve userdata
---@return function
function host.callback(serve)
  return function(...)
    bridge.device()
    return bridge.call(serve, ...)
  end
end

---@param callable userdata
---@param list function
---@return function
function host.work(callable, list)
  local function work() bridge.run(callable) end
  HostWork.register(work, {
    run = function() return bridge.run(callable, true) end, list = list, tidy = tidy,
  })
  return work
end

---@param describe userdata Gives the text of a Python object.
---@param argv string[]
function host.start(describe, argv)
  function bridge.object_metatable.__tostring(object) return bridge.call(describe, object) end
  rawset(_G, "arg", table.move(argv, 1, #argv, 0, {}))
end

---@param name string
function host.api(name, ...) return gpu[name](...) end

---@param code string
function host.run(code, ...)
  local chunk, problem = load(code, "=run", "t")
  if not chunk then error(problem, 0) end
  return chunk(...)
end

function host.call(callee, ...) return callee(...) end

---@return any value
---@return boolean is_method
function host.get(object, key)
  local value = object[key]
  return value, type(value) == "function"
end

---@return integer
function host.length(object) return #object end

---Ends a call from Python: waits, lets go of what either side has dropped, and raises any fault.
function host.conclude()
  io.stdout:flush()
  local _ <close> = setmetatable({}, {__close = function() collectgarbage() end})
  has_lent = false
  bridge.sync()
end

host.sync = bridge.sync

---The Lua state is never closed, since tensors over its buffers may live until the process ends.
---@param is_complete boolean
function host.finish(is_complete)
  import("results/record").finish(is_complete)
  io.stdout:flush()
end

return host
