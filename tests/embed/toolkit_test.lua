-- A package on a machine whose CUDA Toolkit is not where the loader looks.
local command = require "command"
local t = require "check"

-- The shim's driver stands in for a GPU, and cannot load what the real NVRTC makes.
t.case("NVRTC compiles from a toolkit that ldconfig does not know", function()
  local folder <close> = command.folder()
  local driver = command.program:match("^(.*)/") .. "/tests/simt/libcuda.so.1"
  if command.run {"cp", driver, folder.path}.status ~= 0 then t.skip("needs the SIMT shim") end
  command.prints(command.run {
    "env", "LD_LIBRARY_PATH=" .. folder.path, "GPUSH_CACHE_DIR=" .. folder.path .. "/cache",
    "ASAN_OPTIONS=detect_leaks=0", "/lib64/ld-linux-x86-64.so.2", "--inhibit-cache",
    command.program, "--backend", "cuda", "-e", [[
      local _, why = pcall(gpu.sequence, gpu.buffer("i32", 4))
      print(gpu.cache_stats().compiles == 1 or why)
    ]]}, "true\n")
end)
