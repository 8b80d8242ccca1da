-- Choosing a toolkit, older drivers, GPUs without pools, uploads, and --doctor. Most toolkits here
-- are folders of empty files, laid out as the real ones are.
local command = require "command"
local gpu = require "gpush"
local hindrance = require "hindrance"
local t = require "check"

local says_once = hindrance.says_once

local NEWEST = "GPUSH_SIMT_VERSION=13000"
local WHEELS = "lib/python3.12/site-packages/nvidia"

-- Makes files under `root`. A file's name may be followed by "=" and its text.
local function make(root, ...)
  for _, file in ipairs {...} do
    local path, text = (root .. "/" .. file):match("^([^=]*)=?(.*)")
    command.prints(command.run {"mkdir", "-p", path:match("(.*)/")}, "")
    assert(io.open(path, "w")):write(text):close()
    command.prints(command.run {"chmod", "+x", path}, "")
  end
end

local function make_nvrtc(folder, version)
  make(folder, "libnvrtc.so." .. version:match("%d+"), "libnvrtc-builtins.so." .. version)
end

local function cub(version) return "cub/version.cuh=#define CUB_VERSION " .. version end

-- With no driver, --doctor only looks, and runs none of the empty files.
local function doctor(...)
  return command.gpush {"--doctor", env = {"GPUSH_SIMT_FAIL=cuInit:1+:100", "CUDA_PATH=", ...}}
end

t.case("NVIDIA's layout, in a folder with awkward characters", function()
  local folder <close> = command.folder()
  local root = folder.path .. "/cuda[12]*{a,b}"
  make_nvrtc(root .. "/lib64", "12.6")
  make(root, "bin/nvcc", "include/cuda_runtime.h", "include/" .. cub(200500))
  says_once(doctor("CUDA_HOME=" .. root), 1, "Toolkit ok 12.6 in " .. root .. " (from CUDA_HOME)",
    "nvcc ok " .. root .. "/bin/nvcc", "Headers ok " .. root .. "/include",
    "CUB needs CCCL 3.0 or later, and the CUDA Toolkit has 2.5")
end)

t.case("conda's layout, whose root has other packages' headers", function()
  local folder <close> = command.folder()
  local target = folder.path .. "/targets/x86_64-linux"
  make_nvrtc(target .. "/lib", "13.1")
  make(target, "include/cuda_runtime.h", "include/cccl/" .. cub(300104))
  make(folder.path, "bin/nvcc", "include/zstd.h")
  says_once(doctor("CUDA_HOME=", "PATH=" .. folder.path .. "/bin:" .. os.getenv("PATH")), 1,
    "13.1 in " .. folder.path .. " (from the nvcc on PATH)", "Headers ok " .. target .. "/include",
    "CCCL ok 3.1.4 in " .. target .. "/include/cccl")
end)

t.case("the wheels of CUDA 12 and 13, named by their environment", function()
  local folder <close> = command.folder()
  local root = folder.path .. "/" .. WHEELS
  make_nvrtc(root .. "/cuda_nvrtc/lib", "12.8")
  make(root, "cuda_runtime/include/cuda_runtime.h")
  says_once(doctor("CUDA_HOME=" .. folder.path), 1, "12.8 in " .. root .. " (",
    "Headers ok " .. root .. "/cuda_runtime/include", "install its package cuda-nvcc",
    "the CUDA Toolkit has none")
  make_nvrtc(root .. "/cu13/lib", "13.0")
  for _, home in ipairs {folder.path, root .. "/cu13"} do
    says_once(doctor("CUDA_HOME=" .. home), 1, "13.0 in " .. root .. "/cu13 (",
      "kernels that include CUDA's headers cannot be built")
  end
end)

t.case("a named toolkit is not replaced or completed by another", function()
  local folder <close> = command.folder()
  local function use(code)
    return command.gpush {"-e", code, env = {"CUDA_HOME=" .. folder.path, NEWEST}}
  end
  local FILL = "gpu.buffer('i8', 1):fill(1, {impl = '%s'})"
  make(folder.path, "bin/nvcc")
  says_once(use(FILL:format("gpush")), 1, "lacks NVRTC; install its package cuda-nvrtc")
  make_nvrtc(folder.path .. "/lib", "12.3")
  for _, impl in ipairs {"gpush", "cub"} do
    says_once(use(FILL:format(impl)), 1, "is 12.3, and gpush needs 12.4 or later")
  end
  make_nvrtc(folder.path .. "/lib", "12.4")
  make(folder.path, "include/" .. cub(200302))
  says_once(use(FILL:format("cub")), 1, "unsupported: fill: CUB needs CCCL 3.0", "has 2.3; --cccl")
  make(folder.path, "newer/" .. cub(300001))
  command.prints(use(("print(#gpu.impls()) gpu.configure {cccl = %q} print(#gpu.impls())")
    :format(folder.path .. "/newer")), "1\n2\n")
end)

