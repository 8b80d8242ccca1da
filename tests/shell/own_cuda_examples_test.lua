-- The examples that need a GPU. Each checks its own result, and exits with 1 if that is wrong.
local command = require "command"
local t = require "check"

local examples = {
  {"autotune", "Best: blocks of"},
  {"native_thrust", "sync = true   mode sync", "sync = false  mode sync"},
  {"persistent_kernel", "persistent"},
  {"matmul_cublas", "FLOP/s", "limited by"},
  {"tensor_map_copy", "tma", cuda = 12.5},
  {"softmax", "The result agrees with Lua's."},
}

for _, example in ipairs(examples) do
  local path = ("examples/%s.lua"):format(example[1])
  t.case(path .. " says that it needs a GPU", function()
    command.prints(command.gpush {"--backend", "host", path}, "This example needs a GPU.\n")
  end)
  t.case(path .. " runs", function()
    t.needs_cuda(example.cuda or 12.4)
    command.ends(command.gpush {path}, 0, "out", table.unpack(example, 2))
  end)
end
