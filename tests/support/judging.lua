-- Measures work, and tells in a few words what checking made of it.
local t = require "check"

local judging = {}

local function outcome(error, time)
  if error then return tostring(error) end
  if time.suspect then return "suspect: " .. time.suspect end
  return time.unchecked_reason and "unchecked: " .. time.unchecked_reason or "ok"
end

-- The shim has no timer, so there the host's clock is used.
function judging.quick(options)
  local given = {timeout = 0, uses_stream = not t.is_shim()}
  for name, value in pairs(options or {}) do given[name] = value end
  return given
end

function judging.alone(work, options)
  local ok, time = pcall(gpu.timeit, work, judging.quick(options))
  return outcome(not ok and time, time)
end

-- The works are the variants of one group, unless the option `compare` is false.
function judging.race(works, options)
  local given = judging.quick(options)
  given.compare = given.compare ~= false and "V" or nil
  given.quiet, given.axes = true, {{V = gpu.steps(1, #works)}}
  given.setup = function(p) return works[p.V] end
  local results, outcomes = gpu.bench(given), {}
  for i, row in ipairs(results.rows) do
    assert(row.unchecked == (row.unchecked_reason and true))
    outcomes[i] = outcome(row.error, row.time)
  end
  return outcomes, results
end

-- Each outcome must contain its text. Only "ok" itself matches "ok".
function judging.has(outcomes, ...)
  if type(outcomes) == "string" then outcomes = {outcomes} end
  assert(#outcomes == select("#", ...))
  for i, text in ipairs {...} do
    local matches = outcomes[i] == text or text ~= "ok" and outcomes[i]:find(text, 1, true)
    if not matches then error(("outcome %d is %q, not %q"):format(i, outcomes[i], text), 2) end
  end
end

return judging
