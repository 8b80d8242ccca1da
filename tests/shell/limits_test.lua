-- What docs/limits.md says: each limit can be reached, and going far beyond it gives a clear error
-- in bounded memory. The cap needs a build without sanitizers, and the host back end.
local t = require "check"
local command = require "command"

local CAP = t.is_sanitized() and "" or "ulimit -v 524288; "

local function run_capped(code, limits)
  local start = ("package.path = %q; growth = require 'growth'"):format(package.path)
  return command.run {
    "sh", "-c", CAP .. (limits or "") .. 'ulimit -t 100; exec "$@"', "sh",
    command.program, "--backend", "host", "-e", start, "-e", code,
  }
end

-- `.type` goes as far as translating.
local function refuses(name, n, text)
  command.ends(run_capped(("return growth.%s(%d).type"):format(name, n)), 1, "err", text)
end

local function gives(name, n, item)
  command.prints(run_capped(("print(growth.%s(%d)[0])"):format(name, n)), item .. "\n")
end

local function translates(name, n)
  command.prints(run_capped(("print(growth.%s(%d).type)"):format(name, n)), "i64\n")
end

t.case("an iterator has at most 120 parts, however they are shared", function()
  translates("depth", 119)
  gives("depth", 118, 119)
  refuses("depth", 120, "at most 120")
  gives("shared_parts", 5, 0)
  refuses("shared_parts", 1000, "at most 120")
end)

