-- The result files that flags name, however the script ends.
local t = require "check"
local command = require "command"
local sweep = require "sweep"
local run, read, states, ends = sweep.run, sweep.read, sweep.states, command.ends

local TWO = "bench('a', {{N = {1, 2}}}, {table = true}) bench('b', {{M = {3}}}, {table = true})"

-- Runs a sweep of N = 1, 2, 3 whose third setup does `action`. Returns the result and the JSON.
local function cut_short(action, more)
  local folder <close> = command.folder()
  local path = folder.path .. "/out.json"
  local result = run(([[
    local function visit(p) if p.N == 3 then %s end end
    bench("a", {{N = {1, 2, 3}}}, {visit = visit, table = true, %s})
    print "went on"
  ]]):format(action, more or ""), "--json", path)
  return result, read(path)
end

-- Each file has the second in which it was written.
local function undated(json) return (json:gsub('"date": "[%dTZ:-]+"', "", 1)) end

t.case("each format gets every benchmark, in folders that are made", function()
  local folder <close> = command.folder()
  local stem = folder.path .. "/new/er/out."
  ends(run(TWO, "--json", stem .. "1", "--csv", stem .. "2", "--md", stem .. "3", "--html",
    stem .. "4", "--json", stem .. "5"), 0, "out", "## a", "## b")
  t.is(states(read(stem .. "1")), "N=1,N=2,M=3")
  t.is(select(2, read(stem .. "2"):gsub("\n", "")), 4)
  assert(read(stem .. "3"):find("## a.*## b"))
  assert(read(stem .. "4"):find("<html"))
  t.is(undated(read(stem .. "5")), undated(read(stem .. "1")))
end)

t.case("an unwritable file is bad usage, before the script runs", function()
  local file <close> = command.file("")
  local folder <close> = command.folder()
  for _, path in ipairs {file.path .. "/out.json", folder.path, ""} do
    local result = run(TWO, "--json", path)
    ends(result, 2, "err", path)
    t.is(result.out, "")
  end
  ends(run(TWO, "--json", file.path, "--csv", file.path), 2, "err", "json and csv cannot both go")
  ends(run(TWO, "--md", "stdout", "--csv", "/dev/stdout"), 2, "err", "cannot both go to stdout")
end)

t.case("a file that fails later does not cost the others", function()
  local folder <close> = command.folder()
  local bad, good = folder.path .. "/bad", folder.path .. "/good"
  local result = run(("os.execute('mkdir %s')"):format(bad) .. TWO, "--json", bad, "--md", good)
  ends(result, 1, "err", bad)
  assert(read(good):find("## a.*## b"))
end)

t.case("a file on stdout has it to itself", function()
  local noise = [[
    io.write "noise" os.execute "echo child"
    last = setmetatable({}, {__gc = function() print "closing" end})
  ]]
  for _, ending in ipairs {"", " os.exit(0)", " os.exit(0, true)"} do
    local result = run(noise .. TWO .. ending, "--json", "stdout")
    ends(result, 0, "err", "noise", "child", "a N=1")
    assert(result.out:find("^%b{}\n?$"), result.out)
    t.is(states(result.out), "N=1,N=2,M=3")
  end
end)

t.case("stderr is the stream, and is written once", function()
  for _, name in ipairs {"stderr", "/dev/stderr"} do
    local result = run(TWO, "--json", name)
    ends(result, 0, "out", "## a")
    t.is({states(result.err), read("stderr")}, {"N=1,N=2,M=3"})
  end
  ends(run "bench('a', {{N = {1}}}):save('stderr', {format = 'md'})", 0, "err", "## a")
end)

t.case("a pipe is written once", function()
  local folder <close> = command.folder()
  local script <close> = command.file(sweep.PRELUDE .. TWO)
  local line = 'mkfifo "$2"; "$0" "$1" --backend host --json "$2" >&2 & cat "$2"; wait $!'
  local result = command.run {"sh", "-c", line, command.program, script.path, folder.path .. "/f"}
  t.is({result.status, states(result.out)}, {0, "N=1,N=2,M=3"})
end)

