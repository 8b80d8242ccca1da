-- Runs every example and every ready benchmark.
local command = require "command"
local gpu = require "gpush"
local t = require "check"

local function programs_in(folder)
  local listing = command.run {"find", folder, "-maxdepth", "1", "-name", "*.lua"}.out
  local paths = {}
  for path in listing:gmatch("[^\n]+") do paths[#paths + 1] = path end
  assert(#paths > 0, "no Lua programs in " .. folder)
  table.sort(paths)
  return paths
end

-- An example checks its own result. own_cuda_examples_test.lua runs those that need a GPU.
for _, path in ipairs(programs_in("examples")) do
  t.case(path, function()
    local file <close> = assert(io.open(path))
    local backend = file:read("a"):find("example needs a GPU") and "host" or gpu.device().backend
    command.ends(command.gpush {"--backend", backend, path}, 0, "out")
  end)
end

local FEW_SAMPLES = t.by_depth({"--timeout", "0.001", "--min-samples", "2"}, {})

-- On a GPU the sweeps take minutes. A state that fails gives the status 1.
for _, path in ipairs(programs_in("scripts")) do
  t.case(path .. " on the host", function()
    local printed = path:find("check%.lua$") and "needs a GPU" or "|"
    local result = command.gpush {"--backend", "host", path, table.unpack(FEW_SAMPLES)}
    command.ends(result, 0, "out", printed)
  end)
end
