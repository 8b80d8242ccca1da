-- Checks that `impl = "cub"` is as fast as CUB called from C++. Each row races it against a
-- hand-written call, at a small and a large size, and compares their results. The script exits with
-- 1 if two times differ by more than both 3% and 0.5 us. docs/performance.md has the method.
-- usage: gpush scripts/crosscheck.lua [K/N] [ROW ...]
--   K/N  only compiles, and only the Kth of N shares, so that N processes can fill the cache
--   ROW  the start of some rows' names: sort, select_if or select_if/i8
local folder = arg[0]:gsub("[^/]*$", "")
package.path = folder .. "?.lua;" .. package.path

local US = 1e-6
local MAX_SHARE, MAX_SECONDS = 0.03, 0.5 * US
local SMALL, LARGE, LARGE_BYTES = 1 << 16, 1 << 28, 1 << 30
local SMALL_SETS, MAX_SMALL_SETS, TIMEOUT = 8, 32, 0.1
local PAGE_BYTES = 4096

-- A call that waits for the device is timed with its work on the host. From Lua, that work
-- includes checking the arguments and planning the call, which C++ does not do.
local MAX_SECONDS_IF_WAITING = 10 * US

local CPP_TYPES = {
  i8 = "int8_t", i16 = "int16_t", i32 = "int32_t", i64 = "int64_t", i128 = "__int128",
  u8 = "uint8_t", u16 = "uint16_t", u32 = "uint32_t", u64 = "uint64_t", u128 = "unsigned __int128",
  f16 = "__half", bf16 = "__nv_bfloat16", f32 = "float", f64 = "double",
}

---@param row crosscheck.Row
local function title_of(row) return row.name .. "/" .. row.type end

local function refuse(message, ...)
  io.stderr:write("crosscheck: ", message:format(...), "\n")
  os.exit(2)
end

