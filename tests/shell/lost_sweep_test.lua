-- Whatever goes wrong, the states that have finished reach a file.
local command = require "command"
local sweep = require "sweep"
local t = require "check"

local run, read, states, ends = sweep.run, sweep.read, sweep.states, command.ends

-- Runs a line of sh, in which "$@" is gpush with the script, and $out is a new folder.
local function in_shell(line, script, folder)
  local file <close> = command.file(sweep.PRELUDE .. script)
  return command.run {"env", "out=" .. folder.path, "TMPDIR=" .. folder.path, "sh", "-c", line,
    "sh", command.program, "--backend", "host", file.path}
end

t.case("errors of any kind fail only their state", function()
  local file <close> = command.file("")
  ends(run([[
    local errors = {{}, false, 0 / 0, "\255\0<", setmetatable({}, {__tostring = error}), nil}
    local function visit(p)
      local function step(place) if place == p.In then error(errors[p.E], 0) end end
      step "setup"
      return function() step "work" end, {teardown = function() step "teardown" end}
    end
    bench("a", {{In = {"setup", "work", "teardown", "none"}}, {E = gpu.steps(1, 6)}},
      {visit = visit, table = true})
  ]], "--json", file.path), 1, "out", "FAILED")
  local rows = gpu.results(file.path).rows
  t.is(#rows, 24)
  for i, row in ipairs(rows) do t.is({row.error ~= nil, row.time ~= nil}, {i <= 18, i > 18}) end
end)

t.case("odd values of axes and columns reach every format", function()
  local folder <close> = command.folder()
  local result = in_shell('"$@" --plot --json $out/j --csv $out/c --md $out/m --html $out/h', [[
    local x, unprintable = gpu.buffer("i8", {7}), setmetatable({}, {__tostring = error})
    local odd = {0 / 0, -1 / 0, "\255", {}, false, "<b>|", unprintable, x}
    gpu.bench {axes = {{V = odd}}, timeout = 0, setup = function(p)
      if p.V == x then x:free() end
      return function() return 1 end, {columns = {C = p.V}}
    end}
  ]], folder)
  ends(result, 0, "out", " nan |", " table 7 |")
  local back = gpu.results(folder.path .. "/j")
  t.is(back.axes[1].values, {0 / 0, -1 / 0, "?", "table 4", false, "<b>|", "table 7", "i8[1] {7}"})
  for _, row in ipairs(back.rows) do assert(row.time and row.columns.C ~= nil) end
  for _, name in ipairs {"c", "m", "h"} do
    assert(read(folder.path .. "/" .. name):find("table 7"))
  end
end)

t.case("folders may have spaces, quotes and accents", function()
  local folder <close> = command.folder()
  local stem = folder.path .. "/mes r\195\169sultats/l'\233t\233 \"1\" %s/a b."
  ends(run("bench('a', {{N = {1}}}) gpu.buffer('i8', {5}):save(... .. 'npy')", stem, "--json",
    stem .. "json"), 0, "out")
  t.is(gpu.load(stem .. "npy"), {5})
  t.is(command.gpush {"--compare", stem .. "json", stem .. "json"}.status, 0)
end)

t.case("a full disk, or a ~ that no shell expanded, is found before the sweep", function()
  local folder <close> = command.folder()
  local script = "bench('a', {{N = {1}}})"
  t.is(run(script, "--csv", "/dev/full").out, "")
  ends(run(script, "--csv", "/dev/full"), 2, "err", "cannot write /dev/full: No space left")
  ends(run(script, "--json=~/a.json"), 2, "err", "only a shell expands ~")
  local result = in_shell("ulimit -f 0; \"$@\" --json $out/j 2>&1", script, folder)
  ends(result, 2, "out", "File too large")
  t.is(command.run {"ls", "-A", folder.path}.out, "")
end)

t.case("a disk that fills leaves a whole file, and is reported at once", function()
  local folder <close> = command.folder()
  local result = in_shell("ulimit -f 64; \"$@\" --json $out/j 2>&1",
    "bench('a', {{N = {1}}}) bench('b', {{N = gpu.steps(1, 50)}}) print 'went on'", folder)
  ends(result, 1, "out", "warning: cannot write", "it will be tried again", "went on")
  t.is(gpu.results(folder.path .. "/j").rows[1].params, {N = 1})
  t.is(command.run {"find", folder.path, "-name", ".gpush*"}.out, "")
end)

t.case("results that their file cannot take are put elsewhere", function()
  local folder <close> = command.folder()
  local script = "os.execute 'mkdir -p $out/c' bench('a', {{N = {1, 2}}})"
  for _, line in ipairs {'"$@" --csv $out/c', '"$@" --json stdout >/dev/full'} do
    local result = in_shell(line, script, folder)
    ends(result, 1, "err", "cannot write", "the results are in " .. folder.path)
    t.is(states(read(result.err:match("the results are in (%S+) instead"))), "N=1,N=2")
  end
end)

t.case("a reader that leaves, as head does, costs no finished state", function()
  local folder <close> = command.folder()
  local result = in_shell('"$@" --json $out/j | head -41 | tail -1', [[
    local function visit(p)
      while p.N == 40 do print "more" end
    end
    bench("a", {{N = gpu.steps(1, 50)}}, {visit = visit})
  ]], folder)
  t.is(result, {status = 0, out = "more\n", err = ""})
  t.is(#gpu.results(folder.path .. "/j").rows, 39)
  result = in_shell('"$@" --json stdout --csv $out/c 2>$out/err | head -1',
    "bench('a', {{N = gpu.steps(1, 50)}}) os.exit(0)", folder)
  t.is({result.out, read(folder.path .. "/err"):find("gpush")}, {"{\n"})
  t.is(select(2, read(folder.path .. "/c"):gsub("\n", "")), 51)
end)

t.case("being terminated or hung up on costs no finished state", function()
  for signal, status in pairs {TERM = 143, HUP = 129} do
    local file <close> = command.file("")
    local result = run(([[
      local function visit(p) if p.N == 40 then io.popen("kill -%s $PPID"):close() end end
      bench("a", {{N = gpu.steps(1, 50)}}, {visit = visit})
    ]]):format(signal), "--json", file.path)
    t.is({result.status, #gpu.results(file.path).rows}, {status, 39})
  end
end)

t.case("many benchmarks all reach the file", function()
  local file <close> = command.file("")
  ends(run("for i = 1, 100 do bench('b' .. i, {{N = {i}}}) end", "--json", file.path), 0, "out")
  t.is(#gpu.results(file.path).benchmarks, 100)
end)

t.case("a fault of the device ends the sweep, after the finished states are saved", function()
  local file <close> = command.file("")
  local result = run([[
    -- Does what the bindings do for a fault of the device. tests/simt has one from the driver.
    local function visit(p)
      if p.N ~= 2 then return end
      debug.getregistry()["gpush.device_faults"] = p.V
      error("the GPU has faulted")
    end
    bench("a", {{N = {1, 2, 3}}, {V = {1, 2}}}, {visit = visit, compare = "V"})
  ]], "--json", file.path)
  ends(result, 1, "err", "stopped after 4 of 6 states")
  t.is(select(2, result.err:gsub(" failed: ", "")), 1)
  t.is(states(read(file.path)), "N=1 V=1,N=1 V=2,N=2 V=1,N=2 V=2")
end)
