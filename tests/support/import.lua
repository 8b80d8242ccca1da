-- Returns `import`, with which gpush's embedded Lua loads its private modules. A function that
-- imports a module lazily has it as an upvalue.
local gpu = require "gpush"

local here = debug.getinfo(1, "S").source:match("^@(.*)/")
local plot = gpu.results(here .. "/../fixtures/format1_several.json").plot
for i = 1, debug.getinfo(plot, "u").nups do
  local name, value = debug.getupvalue(plot, i)
  if name == "import" then return value end
end
error("results:plot no longer has `import` as an upvalue")
