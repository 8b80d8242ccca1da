-- Choosing a CCCL. The fixture has only one header, which stops the build and names itself.
local gpu = require "gpush"
local t = require "check"

t.case("configure refuses what is no CCCL", function()
  t.fails("cccl must be a string, got 3", function() gpu.configure {cccl = 3} end)
  t.fails("cannot open the CCCL folder 'missing'", function() gpu.configure {cccl = "missing"} end)
  t.fails("'tests' is no checkout", function() gpu.configure {cccl = "tests"} end)
end)

local function fill(impl) return gpu.fill(gpu.buffer("i32", 2), 7, {impl = impl}) end

t.case("cub@DIR is unsupported on the host back end", function()
  if gpu.device().backend ~= "host" then t.skip("is for the host back end") end
  t.fails("unsupported: fill:", function() fill("cub@tests/fixtures/cccl") end)
end)

t.case("cub@DIR and configure build with that folder, beside the toolkit's", function()
  t.on_gpu()
  t.is(fill("cub"), {7, 7})
  t.fails("fill: 'tests' is no checkout", function() fill("cub@tests") end)
  t.fails("the tests' own CCCL", function() fill("cub@tests/fixtures/cccl") end)
  t.is(fill("cub"), {7, 7})
  gpu.configure {cccl = "tests/fixtures/cccl"}
  t.fails("the tests' own CCCL", function() fill("cub") end)
end)
