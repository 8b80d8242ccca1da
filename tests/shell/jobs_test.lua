-- The compilers that precompile starts: how many, how often, and how they end. All on the host back
-- end, with a script in front of the compiler.
local t = require "check"
local command = require "command"

-- It logs its start and end, and runs the case's own lines in between.
local COMPILER = [[
#!/bin/sh
[ "$1" = --version ] && exit
note() { echo "$1" >>"$FOLDER/log"; }
note start
%s
c++ "$@" -O0
status=$?
note end
exit $status
]]

-- Waits until that many compilers have started, or fails after a minute.
local AWAIT = [[
for i in $(seq 1200); do [ "$(grep -c start "$FOLDER/log")" -ge %d ] && break; sleep 0.05; done
]]

-- Each K has a build of its own, which two states share.
local SWEEP = [[
  local results = gpu.bench {
    axes = {{K = gpu.steps(101, 100 + %d, 1)}, {N = {1, 2}}}, timeout = 0, quiet = true,
    setup = function(p)
      local x = gpu.counting():take(p.N):transform("x * 7000" .. p.K)
      return function() return x:collect() end
    end,
  }
  for _, row in ipairs(results.rows) do print(row.error or "timed") end
]]

local function machine(lines)
  local folder = command.folder()
  local path = folder.path
  local file = assert(io.open(path .. "/cxx", "w"))
  file:write(COMPILER:format(lines)):close()
  command.prints(command.run {"sh", "-c", 'cd "$0"; chmod +x cxx; mkdir tmp; : >log', path}, "")
  -- In `line`, gpush is "$0" and the sweep of `builds` builds is "$1".
  function folder.run(line, builds)
    return command.run {"env", "--default-signal", "FOLDER=" .. path, "GPUSH_BACKEND=host",
      "GPUSH_CXX=" .. path .. "/cxx", "GPUSH_CACHE_DIR=" .. path .. "/cache",
      "TMPDIR=" .. path .. "/tmp", "bash", "-c", line, command.program, SWEEP:format(builds)}
  end
  -- Gives how many compilers have started, and the most that ran at once.
  function folder.counts()
    local started, running, most = 0, 0, 0
    for line in io.lines(path .. "/log") do
      if line == "start" then started, running = started + 1, running + 1 end
      if line == "end" then running = running - 1 end
      most = math.max(most, running)
    end
    return {started, most}
  end
  return folder
end

local function timed(states) return ("timed\n"):rep(states) end

t.case("--jobs compilers run at once, one for each source, and none from a warm cache", function()
  local m <close> = machine(AWAIT:format(3))
  for _ = 1, 2 do
    command.prints(m.run([["$0" --precompile --jobs 3 -e "$1"]], 4), timed(8))
    t.is(m.counts(), {4, 3})
  end
  command.ends(m.run([["$0" --jobs 0 -e "$1"]], 1), 2, "err", "jobs must be a whole number of 1")
end)

t.case("the default is the cores that the process may use", function()
  local m <close> = machine("sleep 0.1")
  local line = [[taskset -c "$(taskset -pc $$ | grep -o '[0-9]*$')" "$0" --precompile -e "$1"]]
  command.prints(m.run(line, 2), timed(4))
  t.is(m.counts(), {2, 1})
end)

t.case("memory bounds the jobs", function()
  if t.is_sanitized() then t.skip("needs ulimit") end
  local m <close> = machine("sleep 0.1")
  command.prints(m.run([[ulimit -d 600000; "$0" --precompile --jobs 4 -e "$1"]], 2), timed(4))
  t.is(m.counts(), {2, 1})
end)

t.case("a failed build fails its own states, with the usual message, and runs once", function()
  local m <close> = machine("grep -q 7000101 program.cpp && { echo broken; exit 1; }")
  local result = m.run([["$0" --precompile -e "$1"]], 2)
  command.ends(result, 1, "out", "cxx failed:\nbroken\n\n" .. timed(2))
  t.is(m.counts()[1], 2)
  t.is(m.run([["$0" -e "$1"]], 2), result)
end)

t.case("a compiler that was killed gets another try", function()
  local m <close> = machine([[mkdir "$FOLDER/once" 2>&- && kill -9 $$]])
  command.prints(m.run([["$0" --precompile -e "$1"]], 1), timed(2))
end)

t.case("processes with one cache share out their builds", function()
  local m <close> = machine(AWAIT:format(2))
  local line = [[for i in 1 2; do "$0" --precompile --jobs 1 -e "$1" >"$FOLDER/$i" & done
    wait; cat "$FOLDER/1" "$FOLDER/2"]]
  command.prints(m.run(line, 2), timed(8))
  t.is(m.counts(), {2, 2})
end)

t.case("it works without a disk cache", function()
  local m <close> = machine("")
  command.prints(m.run([[GPUSH_CACHE_DIR=/dev/null/x "$0" --precompile -e "$1"]], 1), timed(2))
  t.is(m.counts()[1], 1)
end)

-- The child would outlive the test's time limit, and holds a lock for as long as it lives.
local HANG = [[flock -s "$FOLDER/lock" sh -c 'echo start >>"$FOLDER/log"; sleep 1000']]
local LEFT = [[; echo $?; flock -n "$FOLDER/lock" ls -A "$FOLDER/tmp" || echo alive]]

t.case("Ctrl-C ends the compilers and their children, and leaves no folder", function()
  local m <close> = machine(HANG)
  local line = [[set -m; "$0" --precompile --jobs 2 -e "$1" &]] .. "\n" .. AWAIT:format(4) ..
    "kill -INT $!; wait $!" .. LEFT
  command.prints(m.run(line, 3), "130\n")
  t.is(m.counts()[1], 4)
end)

t.case("so does os.exit in a setup", function()
  for _, closes in ipairs {"false", "true"} do
    local m <close> = machine(HANG)
    local script = ([[gpu.bench {precompile = true, axes = {{N = {1, 2}}}, setup = function(p)
      if p.N == 1 then gpu.random("i8", 1) end
      os.execute(os.getenv "AWAIT")
      os.exit(3, %s)
    end}]]):format(closes)
    local line = ([[AWAIT='%s' "$0" -e '%s']]):format(AWAIT:format(2), script)
    command.prints(m.run(line .. LEFT, 0), "3\n")
  end
end)
