-- The versions of CUDA, CCCL and the driver, as text.
local versions = {}

---@param number? integer Such as 12040.
---@return string?
function versions.cuda(number)
  return number and ("%d.%d"):format(number // 1000, number % 1000 // 10)
end

---@param number? integer Such as 300001.
---@return string?
function versions.cccl(number)
  return number and ("%d.%d.%d"):format(number // 100000, number // 100 % 1000, number % 100)
end

---CUDA does not report the driver's own version, but its library's file is named after it.
---@return string? version Such as "580.65.06". Nil unless the driver has been loaded.
function versions.driver()
  local maps <close> = io.open("/proc/self/maps")
  return maps and maps:read("a"):match("/libcuda%.so%.(%d+%.[%d.]+)")
end

return versions
