-- What a test file uses: cases, assertions, skips and the depth. tests/run.lua runs the cases.
local gpu = require "gpush"

local check = {cases = {}}

local LONGEST_SHOWN = 8
local Skip = {}

local function has_totable(value) return value.totable ~= nil end

-- Turns a buffer or an iterator into a list. Indexing any other userdata may raise an error.
local function plain(value)
  if type(value) ~= "userdata" then return value end
  local ok, has = pcall(has_totable, value)
  return ok and has and value:totable() or value
end

-- Unlike tostring, gives different floats different text.
local function show_float(value)
  local text = tostring(value)
  return tonumber(text) == value and text or ("%.17g"):format(value)
end

local function show(value, depth)
  value, depth = plain(value), depth or 0
  if type(value) == "string" then return ("%q"):format(value) end
  if math.type(value) == "float" then return show_float(value) end
  if type(value) ~= "table" then return tostring(value) end
  if depth > 2 then return "{...}" end
  local items = {}
  for i = 1, math.min(#value, LONGEST_SHOWN) do items[i] = show(value[i], depth + 1) end
  if #value > LONGEST_SHOWN then items[#items + 1] = ("... (%d items)"):format(#value) end
  return "{" .. table.concat(items, ", ") .. "}"
end

local function same_scalar(got, want)
  if math.type(got) ~= math.type(want) then return false end
  if math.type(got) ~= "float" then return got == want end
  if got ~= got then return want ~= want end
  return got == want and 1 / got == 1 / want
end

local difference

local function difference_at(key, got, want)
  local path, got_item, want_item = difference(got[key], want[key])
  if path then return ("[%s]%s"):format(show(key), path), got_item, want_item end
end

local function is_position(key, length)
  return math.type(key) == "integer" and key >= 1 and key <= length
end

-- List positions are compared first, in order, so that the earliest difference is reported.
local function first_different_key(got, want)
  local length = math.max(#got, #want)
  for i = 1, length do
    if difference(got[i], want[i]) then return i end
  end
  for _, side in ipairs {want, got} do
    for key in pairs(side) do
      if not is_position(key, length) and difference(got[key], want[key]) then return key end
    end
  end
end

-- Returns the path to the first difference and the two values there, or nothing if there is none.
function difference(got, want)
  got, want = plain(got), plain(want)
  if same_scalar(got, want) then return end
  if type(got) ~= "table" or type(want) ~= "table" then return "", got, want end
  local key = first_different_key(got, want)
  if key ~= nil then return difference_at(key, got, want) end
end

function check.case(name, body)
  assert(type(name) == "string" and type(body) == "function", "a case is a name and a function")
  table.insert(check.cases, {name = name, body = body})
end

-- Stricter than ==: 1 is not 1.0, and 0.0 is not -0.0. NaN is NaN.
function check.is(got, want)
  got, want = plain(got), plain(want)
  local path, got_item, want_item = difference(got, want)
  if not path then return end
  local message = ("got %s, want %s"):format(show(got), show(want))
  if path ~= "" then
    message = ("%s\nfirst difference at %s (counting from 1): got %s, want %s")
      :format(message, path, show(got_item), show(want_item))
  end
  error(message, 2)
end

-- The reason for the skip if the error `raised` came from check.skip, and otherwise nil.
function check.skip_reason(raised) return getmetatable(raised) == Skip and raised.why or nil end

-- Checks that `body` raises an error that contains `text`, and returns the message. It also waits
-- for the device, since a kernel's fault is raised by the next wait.
function check.fails(text, body)
  local ok, raised = pcall(function()
    body()
    gpu.sync()
  end)
  if ok then error(("no error, want one with %q"):format(text), 2) end
  if check.skip_reason(raised) then error(raised) end
  local message = tostring(raised)
  if not message:find(text, 1, true) then
    error(("got the error %q, want one with %q"):format(message, text), 2)
  end
  return message
end

function check.skip(why) error(setmetatable({why = assert(why, "a skip needs a reason")}, Skip)) end

local DEPTH = os.getenv("GPUSH_TEST_DEPTH") or "quick"
assert(DEPTH == "quick" or DEPTH == "full", "GPUSH_TEST_DEPTH must be quick or full")

function check.is_full() return DEPTH == "full" end

-- Chooses a number of seeds, or a list of types or sizes, for the depth at which the tests run.
function check.by_depth(quick, full)
  if check.is_full() then return full end
  return quick
end

-- gpush sees the SIMT shim as a CUDA device, but the shim cannot time anything or run CUB.
function check.is_shim() return gpu.device().name == "SIMT shim (tests only)" end

function check.is_real_gpu() return gpu.device().backend == "cuda" and not check.is_shim() end

function check.on_gpu()
  if not check.is_real_gpu() then check.skip("needs a GPU") end
end

-- The toolkit's version, such as 12.4. It needs a GPU.
function check.cuda_version()
  check.on_gpu()
  return tonumber(gpu.kernel("__global__ void k() {}"):ptx():match("release (%d+%.%d)"))
end

function check.needs_cuda(version)
  if check.cuda_version() < version then check.skip("needs CUDA " .. version) end
end

-- Skips the case on the shim. `why` says what the shim lacks.
function check.not_on_shim(why)
  if check.is_shim() then check.skip("the shim " .. why) end
end

-- Whether AddressSanitizer is running. It holds on to freed memory, and cannot start under
-- `ulimit -v`.
function check.is_sanitized()
  local maps <close> = assert(io.open("/proc/self/maps"))
  return maps:read("a"):find("libasan", 1, true) ~= nil
end

-- The values of `impl` that can be tested here.
function check.impls() return check.is_real_gpu() and gpu.impls() or {"gpush"} end

-- Adds a case for each of them, which calls `body(impl)`.
function check.each_impl(name, body)
  for _, impl in ipairs(check.impls()) do
    check.case(name .. ": " .. impl, function() body(impl) end)
  end
end

return check
