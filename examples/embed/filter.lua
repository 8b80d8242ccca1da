-- Gets a buffer over the host's memory, and returns one for the host to read.
local gpu = require "gpush"
local readings = ...

local threshold = gpu.reduce(readings, "max") - 2
print(("Lua got %d items of %s on %s"):format(#readings, readings.type, gpu.device().name))
return readings:select(function(reading) return reading >= threshold end)
