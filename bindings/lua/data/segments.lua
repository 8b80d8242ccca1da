-- gpu.random_segments and gpu.segment_ids. Both are composed of gpush's algorithms, so their items
-- never leave the device.
local import = ...
local arguments = import "util/arguments"
local gpu = import "gpush"
local internals = import "internals"

local segments = {}

local MAX_ITEMS = 1 << 46

local RULES = {
  min = arguments.whole(0, MAX_ITEMS),
  max = arguments.whole(1, MAX_ITEMS),
  count = arguments.whole(0, MAX_ITEMS),
  distribution = arguments.one_of {"uniform", "powerlaw"},
  exponent = arguments.rule("a finite number above 0", function(value)
    return arguments.finite.accepts(value) and value > 0
  end),
  type = arguments.string,
  seed = arguments.integer,
}

---Adds a function. The errors of the gpush functions that it calls get its name in place of theirs.
---@param name string
---@param body fun(name: string, ...): any
local function define(name, body)
  segments[name] = function(...)
    local ok, result = pcall(body, name, ...)
    if ok then return result end
    local prefix = arguments.locate(name, "")
    local place = prefix:sub(1, -#name - 3)
    local is_ours = type(result) == "string" and result:sub(1, #place) == place
    local message = is_ours and result:match("^[%l_]+: (.*)", #place + 1)
    error(message and prefix .. message or result, 0)
  end
end

---@param name string
---@param n integer
---@param options table
local function check_combination(name, n, options)
  local is_power_law = options.distribution == "powerlaw"
  if options.exponent and not is_power_law then
    arguments.raise(name, "the option 'exponent' is only for distribution = 'powerlaw'")
  elseif options.count and (options.min or options.max or options.distribution) then
    arguments.raise(name, "give count without min, max and distribution")
  elseif options.count == 0 and n > 0 then
    arguments.raise(name, "0 segments cannot hold %d items", n)
  elseif is_power_law and options.min then
    arguments.raise(name, "a power law has no min")
  elseif not (is_power_law or options.count or options.max) then
    arguments.raise(name, "give max, count or distribution = 'powerlaw'")
  end
end

---@param name string
---@param n integer
---@param given string
local function check_offset_type(name, n, given)
  local sign, bits = gpu.buffer(given, 0).type:match("^([iu])(%d+)$")
  if sign and n < 2^(tonumber(bits) - (sign == "i" and 1 or 0)) then return end
  arguments.raise(name, "the type must be an integer type that holds %d, got %s", n, given)
end

---Turns a buffer of 8-byte draws into offsets, in place. The last draw is not used.
---@param draws any
---@param size_of fun(draw: number): integer
---@return any offsets
local function scan_sizes(draws, size_of)
  return draws:transform(size_of):exclusive_scan {out = draws:view("i64")}
end

---Log-normal sizes, scaled to add up to `n`. They are added as integers, since a sum of floats
---would depend on the order of its additions.
---@param n integer
---@param options table
---@return any offsets
local function by_count(n, options)
  local draws <close> = gpu.random("f64", options.count + 1,
    {distribution = "normal", mean = 3, stdev = 1.2, seed = options.seed})
  local offsets = scan_sizes(draws, function(draw) return math.ceil(math.exp(draw) * 1024) end)
  local total = offsets[options.count]
  local function scaled(offset) return math.floor(offset / total * n) end
  return gpu.buffer(options.type, offsets:transform(scaled))
end

---Independent sizes, as many as it takes to reach `n`. That number is not known in advance, so this
---tries ever more. A seed's first draws do not depend on how many there are.
---@param n integer
---@param options table
---@return any offsets
local function by_sizes(n, options)
  local max, power = math.tointeger(options.max or n), -1 / (options.exponent or 1.1)
  local draw_type, range = "i64", {min = options.min or 1, max = max}
  local size_of = function(draw) return draw end
  if options.distribution == "powerlaw" then
    draw_type, range = "f64", {}
    size_of = function(draw) return math.min(math.ceil((1 - draw) ^ power), max) end
  end
  range.seed = options.seed or gpu.random("i64", 1)[0]

  local count = 1024
  while true do
    local draws <close> = gpu.random(draw_type, count, range)
    local offsets = scan_sizes(draws, size_of)
    local last = offsets:find(function(offset) return offset >= n end)
    if last then
      local function limited(offset) return math.min(offset, n) end
      return gpu.buffer(options.type, offsets:take(last + 1):transform(limited))
    end
    count = math.ceil(count * math.min(1.1 * n / offsets[count - 1], 64))
  end
end

define("random_segments", function(name, n, given, ...)
  arguments.check_no_more(name, 2, ...)
  arguments.check(name, "the length", n, arguments.whole(0, MAX_ITEMS))
  arguments.check_options(name, given, RULES)
  local options = {}
  for key in pairs(RULES) do options[key] = given and given[key] end
  n, options.type = math.floor(n), options.type or "i64"
  check_combination(name, n, options)
  check_offset_type(name, n, options.type)
  return (options.count and by_count or by_sizes)(n, options)
end)

local INPUT = arguments.rule("a buffer, an iterator or a list", function(value)
  return type(value) == "table" or internals.kind(value)
end)

local function size_between(offset, following) return gpu.i64(following) - gpu.i64(offset) end
local function is_bad_step(offset, following) return following < offset or following % 1 ~= 0 end

define("segment_ids", function(name, given, id_type, ...)
  arguments.check_no_more(name, 2, ...)
  arguments.check(name, "the offsets", given, INPUT)
  local offsets = gpu.slice(given, 0) -- This uploads a list.
  local count, offset_type = #offsets - 1, offsets.type or "an iterator for output only"
  if not offset_type:find("^%l+%d%d?$") then
    arguments.raise(name, "the offsets must be numbers of up to 64 bits, got %s", offset_type)
  end
  local first = count >= 0 and offsets[0] or "none"
  if first ~= 0 then arguments.raise(name, "the offsets must start with 0, got %s", first) end

  local steps = gpu.zip(offsets:take(count), offsets:slice(1))
  local bad = steps:find(is_bad_step)
  if bad then
    arguments.raise(name, "offsets must be whole and never fall, but offset %d is %s, after %s",
      bad + 1, offsets[bad + 1], offsets[bad])
  end
  local length = offsets[count]
  arguments.check(name, "the last offset", length, arguments.whole(0, MAX_ITEMS))

  local numbers = gpu.counting(0, 1, id_type == nil and "i64" or id_type)
  local ids = gpu.buffer(numbers.type, length)
  return gpu.copy_batched(numbers:repeats(), ids:ranges(offsets), steps:transform(size_between))
end)

return segments
