-- The scripts that check the timer, CUB and compile times, mostly with stand-ins for a GPU.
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

-- Stands in for a GPU. The C++ call takes 10 us at the small size and 1 ms at the large one, and
-- `times` lists what impl = "cub" takes in each line of the table, or that line's error.
local function crosscheck_with(times, ...)
  local stand_in = ([[
    local times, line, length, set = {%s}, 0, 0, 0
    function gpu.device() return {backend = "cuda", name = "stand-in", memory = 1 << 40} end
    function gpu.native() end
    function gpu.buffer(item_type, n)
      assert(n <= 1 << 40, "out of memory")
      if item_type ~= "u8" and n ~= length then line, length, set = line + 1, n, 0 end
      return {fill = function() end}
    end
    function gpu.versus()
      set = set + 1
      local time = type(times[line]) == "function" and times[line](set) or times[line]
      if type(time) == "string" then error(time, 0) end
      return {old = {median = line %% 2 == 1 and 10e-6 or 1e-3}, new = {median = time}}
    end
  ]]):format(times)
  return command.gpush {"--backend", "host", "-e", stand_in, "scripts/crosscheck.lua", ...}
end

t.case("the cross-check allows 3% or 0.5 us either way, and no more", function()
  command.ends(crosscheck_with("10.4e-6, 1.029e-3, 9.6e-6, 0.971e-3", "fill"), 0, "out",
    "fill/i8", "fill/i64", "2^16", "2^28", "+2.9%", "4 of 4")
  command.ends(crosscheck_with("10.6e-6, 1e-3", "fill/i8"), 1, "out", "SLOW", "1 of 2")
  command.ends(crosscheck_with("10e-6, 0.969e-3", "fill/i8"), 1, "out", "FAST", "1 of 2")
end)

t.case("the cross-check takes 32 sets of a small call only if the first eight disagree", function()
  local TIMES = "function(set) return set <= 8 and %s or %s end, 1e-3"
  command.ends(crosscheck_with(TIMES:format(10.8e-6, 10e-6), "fill/i8"), 0, "out", "10.20")
  command.ends(crosscheck_with(TIMES:format(10.4e-6, 20e-6), "fill/i8"), 0, "out", "10.40")
end)

t.case("the cross-check goes on after an error or a skip, and refuses an unknown row", function()
  local result = crosscheck_with("'other results', 1e-3", "fill/i8")
  command.ends(result, 1, "out", "ERROR", "1 of 2")
  command.ends(result, 1, "err", "fill/i8, 2^16: other results")
  command.ends(crosscheck_with("'unsupported: old CCCL', 1e-3", "fill/i8"), 0, "out", "skip",
    "1 of 1")
  command.ends(crosscheck_with("", "fill", "fil/"), 2, "err", "no row starts with 'fil/'")
end)

t.case("the cross-check builds and compares a row on a GPU", function()
  t.on_gpu()
  local result = command.gpush {"scripts/crosscheck.lua", "exclusive_sum/i16"}
  command.ends(result, result.status, "out", "exclusive_sum/i16", "of 2 passed")
  t.is(result.out:find("ERROR"), nil)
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
