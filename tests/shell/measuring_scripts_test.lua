local command = require "command"
local t = require "check"

t.case("the self-check says that it needs a GPU, and gives no figures without one", function()
  local result = command.gpush {"--backend", "host", "scripts/selfcheck.lua"}
  command.ends(result, 0, "out", "needs a GPU")
  t.is(result.out:find("%d"), nil)
end)

-- The stand-in for a throttling GPU takes 100 s by the script's clock for each comparison.
t.case("the self-check ends when its time is up, and says how far it came", function()
  local slow_gpu = [[
    local open, clock = io.open, 0
    function io.open(path, ...)
      if path ~= "/proc/uptime" then return open(path, ...) end
      local file = io.tmpfile()
      file:write(clock):seek("set")
      return file
    end
    function gpu.device() return {backend = "cuda", name = "slow", peak_bandwidth = 1e6} end
    function gpu.random() end
    function gpu.versus()
      clock = clock + 100
      return {verdict = "SLOW", old = {median = 1}}
    end
  ]]
  local function run(...)
    return command.gpush {"--backend", "host", "-e", slow_gpu, "scripts/selfcheck.lua", ...}
  end
  command.ends(run("same", "longer"), 1, "out", "out of time; 2 of 200 compared",
    "out of time; 1 of 100 compared", "LATE", "0 of 2 checks passed")
  command.ends(run("0"), 1, "out", "not started", "0 of 8 checks passed")
  command.ends(run("longer", "1e5"), 0, "out", "100 SLOW", "1 of 1 checks passed")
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
