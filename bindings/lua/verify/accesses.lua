-- Records the memory that a function gives to algorithms, kernels and native functions. Buffers
-- that the function itself allocates are left out.
local import = ...
local Region = import "verify/region"
local RegionSet = import "verify/region_set"
local memory = import "memory"

---@class gpush.Access: gpush.Region
---@field is_input? boolean It was read while it still held what it had before the function.
---@field is_gathered? boolean It was read at positions that depend on data, or only in part.
---@field is_passed? boolean It first went to a pointer that is not const, for reading or writing.
---@field is_in_place? boolean One call of an algorithm both read and wrote it.
---@field is_first? boolean Nothing in the function could have changed it before this access.
---@field before? gpush.Summary What it held at this access.
---@field after? gpush.Summary

---@class gpush.Accesses
---@field [integer] gpush.Access In the order of their first use.
---@field by_key table<string, gpush.Access>
---@field reads gpush.RegionSet All that was read, even after it was written.
---@field inputs gpush.RegionSet
---@field passed gpush.RegionSet
---@field writable gpush.RegionSet All that may have been written.
---@field newest integer The serial number of the newest buffer before the function.
---@field uses_new? boolean It used a buffer that it allocated.
---@field is_cut_short? boolean It used more than MAX_COUNT regions, and the rest are not listed.
local Accesses = {MAX_COUNT = 4096}

---Called before a use, which is "read", "gathered", "written" or "passed". It must not wait for the
---device, which may itself be waiting for what the function does next.
---@alias gpush.UseHook fun(access: gpush.Access, use: string, is_new: boolean, all: gpush.Accesses)

local function note(accesses, access, use)
  local is_untouched = not accesses.writable:covers(access)
  if use == "read" or use == "gathered" then
    accesses.reads:add(access)
    access.is_gathered = access.is_gathered or use == "gathered"
    access.is_input = access.is_input or is_untouched
    if is_untouched then accesses.inputs:add(access) end
    return
  end
  if use == "passed" and is_untouched then
    access.is_passed = true
    accesses.passed:add(access)
  end
  accesses.writable:add(access)
end

local function find_or_add(accesses, region)
  if accesses.by_key[region.key] then return accesses.by_key[region.key], false end
  if #accesses == Accesses.MAX_COUNT then
    accesses.is_cut_short = true
    return nil, false
  end
  region.is_first = not accesses.writable:covers(region)
  accesses[#accesses + 1], accesses.by_key[region.key] = region, region
  return region, true
end

local Watch = {__close = function(watch) memory.watch(watch.outer) end}

---Calls `action`, and returns what it used.
---@param action? function
---@param before_use? gpush.UseHook
---@return gpush.Accesses
function Accesses.of(action, before_use)
  local accesses = {
    by_key = {}, reads = RegionSet.new(), inputs = RegionSet.new(), passed = RegionSet.new(),
    writable = RegionSet.new(),
  }
  local function watcher(owner, serial, first, beyond, item_size, use)
    if serial > accesses.newest then
      accesses.uses_new = true
      return
    end
    local region = Region.new(owner, serial, first, beyond, item_size)
    local access, is_new = find_or_add(accesses, region)
    if not access then return end
    if use == "updated" then access.is_in_place, use = true, "written" end
    if before_use then before_use(access, use, is_new, accesses) end
    note(accesses, access, use)
  end
  local watch <close> = setmetatable({}, Watch)
  watch.outer, accesses.newest = memory.watch(watcher)
  if action then action() end
  return accesses
end

---The memory that reading a bounded input would read.
---@param input any
---@return gpush.Access[]
function Accesses.behind(input) return Accesses.of(function() memory.report(input) end) end

return Accesses
