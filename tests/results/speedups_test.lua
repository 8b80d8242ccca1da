-- The sentences under the table of a sweep with `compare`, and what counts as the best row.
local made_up = require "made_up"
local t = require "check"

local has, lacks, saved = made_up.has, made_up.lacks, made_up.saved

-- A sweep that compares A and B, in which a state takes `milliseconds(p)`.
local function sweep(sizes, values, milliseconds)
  local axes = {{N = sizes}, {A = values}, {B = values}}
  local results = made_up.results({axes = axes, compare = {"A", "B"}}, function(p)
    return made_up.time(1e-3 * milliseconds(p))
  end)
  for _, rows in ipairs(results.groups) do
    for i, row in ipairs(rows) do
      row.speedup = rows[1].time.median / row.time.median
      if i == 1 then row.baseline = true else row.verdict = row.speedup > 1 and "FAST" or "SLOW" end
    end
  end
  return results
end

local function bowl(p) return 1 + math.abs(p.A - 3) + math.abs(p.B - 4) end
local function count(text, part) return select(2, text:gsub(part, "")) end

t.case("one group gets its winner, and no means of one state", function()
  local results = sweep({1}, gpu.steps(1, 15), bowl)
  for _, text in ipairs {tostring(results), saved(results, "md"), saved(results, "html")} do
    has(text, "Fastest at N=1: A=3 B=4, 1.000 ms, 6.00x over A=1 B=1 (FAST)")
    lacks(text, "Geometric")
  end
  has(tostring(sweep({1}, {1, 2}, function(p) return p.A + p.B end)), "2.000 ms, the baseline")
end)

t.case("many variants get the best means, and the winners if the groups are few", function()
  local few, many = sweep({1, 2}, {1, 3, 4}, bowl), sweep(gpu.steps(1, 9), gpu.steps(1, 4), bowl)
  t.is({count(tostring(few), "Geometric"), count(tostring(few), "Fastest")}, {8, 0})
  t.is({count(tostring(many), "Geometric"), count(tostring(many), "Fastest")}, {3, 0})
  has(tostring(sweep({1, 2}, gpu.steps(1, 4), bowl)), "- Fastest at N=2: A=3 B=4",
    "(FAST)\n- Geometric mean speed-up of A=3 B=4 over A=1 B=1: 6.00x (2 states)")
end)

t.case("a suspect row is never the best, and plots mark it", function()
  local results = sweep({1}, {3, 4}, bowl)
  local winner = results.rows[2]
  t.is(results:best()[1] == winner, true)
  winner.suspect, winner.time.suspect = "too fast", "too fast"
  winner.speedup, winner.verdict = nil, nil
  t.is(results:best()[1].params, {N = 1, A = 3, B = 3})
  has(tostring(results), "Fastest at N=1: A=3 B=3")
  for _, text in ipairs {results:plot(), saved(results, "svg"), saved(results, "html")} do
    has(text, "(SUSPECT)")
  end
  has(saved(results, "html"), '<td class="left SUSPECT">SUSPECT (1)', "<li>suspect: too fast</li>")
  t.is(made_up.single(1e-3, {suspect = "too fast"}):best(), nil)
end)
