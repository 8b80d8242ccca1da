-- Random functions, compared with Lua. GPUSH_TEST_SEED is the first seed, and GPUSH_TEST_COUNT the
-- number of functions of each kind.
local gpu = require "gpush"
local check = require "check"
local oracle = require "oracle"
local random_source = require "random_source"

local FIRST_SEED = tonumber(os.getenv("GPUSH_TEST_SEED") or 1)
local COUNT = tonumber(os.getenv("GPUSH_TEST_COUNT") or check.by_depth(6, 20))
local ITEMS, EXPRESSIONS = 200, 32

local function pick(list) return list[math.random(#list)] end

local function random_column(type)
  local edges, items = oracle.edges(type), {}
  for i = 1, ITEMS do
    items[i] = pick {pick(edges), pick(edges), math.random(0, 9), gpu[type](math.random(0))}
  end
  return gpu.buffer(type, items)
end

local function itself(buffer) return buffer end

-- Lua reads lists in place of buffers, since each read of a buffer waits for the device.
local function from_zero(buffer)
  local items = buffer:totable()
  return setmetatable({}, {
    __index = function(_, position) return items[position + 1] end,
    __len = function() return #items end,
  })
end

local function agree(source, names)
  local input = gpu.zip(table.unpack(oracle.map(random_source.TYPES, random_column)))
  local list = gpu.buffer("i32", oracle.edges("i32"))
  local rows = gpu.buffer("(u16,f64)", {{0, 0.5}, {65535, -0.0}, {7, 1e300}, {256, -3.0}})
  for _, flag in ipairs {false, true} do
    local k, q = pick(oracle.integers), pick(oracle.floats)
    local function with(read)
      return oracle.load(source, {k = k, q = q, flag = flag, list = read(list), rows = read(rows)})
    end
    oracle.agree(input, with(itself), {model = with(from_zero), names = names})
  end
end

local function case_for(kind, seed, generate)
  check.case(("%s, seed %d"):format(kind, seed), function()
    math.randomseed(seed)
    local source, names = generate()
    local ok, message = pcall(agree, source, names)
    if not ok then error(names and message or message .. "\n" .. source, 0) end
  end)
end

for seed = FIRST_SEED, FIRST_SEED + COUNT - 1 do
  case_for("expressions", seed, function() return random_source.expressions(EXPRESSIONS) end)
  case_for("program", seed, random_source.program)
end
