-- Damaged result files, and sweeps of odd values. A file is refused with a clear message or read,
-- and whatever is read or measured can be shown, compared, saved and read again.
local fuzzing = require "fuzzing"
local import = require "import"
local made_up = require "made_up"
local t = require "check"

local SAMPLES = {}
for i, name in ipairs {
  "format1", "format1_several", "format1_origin", "nvbench", "google_benchmark",
} do
  SAMPLES[i] = made_up.read(made_up.data(name .. ".json")):gsub("\n *", "")
end

local NUMBERS = {
  "0", "-0.0", "-1", "1", "3", "0.5", "1e308", "-1e308", "1e-320", "1e100", "1e-100", "1e19",
  "9223372036854775807", "-9223372036854775808", "4611686018427387904",
}
local VALUES = {
  "null", "true", "false", "[]", "{}", "[1]", '{"value": 1}', '""', '"inf"', '"-inf"', '"nan"',
  '"%s\\u0000<|\\n"', '"int64"', '"float64"', '"string"', '"number"', '"boolean"', '"pow2"',
  '"wall"', '"profile"', '"host"', '"true"', '"FAST"', '"0 0 0"', '"1e308 1e-320"', '"é"',
}
for _, number in ipairs(NUMBERS) do
  VALUES[#VALUES + 1] = number
  VALUES[#VALUES + 1] = '"' .. number .. '"'
end

-- `pattern` captures the place before and after what it finds.
local function span_of(random, text, pattern)
  local first, beyond = text:match(pattern, random(#text + 1))
  if first then return first, beyond end
  return text:match(pattern)
end

local function replaced(random, text, pattern, replacement)
  local first, beyond = span_of(random, text, pattern)
  if not first then return text end
  return text:sub(1, first - 1) .. replacement(text:sub(first, beyond - 1)) .. text:sub(beyond)
end

local function piece_of(random, text, pattern)
  local first, beyond = span_of(random, text, pattern)
  return first and text:sub(first, beyond - 1) or "0"
end

local STRING, SCALAR = '": ()"[^"\\]*"()', '": ()[%w.+-]+()'
local OBJECT, LIST = "[%[, ]()%b{}()", '": ()%b[]()'

-- Every edit but the last leaves the JSON valid, and so tests the code behind the JSON parser.
local EDITS = {
  function(random, text)
    return replaced(random, text, random:pick {STRING, SCALAR, OBJECT, LIST},
      function() return random:pick(VALUES) end)
  end,
  function(random, text)
    return replaced(random, text, '"value": "()[%d.e+-]+()"',
      function() return random(5) == 1 and random:pick {"inf", "nan"} or random:pick(NUMBERS) end)
  end,
  function(random, text)
    local pattern = random:pick {STRING, SCALAR, OBJECT, LIST, '"tag": ()"[^"]*"()'}
    return replaced(random, text, pattern, function() return piece_of(random, text, pattern) end)
  end,
  function(random, text)
    return replaced(random, text, "[%[,] ?()%b{},()",
      function(item) return item:rep(random:pick {0, 2}) end)
  end,
  function(random, text) return replaced(random, text, '"()[%w_]+()":', string.upper) end,
  function(random, text) return fuzzing.mutate(random, text, VALUES) end,
}

local QUANTITIES = {"time", "batch", "items", "bandwidth", "utilization", "speedup"}

local function use_parts(random, results)
  for _, one in ipairs(results.benchmarks or {results}) do
    local x = #one.axes > 0 and random:pick(one.axes).name or nil
    for _, row in ipairs(one.rows) do
      assert(tostring(row.time))
      if row.time and row.time.histogram and #row.time.samples > 0 then row.time:histogram() end
      for name in pairs(row.columns or {}) do one:plot {x = x, y = name} end
    end
    one:plot {x = x, y = random:pick(QUANTITIES)}
    if #one.axes > 1 then one:plot {x = {one.axes[1].name, one.axes[2].name}} end
  end
end

local function use_history(path)
  local found = import("history/history").of({path, made_up.data("format1.json")}, {})
  import("history/summary")(found)
  for _, set in ipairs(found.sets) do
    import("history/content").columns(set, import("plot/glyphs").choose())
    import("history/charts").of(set)
  end
end

local function use(random, results, other)
  local file <close> = made_up.file("")
  assert(utf8.len(tostring(results)) and utf8.len(results:plot()))
  results:best()
  use_parts(random, results)
  assert(tostring(gpu.compare(results, other)) and tostring(gpu.compare(other, results)))
  for _, format in ipairs {"csv", "html", "json"} do
    gpu.compare(results, other):save(file.path, {format = format})
  end
  if #results.rows == 0 then return end
  for _, format in ipairs {"csv", "md", "html", "svg", "json"} do
    results:save(file.path, {format = format})
    assert(utf8.len(made_up.read(file.path)), format)
  end
  use_history(file.path)
  local again = gpu.results(file.path)
  t.is(#again.rows, #results.rows)
  assert(tostring(gpu.compare(results, again)))
end

local function with_seed(seed, body, ...)
  local ok, result = xpcall(body, debug.traceback, ...)
  return ok and result or not ok and error(("seed %d: %s"):format(seed, result), 0)
end

local function try_damaged(random)
  local sample = random:pick(SAMPLES)
  local text = sample
  for _ = 1, random:pick {1, 1, 2, 3, 6} do text = random:pick(EDITS)(random, text) end
  local ok, results = pcall(made_up.load, text)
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
  for seed, random in fuzzing.seeds(100) do
    tried, read = tried + 1, read + (with_seed(seed, try_damaged, random) and 1 or 0)
  end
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

t.case("sweeps of odd values", function()
  for seed, random in fuzzing.seeds(25) do with_seed(seed, try_sweep, random) end
end)
