-- Runs the API fuzzer (tests/fuzz), each session in a process and a folder of its own.
local t = require "check"
local fuzzing = require "fuzzing"
local command = require "command"

local function absolute(path)
  return assert(command.run {"realpath", path}.out:match("[^\n]+"))
end

local SESSION = absolute(arg[0]):match("^(.*)/") .. "/fuzz/session.lua"

-- Without a compiler a call makes all its checks and then fails, in a hundredth of the time.
local NO_COMPILER = {"GPUSH_BACKEND=host", "GPUSH_CXX=none"}

local function read(folder, name)
  local file <close> = io.open(folder.path .. "/" .. name)
  return file and file:read("a")
end

-- Gives the numbers of functions, of calls, and of calls that gave a result.
local function run_session(settings, ...)
  local folder <close> = command.folder()
  local words = {"env", "-C", folder.path, "GPUSH_CACHE_DIR=" .. folder.path .. "/cache"}
  table.move(settings, 1, #settings, #words + 1, words)
  for _, word in ipairs {absolute(command.program), SESSION, ...} do
    words[#words + 1] = tostring(word)
  end
  local result, label = command.run(words), table.concat({"session", ...}, " ")
  local counts = read(folder, "counts.txt")
  -- States that failed make the status 1, and an axis that matched nothing 2.
  if not counts or result.status > 2 then
    error(("%s ended with status %d, after\n%s\n%s"):format(label, result.status,
      (read(folder, "latest.txt") or ""):match("[^\n]*"), result.err:sub(-4000)), 0)
  end
  local found = read(folder, "found.txt")
  if found ~= "" then error(("%s found:\n%s"):format(label, found), 0) end
  return load("return " .. counts)()
end

t.case("each bad value in each place gives a result or a clear error", function()
  local functions, calls, results = run_session(NO_COMPILER, "sweep")
  assert(functions > 80 and calls > 40000 and results > 2000, "the fuzzer has lost its reach")
end)

t.case("so do random calls, from coroutines and finalizers too", function()
  local count = t.by_depth(2000, 8000)
  for seed in fuzzing.seeds(1) do
    assert(select(2, run_session(NO_COMPILER, seed, count)) >= count, "the session ended early")
  end
end)

t.case("and random calls that run", function()
  local kernels = t.is_real_gpu() and 30 or t.by_depth(25, 100)
  for seed in fuzzing.seeds(1) do
    assert(select(3, run_session({}, seed, 8000, kernels)) > 0, "no call gave a result")
  end
end)

-- The host has no kernels, and a GPU would really launch the largest grids.
if t.is_shim() then
  t.case("on the shim, so does each bad value of a launch, a symbol or a tensor map", function()
    local _, _, results = run_session({}, "sweep", "kernel().", "by_value().", "gpu.tensor_map")
    assert(results > 100, "the fuzzer has lost its reach")
  end)
end
