-- Damaged result files, and sweeps of odd values. A file is refused with a clear message or read,
-- and whatever is read or measured can be shown, compared, saved and read again.
local damaged = require "damaged_json"
local each_seed = require "each_seed"
local fuzzing = require "fuzzing"
local made_up = require "made_up"
local t = require "check"
local use = require "use_results"

local SAMPLES = {}
for i, name in ipairs {
  "format1", "format1_several", "format1_origin", "format1_checked", "format1_counters",
  "format1_unfinished", "nvbench", "google_benchmark",
} do
  SAMPLES[i] = made_up.read(made_up.data(name .. ".json")):gsub("\n *", "")
end

local function try_damaged(random)
  local sample = random:pick(SAMPLES)
  local ok, results = pcall(made_up.load, damaged(random, sample))
  if ok then
    use(random, results, made_up.load(sample))
  else
    made_up.has(results, "results: cannot read")
    t.is(fuzzing.unclear(results), nil)
  end
  return ok
end

t.case("damaged files", function()
  local tried, read = 0, 0
  each_seed(160, function(random)
    tried, read = tried + 1, read + (try_damaged(random) and 1 or 0)
  end)
  assert(tried < 50 or read > tried / 5 and read < tried, "too few files reach one of the ends")
end)

local NAMES = {"N", "n", "", " ", "\255", "\254", "a|b\n", "</svg>", "%s%", "\0", "time", "Status"}
local ODD = {
  0, -0.0, 1, 2, 1 << 20, 1 << 62, 0.1, 0.1 + 1e-17, 1 + 1e-15, 1 + 3e-15, -1e308, 1e308, 5e-324,
  math.mininteger, math.maxinteger, 2.0 ^ 63, math.huge, -math.huge, 0 / 0, true, false, print, {},
  ("é"):rep(200), "\237\160\128", "\239\191\191", "=1+1", coroutine.create(print),
  setmetatable({}, {__tostring = error}), setmetatable({}, {__tostring = function() end}),
  table.unpack(NAMES),
}

local function odd_axes(random)
  local axes, taken = {}, {}
  for _ = 1, random(0, 3) do
    local name, values, most = random:pick(NAMES), {}, random:pick {16, #ODD}
    for i = 1, random(4) do values[i] = ODD[random(most)] end
    local stored = name:gsub("[\254\255]", "?")
    if not taken[stored] then axes[#axes + 1] = {[name] = values} end
    taken[stored] = true
  end
  return axes
end

local function try_sweep(random)
  local axes = odd_axes(random)
  local given = {name = random:pick(NAMES), axes = axes}
  given.compare = #axes > 0 and random(2) == 1 and next(random:pick(axes)) or nil
  local results = made_up.results(given, function(_, row)
    if random(6) == 1 then
      row[random:pick {"skipped", "error"}] = random:pick(NAMES)
      return nil
    end
    row.columns = random(4) == 1 and {[random:pick(NAMES)] = random:pick(ODD)} or nil
    return made_up.time(random:pick {0.0, 1e-9, 1e-3, 1e4},
      {elements = random:pick {0, 1, math.maxinteger}, ci = random:pick {0.0, math.huge, 0 / 0}})
  end)
  use(random, results, results)
  t.is(#gpu.compare(results, made_up.load(made_up.saved(results, "json"))).unmatched,
    #gpu.compare(results, results).unmatched)
end

t.case("sweeps of odd values", function() each_seed(25, try_sweep) end)

local function idle() end

local function key_of(axes, params)
  local words = {}
  for i, entry in ipairs(axes) do
    local value = params[next(entry)]
    words[i] = ("%s %p"):format(math.type(value) and ("%q"):format(value) or type(value),
      type(value) ~= "boolean" and value or tostring(value))
  end
  return table.concat(words, " ")
end

-- `where` refuses states at random, but says the same each time that it is asked about one.
local function try_search(random)
  local axes, accepts, tries = odd_axes(random), {}, random:pick {1, 2, 5, 20}
  local function where(p)
    local key = key_of(axes, p)
    if accepts[key] == nil then accepts[key] = random(3) > 1 end
    return accepts[key]
  end
  local ok, results = pcall(gpu.tune, {
    axes = axes, where = where, tries = tries, seed = random(0, 9), timeout = 0, quiet = true,
    uses_stream = false, setup = function() return idle end,
  })
  if not ok then return made_up.has(results, "tune: where refuses all") end
  assert(#results.rows <= tries and results:best())
  for _, row in ipairs(results.rows) do assert(accepts[key_of(axes, row.params)]) end
  use(random, results, results)
  local read, saved = pcall(made_up.load, damaged(random, made_up.saved(results, "json")))
  if read then use(random, saved, results) else t.is(fuzzing.unclear(saved), nil) end
end

t.case("searches among odd values, and their damaged files", function()
  each_seed(25, try_search)
end)
