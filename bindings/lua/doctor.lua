-- gpush --doctor: what gpush finds on this machine, and the remedy for each thing that is missing.
local import = ...
local cupti = import "cupti"
local format = import "util/format"
local gpu = import "gpush"
local interrupt = import "util/interrupt"
local machine = import "machine"
local versions = import "util/versions"
local wrap = import "help/wrap"

local COUNTER = "smsp__inst_executed.sum"

-- A check gives what it has found, or nil and the problem with its remedy. It gives false if an
-- earlier problem keeps it from running.
local checks = {}

-- Runs `attempt`, and gives `found` or else the error, without its position.
local function try(attempt, found)
  local ok, message = pcall(attempt)
  if ok then return found end
  interrupt.pass_on(message)
  return nil, (tostring(message):gsub("^[^\n]-:%d+: ", "", 1))
end

local function launch()
  assert(gpu.buffer("i32", 100):sequence()[99] == 99, "a kernel ran, but its result is wrong")
end

function checks.driver()
  local cuda, problem = machine.driver()
  if not cuda then return nil, problem end
  return ("%s, for CUDA %s"):format(versions.driver() or "NVIDIA's", versions.cuda(cuda))
end

function checks.gpu()
  if not machine.driver() then return false end
  local opened, problem = try(function() gpu.configure {backend = "cuda"} gpu.device() end, true)
  if not opened then return nil, problem end
  local device = gpu.device()
  return ("%d: %s, sm_%d%s"):format(device.index, device.name, device.architecture,
    machine.gpu().lacks_pools and "; it has no memory pools, so allocating waits for it" or "")
end

function checks.toolkit()
  local toolkit, problem = machine.toolkit()
  if not toolkit then return nil, problem end
  local home = os.getenv("CUDA_HOME") or ""
  local is_stale = home ~= "" and toolkit.place ~= "CUDA_HOME"
  return ("%s in %s (from %s)%s"):format(versions.cuda(toolkit.version), toolkit.root,
    toolkit.place, is_stale and "; CUDA_HOME names " .. home .. ", which holds none" or "")
end

function checks.nvrtc()
  local toolkit = machine.toolkit()
  if not toolkit then return false end
  if not machine.gpu() then return toolkit.nvrtc end
  return try(launch, toolkit.nvrtc .. "; a kernel ran")
end

function checks.headers()
  local toolkit = machine.toolkit()
  if not toolkit then return false end
  return toolkit.headers, "kernels that include CUDA's headers cannot be built; install "
    .. "cuda-cudart-dev, or pip's nvidia-cuda-runtime"
end

-- nvcc refuses a C++ compiler that is newer than itself, and only a build shows that.
function checks.nvcc()
  if not machine.toolkit() then return false end
  local path, problem = machine.nvcc()
  if not (path and machine.gpu()) then return path, problem end
  local found, failure = try(function() gpu.native("void doctor() {}", {name = "doctor"}) end,
    path .. "; a build worked")
  return found, failure
    and failure .. "\nIf nvcc refuses the C++ compiler, set NVCC_CCBIN to an older one."
end

function checks.cccl()
  local cccl = machine.cccl()
  if not (cccl.folder or machine.toolkit()) then return false end
  if cccl.problem then return nil, cccl.problem end
  return ("%s in %s"):format(versions.cccl(cccl.version) or "an unknown version", cccl.folder)
end

-- The driver may refuse at any step, so this counts a real launch.
function checks.counters()
  if not (machine.gpu() and machine.cupti() and pcall(launch)) then return false end
  local values
  local chip, problem = cupti.chip()
  if chip then values, problem = cupti.count(chip, {COUNTER}, 2, gpu.sync, launch) end
  return values and "this user may read them", problem and "they cannot be read: " .. problem
end

function checks.cache()
  local folder, problem = machine.cache()
  return folder, problem and problem .. "; GPUSH_CACHE_DIR can name another folder"
end

-- Each is a title, a check, and whether gpush's own kernels need the thing to run on a GPU.
local ROWS = {
  {"Driver", checks.driver, true}, {"GPU", checks.gpu, true}, {"Toolkit", checks.toolkit, true},
  {"NVRTC", checks.nvrtc, true}, {"Headers", checks.headers}, {"nvcc", checks.nvcc},
  {"CCCL", checks.cccl}, {"Host C++", machine.host_cxx},
  {"nvdisasm", function() return machine.tool("nvdisasm", "SASS") end},
  {"cuobjdump", function() return machine.tool("cuobjdump", "a fatbin") end},
  {"CUPTI", machine.cupti}, {"Counters", checks.counters}, {"Cache", checks.cache},
}

local function write_row(title, status, text)
  local head = ("%-10s %-8s "):format(title, status)
  for line in text:gmatch("[^\n]+") do
    io.stdout:write(wrap(format.visible(line), head), "\n")
    head = (" "):rep(#head)
  end
end

---@return boolean failed Whether gpush's own kernels cannot run on a GPU.
return function()
  local failed = false
  for _, row in ipairs(ROWS) do
    local title, check, is_needed = table.unpack(row)
    local found, problem = check()
    if found == false then
      write_row(title, "-", "not checked")
    else
      write_row(title, found and "ok" or "PROBLEM", found or problem)
    end
    failed = failed or is_needed and not found or false
  end
  io.stdout:write(failed and "\ngpush cannot use a GPU here.\n"
    or "\ngpush's own kernels run on this GPU.\n")
  return failed
end