t.case("a large sort on the host leaves its scratch memory to Lua", function()
  command.prints(run_capped([[
    local x = gpu.random("i64", 2^23)
    x:sort():free()
    print(#("x"):rep(180 << 20))
  ]]), "188743680\n")
end)

t.case("views of views and slices of slices have no limit", function()
  gives("views", 50000, 1)
  gives("slices", 50000, 1)
end)

t.case("a tuple has at most 32 fields", function()
  command.prints(run_capped("print(#growth.fields(32)[0])"), "32\n")
  refuses("fields", 33, "at most 32 fields")
  refuses("fields", 10000000, "at most 32 fields")
end)

-- `code` is a template with a place for the size. `outcome` is how the limit itself ends.
local function is_limit(code, limit, refusal, outcome)
  local at_limit = run_capped(code:format(limit))
  command.ends(at_limit, outcome and 1 or 0, "err", outcome)
  command.ends(run_capped(code:format(limit + 1)), 1, "err", refusal)
end

t.case("an expression has at most 32 inputs and 160 operators", function()
  local repeated = "local x = gpu.buffer('i32', 1) for _ = 1, %%d do x = %s end assert(x.type)"
  is_limit(repeated:format("x + gpu.buffer('i32', 1)"), 31, "at most 32 inputs")
  is_limit(repeated:format("-x"), 160, "160 operators")
end)

t.case("the largest histogram and the longest segments only lack memory", function()
  if t.is_sanitized() then t.skip("only a cap on memory ends these calls early") end
  local NO_MEMORY = "out of memory on the host"
  is_limit("gpu.counting():take(4):histogram(%d)", 1 << 30, "from 1 to 2^30", NO_MEMORY)
  is_limit("gpu.random_segments(9, {count = %d})", 1 << 46, "to 70368744177664", NO_MEMORY)
  is_limit("gpu.segment_ids {0, %d}", 1 << 46, "to 70368744177664", NO_MEMORY)
end)

local NO_GPU = "this needs a GPU"
local LIST = "local function list(n, x) local l = {} for i = 1, n do l[i] = x end return l end "

t.case("a kernel has at most 128 parameters, and its build 256 options", function()
  local kernel = LIST .. "gpu.kernel {file = 'tests/fixtures/triton/add.ptx', %s = list(%%d, %q)}"
  is_limit(kernel:format("parameters", "i8"), 128, "at most 128 items", NO_GPU)
  is_limit(kernel:format("options", "-O3"), 256, "at most 256 options", NO_GPU)
end)

t.case("a kernel's file has at most 1 GiB", function()
  local file <close> = command.file("")
  command.prints(command.run {"truncate", "-s", tostring((1 << 30) + 1), file.path}, "")
  command.ends(run_capped(("gpu.kernel {file = %q}"):format(file.path)), 1, "err", "than 1 GiB")
  command.ends(run_capped("gpu.kernel {file = '/dev/zero'}"), 1, "err", "is a device")
end)

t.case("a tensor map has at most 5 dimensions, and its box 256 items in each", function()
  local map = LIST .. "gpu.tensor_map(gpu.buffer('i64', 4096), {%s})"
  is_limit("local n = %d " .. map:format("shape = list(n, 2), box = list(n, 2)"), 5,
    "1 to 5 dimensions", NO_GPU)
  is_limit(map:format("shape = {2, 2}, box = {%d, 2}"), 256, "from 1 to 256", NO_GPU)
end)

t.case("a function has at most 50,000 steps", function()
  translates("lines", 12000)
  translates("branches", 2500)
  translates("loops", 800)
  refuses("lines", 100000, "50000 steps")
  refuses("branches", 20000, "50000 steps")
  refuses("loops", 8000, "50000 steps")
  refuses("doubled_calls", 60, "50000 steps")
end)

t.case("helpers nest at most 64 deep, and cannot multiply without bound", function()
  gives("calls", 64, 65)
  refuses("calls", 65, "more than 64 deep")
  refuses("calls", 100000, "more than 64 deep")
  translates("calls_in_loops", 10)
  refuses("calls_in_loops", 60, "too large to translate")
  refuses("doubled_empty_calls", 60, "too large to translate")
end)

t.case("what a function captures is limited", function()
  gives("numbers", 400, 401)
  refuses("numbers", 449, "448 captured values")
  translates("tables", 1990)
  refuses("tables", 20000, "more than 2000 things")
end)

t.case("functions read iterators at most 12 deep", function()
  gives("readers", 12, 79)
  refuses("readers", 13, "more than 12 deep")
  refuses("readers", 10000, "more than 12 deep")
  refuses("doubled_readers", 12, "at most 256 iterators")
end)

t.case("the translations of functions that are made and dropped do not pile up", function()
  command.prints(run_capped [[
    local x, most = gpu.buffer("i64", 1), {}
    for i = 1, 9000 do
      assert(x:transform("x + " .. i).type)
      if i == 4000 or i == 9000 then
        collectgarbage()
        most[#most + 1] = collectgarbage("count")
      end
    end
    print(most[2] < most[1])
  ]], "true\n")
end)

t.case("a lack of memory under a ulimit names that limit", function()
  if t.is_sanitized() then t.skip("AddressSanitizer cannot run under these limits") end
  for _, flag in ipairs {"-v", "-d"} do
    local function fails(code, ...)
      command.ends(run_capped(code, ("ulimit %s 300000; "):format(flag)), 1, "err",
        ("ulimit %s limits this process to 307200000"):format(flag), ...)
    end
    fails("gpu.buffer('i32', 1e8)", "out of memory on the host: 400000000 bytes wanted")
    fails("gpu.buffer('i32', 1e8, {memory = 'pinned'})", "400000000 bytes wanted")
    fails("local all = {} for i = 1, 1e4 do all[i] = gpu.buffer('i8', 1e5) end", "100000 bytes")
    fails("gpu.counting():take(1e8):totable()", "out of host memory: 100000000 items")
    fails("return ('x'):rep(4e8)", "not enough memory")
  end
  command.prints(run_capped("local free = gpu.memory().free print(free > 2^28, free < 2^29)"),
    "true\ttrue\n")
end)

t.case("a Lua list that memory cannot hold is refused before it is begun", function()
  for _, code in ipairs {
    "gpu.constant({1, 2, 3, 4, 5, 6, 7, 8}, '(' .. ('i8'):rep(8, ',') .. ')'):zip(" ..
      "gpu.constant(0):transform(('x'):rep(24, ','))):take(2^31 - 1):totable()",
    "gpu.reduce(setmetatable({}, {__len = function() return 1 << 62 end, __index = rawlen}))",
  } do
    command.ends(run_capped(code), 1, "err", "out of host memory")
  end
end)

local RECURSION = [[
  local x, p = gpu.buffer("i32", 1), {}
  local function use() return x:transform(function(v) return v + p.k end):reduce() end
  setmetatable(p, {__index = %s})
  print(select(2, pcall(use)))
  setmetatable(p, nil).k = 5
  print(use())
]]

t.case("endless re-entry is an error on a C stack of any size", function()
  for _, reentry in ipairs {"use", "function() return coroutine.wrap(use)() end"} do
    for _, kib in ipairs {512, 1024, 8192} do
      command.ends(run_capped(RECURSION:format(reentry), ("ulimit -s %d; "):format(kib)), 0, "out",
        "stack overflow", "\n5\n")
    end
  end
end)

t.case("the deepest calls fit in a small C stack", function()
  local code = "print(growth.calls(64)[0], growth.readers(12)[0], growth.depth(118)[0])"
  command.prints(run_capped(code, "ulimit -s 512; "), "65\t79\t119\n")
end)
