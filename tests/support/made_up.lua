-- Results with made-up times, and files of them, for tests of tables, plots and comparisons.
local made_up = {}

local folder = debug.getinfo(1, "S").source:match("^@(.*)/")
made_up.command = require "command"
made_up.file = made_up.command.file

function made_up.data(name) return folder .. "/../fixtures/" .. name end

made_up.GPU = {
  backend = "cuda", name = "Test GPU", index = 0, memory = 1 << 34, architecture = 90,
  sm_count = 100, l2_bytes = 1 << 25, peak_bandwidth = 2e12,
}

-- A measurement of five samples, 1% apart. `fields` overrides any of its fields.
function made_up.time(median, fields)
  local time = {
    median = median, mean = median, ci = 0.002, stdev = 0.0158 * median, min = 0.98 * median,
    q1 = 0.99 * median, q3 = 1.01 * median, max = 1.02 * median, walltime = 0.25, throttled = 0,
    timed_out = false, mode = "gated", flush = "read", device = "Test GPU", backend = "cuda",
  }
  time.samples = {time.q3, time.min, median, time.max, time.q1}
  for key, value in pairs(fields or {}) do time[key] = value end
  return time
end

-- Results of gpu.bench(given) without running it. `fill(params, row)` returns each row's time, and
-- may set its other fields.
function made_up.results(given, fill)
  given.quiet, given.setup = true, function() return nil, "not run" end
  local results = gpu.bench(given)
  results.device = made_up.GPU
  for _, row in ipairs(results.rows) do
    row.skipped = nil
    row.time = fill(row.params, row)
  end
  return results
end

-- Results of one state with the given time.
function made_up.single(median, fields)
  return made_up.results({}, function() return made_up.time(median, fields) end)
end

function made_up.read(path)
  local file <close> = assert(io.open(path, "rb"))
  return file:read("a")
end

-- The contents of the file that results:save writes for this file ending.
function made_up.saved(results, ending, options)
  local place <close> = made_up.command.folder()
  results:save(place.path .. "/out." .. ending, options)
  return made_up.read(place.path .. "/out." .. ending)
end

function made_up.load(text, options)
  local file <close> = made_up.file(text)
  return gpu.results(file.path, options)
end

-- A copy without metatables.
function made_up.fields_of(value)
  if type(value) ~= "table" then return value end
  local copy = {}
  for key, field in pairs(value) do copy[key] = made_up.fields_of(field) end
  return copy
end

function made_up.has(text, ...)
  for _, part in ipairs {...} do
    if not text:find(part, 1, true) then error(("want %q in:\n%s"):format(part, text), 2) end
  end
end

function made_up.lacks(text, part)
  if text:find(part, 1, true) then error(("want no %q in:\n%s"):format(part, text), 2) end
end

return made_up