t.case("a wrapper of nvcc, an old toolkit on PATH and a stale CUDA_HOME are passed over", function()
  local folder <close> = command.folder()
  local path = "PATH=" .. folder.path .. "/bin:" .. os.getenv("PATH")
  make(folder.path, "bin/nvcc=#!/bin/sh")
  says_once(doctor("CUDA_HOME=", path), 1, "(from gpush's build)")
  make_nvrtc(folder.path .. "/lib", "11.8")
  says_once(doctor("CUDA_HOME=/missing", path), 1,
    "(from gpush's build); CUDA_HOME names /missing, which holds none")
end)

t.case("a driver for CUDA 12.4 goes with any toolkit of CUDA 12, and not with 13", function()
  local folder <close> = command.folder()
  local function open(backend)
    return command.gpush {"-e", "print(gpu.device().backend)", env = {
      "CUDA_HOME=" .. folder.path, "GPUSH_SIMT_VERSION=12040", "GPUSH_BACKEND=" .. backend}}
  end
  make_nvrtc(folder.path .. "/lib", "12.9")
  command.prints(open("cuda"), "cuda\n")
  make_nvrtc(folder.path .. "/lib", "13.0")
  local MISMATCH = "is for CUDA 12.4, and cannot run code from the CUDA Toolkit 13.0"
  says_once(open("cuda"), 1, MISMATCH, "a toolkit of CUDA 12")
  says_once(open(""), 0, "host back end", MISMATCH)
end)

t.case("the driver of CUDA 12.4 has every function that gpush loads", function()
  local stub = os.getenv("GPUSH_TEST_OLDEST_DRIVER") or t.skip("needs GPUSH_OLDEST_TOOLKIT")
  local function functions_of(library) return command.run {"nm", "-D", library}.out end
  local oldest, count = functions_of(stub), 0
  local shim = command.program:match("(.*)/") .. "/libcuda.so.1"
  for name in functions_of(shim):gmatch(" cu%u%S*\n") do
    assert(oldest:find(name, 1, true), name)
    count = count + 1
  end
  assert(count >= 50, count)
end)

t.case("a GPU without memory pools runs and times algorithms", function()
  local env = {"GPUSH_SIMT_NO_POOLS=1", "GPUSH_SIMT_FAIL=cuInit:0:0"}
  command.prints(command.gpush {"-q", "-e", [[
    local x = gpu.buffer("i32", 1000):sequence()
    local y = gpu.buffer("i8", 4096)
    local _, why = pcall(gpu.buffer, "i8", 2^31)
    print(gpu.device().backend, #x:select("x < 10"), why:match("out of memory"))
    local free = gpu.memory().free
    y:free()
    print(gpu.memory().free - free)
    print(gpu.timeit(function() x:select("x < 10"):free() end, {timeout = 1e-9}).median > 0)
  ]], env = env}, "cuda\t10\tout of memory\n4096\ntrue\n")
end)

-- The shim ends the process if the source of a queued copy changes.
t.case("uploads outlast their sources, also when they fill the staging memory", function()
  local buffers = {}
  for _, length in ipairs {8 << 10, (8 << 10) + 1} do
    local list = {}
    for i = 1, length do list[i] = i end
    for i = 1, length % 2 == 0 and 70 or 2 do
      list[1] = #buffers + 1
      table.insert(buffers, gpu.buffer("i64", list))
      if i % 10 == 0 then collectgarbage() end
    end
  end
  for i, buffer in ipairs(buffers) do t.is({buffer[0], buffer[#buffer - 1]}, {i, #buffer}) end
end)

t.case("--doctor runs a kernel, and names the remedy for what is missing", function()
  local file <close> = command.file("")
  local result = command.gpush {"--doctor", env = {
    "NVCC_CCBIN=/bin/false", "GPUSH_CXX=/missing", "GPUSH_CACHE_DIR=" .. file.path,
    "GPUSH_SIMT_NO_POOLS=1"}}
  says_once(result, 0, "GPU ok 0: SIMT shim (tests only), sm_90; it has no memory pools",
    "a kernel ran", "nvcc PROBLEM", "set NVCC_CCBIN to an older one", "GPUSH_CXX: '/missing'",
    "Cache PROBLEM", "gpush's own kernels run on this GPU.")
  says_once(command.gpush {"--doctor", env = {"GPUSH_SIMT_VERSION=12020"}}, 1,
    "Driver PROBLEM", "install version 550", "GPU - not checked", "gpush cannot use a GPU here.")
  says_once(command.gpush {"--doctor", "-d", "1"}, 1, "GPU PROBLEM", "there is no GPU 1")
  says_once(command.gpush {"--doctor", "script.lua"}, 2, "--doctor needs no script")
end)