---@param prefixes string[]
---@return crosscheck.Row[] rows Those with one of the prefixes, or all if there is none.
local function choose_rows(prefixes)
  local chosen, is_used = {}, {}
  for _, row in ipairs((require "crosscheck.rows")) do
    local is_chosen = #prefixes == 0
    for _, prefix in ipairs(prefixes) do
      if title_of(row):sub(1, #prefix) == prefix then is_chosen, is_used[prefix] = true, true end
    end
    if is_chosen then chosen[#chosen + 1] = row end
  end
  for _, prefix in ipairs(prefixes) do
    if not is_used[prefix] then refuse("no row starts with '%s'", prefix) end
  end
  return chosen
end

---@param row crosscheck.Row
---@return gpu.Native call The row's C++ function.
local function compile(row)
  local name = ("%s<%s>"):format(row.name, CPP_TYPES[row.type])
  return gpu.native({file = folder .. "crosscheck/calls.cu"}, {name = name})
end

---Compiles every `shares`th build, from the `share`th. A row has two builds. Errors are left for
---the measuring run to report.
---@param rows crosscheck.Row[]
local function compile_share(rows, share, shares)
  for build = share, 2 * #rows, shares do
    local row = rows[(build - 1) % #rows + 1]
    pcall(build <= #rows and compile or row.setup(row.type, SMALL).gpush, row)
  end
end

---@param row crosscheck.Row
---@param call gpu.Native
---@param arguments any[]
---@return function work The hand-written call, with its temporary storage allocated.
local function cpp_work(row, call, arguments)
  if row.has_no_storage then return function() call(table.unpack(arguments)) end end
  local temp = gpu.buffer("u8", call(gpu.buffer("u8", 0), 0, table.unpack(arguments)))
  return function() call(temp, #temp, table.unpack(arguments)) end
end

---Raises an error if the results differ, or if the times cannot be compared.
---@param row crosscheck.Row
---@param work crosscheck.Work
---@param cpp function The hand-written call.
---@param timeout number
---@return gpu.Versus
local function race(row, work, cpp, timeout)
  local versus = gpu.versus(cpp, work.gpush, {
    outputs = work.outputs, reset = work.reset, sync = row.waits, flush = "write",
    timeout = timeout, batch = false,
  })
  local doubt = versus.old.suspect or versus.new.suspect
    or #work.outputs > 0 and versus.unchecked_reason
  if doubt then error(doubt, 0) end
  return versus
end

---Makes gpush release its scratch, as it does before it refuses an allocation.
local function release_scratch() pcall(gpu.buffer, "u8", gpu.device().memory + 1) end

---@param row crosscheck.Row
---@param cpp number Seconds.
---@param gpush number Seconds.
---@return boolean
local function times_agree(row, cpp, gpush)
  local allowed = math.max(MAX_SHARE * cpp, row.waits and MAX_SECONDS_IF_WAITING or MAX_SECONDS)
  return math.abs(gpush - cpp) <= allowed
end

---A small call's time varies by half a microsecond with the pages on which its buffers and its
---temporary storage lie. So it is the mean over several sets of them, and over more sets if the two
---means disagree. All are kept until the end, with padding, so that each set gets new pages.
---@param row crosscheck.Row
---@param n integer
---@return number cpp_seconds
---@return number gpush_seconds
local function measure(row, n)
  local is_small = n == SMALL
  local call
  local sets, cpp_total, gpush_total = {}, 0, 0
  repeat
    local work = row.setup(row.type, n)
    work.gpush() -- This comes first, since its error says if this CCCL lacks the call.
    call = call or compile(row)
    if is_small then release_scratch() end
    local cpp = cpp_work(row, call, work.arguments)
    sets[#sets + 1] = {cpp, gpu.buffer("u8", PAGE_BYTES)}
    local versus = race(row, work, cpp, is_small and TIMEOUT / SMALL_SETS or TIMEOUT)
    cpp_total, gpush_total = cpp_total + versus.old.median, gpush_total + versus.new.median
    local is_settled = #sets == SMALL_SETS
      and times_agree(row, cpp_total / #sets, gpush_total / #sets)
  until not is_small or is_settled or #sets == MAX_SMALL_SETS
  return cpp_total / #sets, gpush_total / #sets
end

local function print_row(...)
  print(("| %-21s | %8s | %9s | %9s | %10s | %-6s |"):format(...))
  io.stdout:flush()
end

---Prints a line of the table. An error goes to stderr.
---@param row crosscheck.Row
---@param n integer
---@return "pass"|"SLOW"|"FAST"|"ERROR"|"skip" result
local function check(row, n)
  local title, size = title_of(row), ("2^%.0f"):format(math.log(n, 2))
  local ok, cpp, gpush = pcall(measure, row, n)
  collectgarbage()
  if not ok then
    io.stderr:write(("%s, %s: %s\n"):format(title, size, cpp))
    local result = tostring(cpp):find("^unsupported:") and "skip" or "ERROR"
    print_row(title, size, "", "", "", result)
    return result
  end
  local result = times_agree(row, cpp, gpush) and "pass" or gpush > cpp and "SLOW" or "FAST"
  print_row(title, size, ("%.2f"):format(cpp / US), ("%.2f"):format(gpush / US),
    ("%+.1f%%"):format(100 * (gpush / cpp - 1)), result)
  return result
end

local share, shares = (arg[1] or ""):match("^([1-9]%d*)/([1-9]%d*)$")
local rows = choose_rows {table.unpack(arg, share and 2 or 1)}
local device = gpu.device()
if device.backend ~= "cuda" then
  print("crosscheck needs a GPU: it times CUB, and this is the host back end.")
  return
end
if share then return compile_share(rows, tonumber(share), tonumber(shares)) end

print(("Cross-check of impl = \"cub\" on %s\n"):format(device.name))
print_row("Row", "Elements", "C++ us", "gpush us", "Difference", "Result")
print_row(("-"):rep(21), ("-"):rep(8), ("-"):rep(9), ("-"):rep(9), ("-"):rep(10), ("-"):rep(6))
local passed, tried = 0, 0
for _, row in ipairs(rows) do
  for _, n in ipairs {SMALL, math.min(LARGE, LARGE_BYTES // gpu.sizeof(row.type))} do
    local result = check(row, n)
    if result == "pass" then passed = passed + 1 end
    if result ~= "skip" then tried = tried + 1 end
  end
end
print(("\n%d of %d passed."):format(passed, tried))
if passed < tried then os.exit(1, true) end