t.case("an old file is kept if no state runs", function()
  local file <close> = command.file("old")
  ends(run("error 'early'", "--json", file.path), 1, "err", "nothing is written to " .. file.path)
  ends(run(TWO, "--list", "--json", file.path), 0, "out", "[0] a")
  t.is(read(file.path), "old")
end)

t.case("an error in the script, or a device fault, keeps the results", function()
  local fault = "gpu.copy(gpu.counting():transform('1 // x'), gpu.buffer('i64', 4))"
  for action, message in pairs {["error 'boom'"] = "boom", [fault] = "by zero"} do
    local result = run(TWO .. action, "--json", "stdout")
    ends(result, 1, "err", message)
    t.is(states(result.out), "N=1,N=2,M=3")
  end
  local result, json = cut_short(fault)
  ends(result, 1, "out", "by zero", "went on")
  t.is(states(json), "N=1,N=2,N=3")
end)

t.case("os.exit within a sweep keeps the finished states, and its status", function()
  for action, status in pairs {["os.exit(7)"] = 7, ["os.exit(false, true)"] = 1,
    ["return function() os.exit() end"] = 0} do
    local result, json = cut_short(action)
    t.is(result.status, status)
    t.is(states(json), "N=1,N=2")
  end
end)

t.case("a killed process leaves what it had written", function()
  local result, json = cut_short "io.popen('kill -KILL $PPID'):close()"
  t.is(result.status, 137)
  assert(states(json):find("^N=1"))
end)

t.case("Ctrl-C keeps and prints the finished states, and exits with 130", function()
  for _, action in ipairs {"press()", "local n = 0 return function() n = n + 1 " ..
    "if n == 3 then press() end end"} do
    local result, json = cut_short(action)
    t.is(result.status, 130)
    assert(result.err:find("^gpush: stdin:%d+: interrupted!\n$"), result.err)
    assert(result.out:find("## a") and not result.out:find("went on"), result.out)
    t.is(states(json), "N=1,N=2")
  end
end)

t.case("Ctrl-C keeps the variants that were measured in turn, with their verdicts", function()
  local result, json = cut_short("press()", "compare = 'N', interleave = false")
  ends(result, 130, "out", "baseline", "Geometric mean speed-up of N=2 over N=1")
  t.is(states(json), "N=1,N=2")
end)

t.case("every teardown runs, wherever Ctrl-C comes", function()
  for _, place in ipairs {"work", "teardown"} do
    local result = run(([[
      local function step(name, p) if name == %q and p.N == 3 then press() end end
      bench("a", {{N = {1, 2, 3}}}, {compare = "N", visit = function(p)
        local function teardown() print("down " .. p.N) step("teardown", p) end
        return function() step("work", p) end, {teardown = teardown}
      end})
    ]]):format(place))
    ends(result, 130, "out", "down 3\ndown 2\ndown 1\n")
  end
end)

t.case("a script that catches Ctrl-C still exits with 130", function()
  ends(run "print(pcall(press))", 130, "out", "false\tinterrupted!")
end)

t.case("another host gets its files, and stdout's when the state closes", function()
  local folder <close> = command.folder()
  local path = folder.path .. "/out.json"
  local script = ([[
    gpu = package.loadlib(%q, "luaopen_gpush")()
    gpu.configure {backend = "host", json = {%q, "stdout"}, axis = "N=[4,5]"}
    print = function() end
  ]]):format(command.module, path) .. sweep.PRELUDE .. TWO
  local result = command.run {command.stock_lua, "-", input = script}
  t.is(result.status, 0)
  t.is(states(read(path)), "N=4,N=5,M=3")
  t.is(undated(result.out), undated(read(path)))
end)
