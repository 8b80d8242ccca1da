-- Gets a buffer over the C program's memory, and returns a new buffer for that program to read.
local gpu = require "gpush"
local readings = ...

local threshold = gpu.reduce(readings, "max") - 2
print(("Lua got %d items of %s on %s"):format(#readings, readings.type, gpu.device().name))
return readings:select(function(reading) return reading >= threshold end)
