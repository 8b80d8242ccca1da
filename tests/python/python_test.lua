-- Runs the tests of the Python package that is beside the program, each file as one case.
local command = require "command"
local t = require "check"

local folder = debug.getinfo(1, "S").source:match("^@(.*)/")
local chosen = os.getenv("GPUSH_TEST_PYTHON")
local PROBE = "import importlib.util, sys\n" ..
  "if all(map(importlib.util.find_spec, sys.argv[1:])): print(sys.executable)"
local python = nil

-- Chooses an interpreter that has these modules, or skips the case.
local function needs(...)
  for _, name in ipairs(chosen and {chosen} or {"python3", "/usr/bin/python3"}) do
    python = command.run {name, "-c", PROBE, ...}.out:match("[^\n]+")
    if python then return end
  end
  t.skip("needs Python with " .. table.concat({...}, ", "))
end

-- A bundle's folder has Lua's gpush.so, which Python would find first without PYTHONSAFEPATH.
-- Python frees little at its end, so the leak checker would only report that.
local function run(...)
  local words = {"env", "PYTHONPATH=" .. command.program:gsub("[^/]*$", "python", 1),
    "PYTHONDONTWRITEBYTECODE=1", "PYTHONSAFEPATH=1",
    "ASAN_OPTIONS=" .. (os.getenv("ASAN_OPTIONS") or "") .. ":detect_leaks=0",
    os.getenv("GPUSH_TEST_PRELOAD")}
  table.insert(words, python)
  return command.run(table.move({...}, 1, select("#", ...), #words + 1, words))
end

local function run_tests(file)
  local result = run("-m", "unittest", "discover", "-v", "-s", folder, "-p", file)
  command.ends(result, 0, "err", "... ok")
  for name, why in result.err:gmatch("(test_[%w_]+) [^\n]* skipped '([^\n]*)'") do
    print(("SKIP python/%s: %s (%s)"):format(file, name, why))
  end
end

for _, file in ipairs {"crossing_test.py", "measuring_test.py"} do
  t.case(file, function()
    needs("numpy")
    run_tests(file)
  end)
end

t.case("frameworks_test.py", function()
  t.on_gpu()
  needs("torch", "triton", "cupy")
  run_tests("frameworks_test.py")
end)

t.case("the examples", function()
  t.on_gpu()
  needs("torch", "triton")
  local output <close> = command.folder()
  local code = "import os, runpy, sys; path = os.path.abspath(sys.argv[1]); " ..
    "os.chdir(sys.argv[2]); runpy.run_path(path)"
  command.ends(run("-c", code, "examples/python/sort_tensor.py", output.path), 0, "out", "speed-up")
  command.ends(run("-c", code, "examples/python/triton_softmax.py", output.path), 0, "out",
    "Geometric mean speed-up of Impl=with_triton", "(3 states)")
  assert(io.open(output.path .. "/softmax.html")):close()
end)
