-- The cache of compiled code, in memory and on disk.
local gpu = require "gpush"
local t = require "check"

local command = require "command"

local PRELUDE = [[
  function work() assert(gpu.counting(5)[2] == 7) end
  function report()
    local stats = gpu.cache_stats()
    print(stats.compiles, stats.disk_hits, stats.memory_hits)
  end
]]
local COMPILED, FROM_DISK = "1\t0\t0\n", "0\t1\t0\n"

-- Runs a new process, which prints its compiles, disk hits and memory hits.
local function run_with(env, script)
  return command.gpush {"-e", PRELUDE, "-e", script or "work() report()", env = env}
end

local function run_in(path, script) return run_with({"GPUSH_CACHE_DIR=" .. path}, script) end

local function files_in(path)
  local files = {}
  local found = command.run {"find", path, "-type", "f", "!", "-name", ".gpush-tally"}
  for file in found.out:gmatch "[^\n]+" do table.insert(files, file) end
  return files
end

local function rewrite(path, change)
  local old <close> = assert(io.open(path, "rb"))
  local bytes = change(old:read("a"))
  local new <close> = assert(io.open(path, "wb"))
  assert(new:write(bytes))
end

local function misses()
  local stats = gpu.cache_stats()
  return stats.compiles + stats.disk_hits
end

t.case("new values, buffers and alignments reuse a kernel; a new type does not", function()
  local function add(x, added) return x:transform(function(v) return v + added end)[0] end
  t.is(add(gpu.buffer("i16", {1}), 1), 2)
  local before, hits = misses(), gpu.cache_stats().memory_hits
  t.is(add(gpu.buffer("i16", {0, 5, 0}):slice(1), 10), 15)
  t.is({misses(), gpu.cache_stats().memory_hits}, {before, hits + 1})
  t.is(add(gpu.buffer("i16", {1}), 0.5), 1.5)
  t.is(misses(), before + 1)
end)

t.case("a second call finds the code in memory, and a second process on disk", function()
  local folder <close> = command.folder()
  local script = "work() work() report() print(gpu.cache_stats().compile_seconds > 0)"
  command.prints(run_in(folder.path, script), "1\t0\t1\ntrue\n")
  command.prints(run_in(folder.path, script), "0\t1\t1\nfalse\n")
end)

t.case("a damaged entry is rebuilt", function()
  local folder <close> = command.folder()
  command.prints(run_in(folder.path), COMPILED)
  for _, damage in ipairs {
    function() return "" end,
    function(bytes) return bytes:sub(1, #bytes // 2) end,
    function(bytes) return (bytes:gsub("ELF", "ELG", 1)) end,
    function(bytes) return bytes:sub(1, -2) end,
    function(bytes) return bytes .. "\0" end,
    function(bytes) return ("\0"):rep(#bytes) end,
  } do
    rewrite(files_in(folder.path)[1], damage)
    command.prints(run_in(folder.path), COMPILED)
  end
  command.prints(run_in(folder.path), FROM_DISK)
  t.is(#files_in(folder.path), 1)
end)

t.case("an entry under another's name is not served", function()
  local folder <close> = command.folder()
  local script = "work() assert(gpu.constant(3.5)[0] == 3.5) report()"
  command.prints(run_in(folder.path, script), "2\t0\t0\n")
  command.prints(command.run {"cp", table.unpack(files_in(folder.path))}, "")
  command.prints(run_in(folder.path, script), "1\t1\t0\n")
end)

t.case("clear_all_caches forces a compile or a load, and deletes nothing", function()
  local folder <close> = command.folder()
  command.prints(run_in(folder.path, [[
    work()
    gpu.clear_all_caches() work() report()
    gpu.clear_all_caches {disk = false} work() report()
    gpu.clear_all_caches()
  ]]), "2\t0\t0\n2\t1\t0\n")
  command.prints(run_in(folder.path), FROM_DISK)
  t.fails("disk must be true or false", function() gpu.clear_all_caches {disk = 0} end)
end)

t.case("clearing is safe while work is queued", function()
  local x = gpu.counting():take(5000):collect()
  gpu.clear_all_caches {disk = false}
  t.is(x[4999], 4999)
end)

t.case("clear_disk_cache deletes entries and nothing else", function()
  local folder <close> = command.folder()
  assert(io.open(folder.path .. "/notes.txt", "w")):close()
  command.prints(run_in(folder.path, "work() print(gpu.clear_disk_cache())"), folder.path .. "\n")
  t.is(files_in(folder.path), {folder.path .. "/notes.txt"})
end)

t.case("an unusable folder is told once, and work goes on", function()
  local file <close> = command.file("")
  local shared <close> = command.folder()
  command.prints(command.run {"chmod", "777", shared.path}, "")
  for _, path in ipairs {file.path, file.path .. "/below", shared.path} do
    local result = run_in(path, "work() gpu.clear_all_caches {disk = false} work() report()")
    command.prints(result, "2\t0\t0\n")
    t.is(select(2, result.err:gsub("compiled code will not be kept", "")), 1)
    command.ends(result, 0, "err", path)
  end
  t.is(files_in(shared.path), {})
end)

t.case("folders may have spaces, quotes and accents in their names", function()
  local folder <close> = command.folder()
  local scratch = folder.path .. "/it's a $scratch"
  command.prints(command.run {"mkdir", scratch}, "")
  local env = {"GPUSH_CACHE_DIR=" .. folder.path .. '/my "own"/new café', "TMPDIR=" .. scratch}
  command.prints(run_with(env), COMPILED)
  command.prints(run_with(env), FROM_DISK)
  t.is(command.run {"ls", "-A", scratch}.out, "")
end)

t.case("without GPUSH_CACHE_DIR the cache is under XDG_CACHE_HOME, or else HOME", function()
  local folder <close> = command.folder()
  for below, caches in pairs {["/xdg/gpush"] = folder.path .. "/xdg", ["/.cache/gpush"] = "rel"} do
    local env = {"GPUSH_CACHE_DIR=", "XDG_CACHE_HOME=" .. caches, "HOME=" .. folder.path}
    command.prints(run_with(env), COMPILED)
    t.is(#files_in(folder.path .. below), 1)
  end
end)
