-- The harness itself: if it let a failure through, no other test would show it.
local t = require "check"
local command = require "command"
local ends = command.ends

local function run_cases(source, ...)
  local file <close> = command.file("local t = require 'check'\n" .. source)
  return command.gpush {arg[0], file.path, ...}
end

local function differs(got, want, text) t.fails(text, function() t.is(got, want) end) end

t.case("is tells apart what == does not", function()
  differs(1, 1.0, "got 1, want 1.0")
  differs(0.0, -0.0, "got 0.0, want -0.0")
  differs(0.1 + 0.2, 0.3, "got 0.30000000000000004, want 0.3")
  differs(0 / 0, 1.0, "want 1.0")
  t.is({0 / 0}, {0 / 0})
end)

t.case("is names the first difference", function()
  local got, want = {}, {}
  for i = 1, 1000 do got[i], want[i] = {i}, {i < 500 and i or 0} end
  assert(#t.fails("[500][1]", function() t.is(got, want) end) < 400)
  differs({1}, {1, 2}, "[2]")
  differs({1, 2}, {1}, "[2]")
  differs({a = false}, {}, '["a"]')
end)

t.case("is reads buffers", function()
  t.is(gpu.buffer("i32", {1, 2}), {1, 2})
  differs(gpu.buffer("i32", {1, 2}), {1, 3}, "got 2, want 3")
end)

t.case("fails wants an error with that very text", function()
  t.is(t.fails("a.c", function() error("(a.c)", 0) end), "(a.c)")
  t.is(pcall(t.fails, "a.c", function() error("abc") end), false)
  t.is(pcall(t.fails, "", function() end), false)
end)

t.case("a temporary file goes, with the journal of a run that was killed", function()
  local path
  do
    local file <close> = command.file("")
    path = file.path
    require("sweep").run([[bench("a", {{N = {1}}}) os.execute "kill -9 $PPID"]], "--json", path)
    assert(io.open(path .. ".journal")):close()
  end
  t.is(command.run {"sh", "-c", 'ls -d "$0"*', path}.out, "")
end)

local MIXED = [[
  t.case("bad", function() t.is(1, 2) end)
  t.case("good", function() t.is(1, 1) end)
  t.case("absent", function() t.fails("", function() t.skip("no such thing") end) end)
]]

t.case("the runner reports failures and skips", function()
  ends(run_cases(MIXED), 1, "out", "got 1, want 2", "stack traceback:", "absent (no such thing)",
    "1 passed, 1 failed, 1 skipped\n")
end)

t.case("the runner picks cases by a part of their names", function()
  command.prints(run_cases(MIXED, "oo"), "1 passed, 0 failed, 0 skipped\n")
end)

t.case("the runner fails when there is no case", function()
  ends(run_cases(""), 1, "out", "no case")
  ends(run_cases(MIXED, "other"), 1, "out", "no case")
end)

t.case("errors that a case provokes on purpose do not decide the runner's status", function()
  command.prints(run_cases [[
    t.case("state", function() gpu.bench {quiet = true, setup = error} end)
    t.case("axis", function() t.fails("axis", function() gpu.configure {axis = ""} end) end)
  ]], "2 passed, 0 failed, 0 skipped\n")
end)
