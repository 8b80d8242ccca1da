local command = require "shell.command"
local t = require "check"

t.case("the self-check says that it needs a GPU, and gives no figures without one", function()
  local result = command.gpush {"--backend", "host", "scripts/selfcheck.lua"}
  command.ends(result, 0, "out", "needs a GPU")
  t.is(result.out:find("%d"), nil)
end)

t.case("the compile-time benchmark measures each algorithm and each cache", function()
  local folder <close> = command.folder()
  local path = folder.path .. "/times.json"
  command.ends(command.gpush {
    "--backend", "host", "--timeout", "0", "--json", path, "scripts/compile_time.lua",
  }, 0, "out", "copy_batched", "sort", "compiled", "disk", "memory")
  local rows = gpu.results(path).rows
  t.is(#rows, 9)
  for _, row in ipairs(rows) do t.is({row.time.mode, #row.time.samples}, {"wall", 3}) end
end)
