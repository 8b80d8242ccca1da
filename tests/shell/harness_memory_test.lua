-- The harness must notice memory that is lost: the device's by itself, the host's by a sanitizer.
local t = require "check"
local command = require "command"

local function run_cases(source)
  local file <close> = command.file("local t = require 'check'\n" .. source)
  return command.gpush {arg[0], file.path}
end

t.case("a case that keeps device memory fails, and the next does not", function()
  command.ends(run_cases [[
    local kept = {}
    t.case("keeps", function() kept.x = gpu.buffer("i32", 25):reverse() end)
    t.case("next", function() gpu.buffer("i32", 25) end)
  ]], 1, "out", "keeps\nit left 100 bytes of device memory behind", "1 passed, 1 failed")
end)

t.case("garbage, freed buffers and a file's own buffers are no leak", function()
  command.prints(run_cases [[
    local shared = gpu.buffer("i32", 25)
    t.case("garbage", function() gpu.buffer("i32", #shared) end)
    t.case("freed", function() X = gpu.buffer("i32", 25); X:free() end)
    t.case("held by a finalizer", function()
      X = gpu.buffer("i32", 25)
      setmetatable({}, {__gc = function() X = nil end})
    end)
  ]], "3 passed, 0 failed, 0 skipped\n")
end)

local function needs_sanitized_build()
  if not os.getenv("GPUSH_TEST_PRELOAD") then t.skip("needs -DGPUSH_SANITIZE=ON") end
end

local function on_host(program, code)
  local start = ("package.cpath = %q; gpu = require 'gpush'"):format(command.module)
  return command.run {"env", "GPUSH_BACKEND=host", program, "-e", start, "-e", code}
end

t.case("the sanitizers watch the program and the module", function()
  needs_sanitized_build()
  for _, program in ipairs {command.program, command.stock_lua} do
    command.ends(on_host(program, "X = gpu.buffer('i32', 4); print(gpu.wrap(X.ptr, 'i32', 5)[4])"),
      99, "err", "heap-buffer-overflow")
  end
end)

t.case("a buffer that is never released is reported as a leak", function()
  needs_sanitized_build()
  if not os.getenv("ASAN_OPTIONS"):find("detect_leaks=1") then t.skip("needs ptrace") end
  for _, program in ipairs {command.program, command.stock_lua} do
    local code = "for _ = 1, 9 do debug.setmetatable(gpu.buffer('u8', 7), nil) end"
    command.ends(on_host(program, code), 99, "err", "LeakSanitizer", "host_allocate")
  end
end)
