-- gpu.compare and gpush --compare, on made-up times.
local made_up = require "made_up"
local t = require "check"

local command, has, single = made_up.command, made_up.has, made_up.single

local function verdict(ref, new, options) return gpu.compare(ref, new, options).rows[1].verdict end

local function sweep(name, axes)
  return made_up.results({name = name, axes = axes}, function(p)
    return made_up.time(1e-4 * (p.N or p.n))
  end)
end

t.case("a difference counts from 5%, either way", function()
  for factor, want in pairs {[1] = "SAME", [1.04] = "SAME", [1.05] = "UNSURE", [1.1] = "SLOW"} do
    t.is(verdict(single(1e-3), single(factor * 1e-3)), want)
    t.is(verdict(single(factor * 1e-3), single(1e-3)), want == "SLOW" and "FAST" or want)
  end
  t.is(verdict(single(1e-3), single(1.04e-3), {threshold = 2}), "SLOW")
end)

t.case("a difference counts from 1 us", function()
  t.is(verdict(single(4e-6), single(4.8e-6)), "SAME")
  t.is(verdict(single(4e-6), single(5.2e-6)), "SLOW")
  t.is(verdict(single(4e-6), single(4.8e-6), {min_difference = 0}), "SLOW")
end)

t.case("large, infinite or unknown noise is UNSURE, and no regression", function()
  local unknown = single(2e-3)
  unknown.rows[1].time.ci = nil
  for _, new in ipairs {single(1.1e-3, {ci = 0.2}), single(2e-3, {ci = math.huge}), unknown} do
    local comparison = gpu.compare(single(1e-3), new)
    t.is({comparison.rows[1].verdict, comparison.regressed}, {"UNSURE", false})
    has(tostring(comparison), "1 UNSURE")
  end
end)

t.case("a time from one sample is still SLOW if it is many times longer", function()
  local comparison = gpu.compare(single(1e-3), single(0.1, {ci = math.huge}))
  t.is({comparison.rows[1].verdict, comparison.passed, comparison.rows[1].low}, {"SLOW", false})
  has(comparison.warnings[1], "a factor of 2")
end)

t.case("the table gives both times and their difference", function()
  local comparison = gpu.compare(single(1e-3), single(2e-3))
  t.is({comparison.rows[1].speedup, comparison.regressed}, {0.5, true})
  has(tostring(comparison),
    "| Ref Time | Ref Noise | Cmp Time | Cmp Noise |      Diff |    %Diff | Status |",
    "| 1.000 ms |     0.20% | 2.000 ms |     0.20% | +1.000 ms | +100.00% | SLOW   |")
end)

t.case("states match whatever their order or letter case", function()
  local comparison = gpu.compare(sweep("copy", {{T = {"i8", "i32"}}, {N = {1, 2}}}),
    sweep("Copy", {{n = {2.0, 1.0}}, {T = {"I32", "I8"}}}))
  t.is({#comparison.rows, #comparison.unmatched}, {4, 0})
  t.is(comparison.rows[2].params, {T = "i8", N = 2})
  for _, row in ipairs(comparison.rows) do t.is(row.speedup, 1.0) end
end)

t.case("states that differ only in letter case are kept apart", function()
  local comparison = gpu.compare(sweep("a", {{N = {1}}, {T = {"x", "X"}}}),
    sweep("a", {{N = {1}}, {T = {"X", "x"}}}))
  t.is({comparison.rows[1].new.params.T, comparison.rows[2].new.params.T}, {"x", "X"})
end)

local function over(values)
  return made_up.results({axes = {{X = values}}}, function() return made_up.time(1e-3) end)
end

t.case("computed floats match typed ones, and other floats do not", function()
  for _, range in ipairs {{1, 5, 1}, {-3, 3, 1}, {3, 0, -1}, {-100, 100, 1}, {7, 70, 7}} do
    local typed = {}
    for tenths = range[1], range[2], range[3] do typed[#typed + 1] = tenths / 10 end
    local computed = over(gpu.steps(range[1] / 10, range[2] / 10, range[3] / 10))
    t.is({#gpu.compare(computed, over(typed)).rows, #gpu.compare(over(typed), computed).unmatched},
      {#typed, 0})
  end
  for _, pair in ipairs {
    {{0.3}, {0.3000001}}, {{1e-20}, {1e-18}}, {{1 << 60}, {(1 << 60) + 1}},
    {{0.5, 1e15}, {0, 1e16}},
  } do
    t.is(#gpu.compare(over(pair[1]), over(pair[2])).rows, 0)
  end
end)

t.case("states with one name are paired in order, with a warning", function()
  local comparison = gpu.compare(over {1, 1}, over {1})
  t.is({#comparison.rows, comparison.regressed}, {1, true})
  has(comparison.warnings[1], "twice, such as benchmark X=1")
end)

t.case("a suspect time is lost in the new run, and unmeasured in the reference", function()
  local on_row = single(1e-6)
  on_row.rows[1].suspect = "too fast"
  local on_time = single(1e-6, {suspect = "too fast"})
  for _, suspect in ipairs {on_row, on_time, made_up.load(made_up.saved(on_time, "json"))} do
    local comparison = gpu.compare(single(1e-3), suspect)
    t.is({comparison.rows, comparison.regressed, comparison.unmatched[1].speedup}, {{}, true})
    has(tostring(comparison), "LOST", "now suspect (too fast)")
    comparison = gpu.compare(suspect, single(1e-3))
    t.is({comparison.regressed, comparison.passed, comparison.problem},
      {false, false, "the reference has no measured state"})
  end
end)

t.case("an unfinished reference does not pass, and an unfinished new run gets a warning", function()
  local whole, cut = over {1}, over {1, 2}
  cut.rows[2].time = nil
  for _, unfinished in ipairs {cut, made_up.load(made_up.saved(cut, "json"))} do
    local comparison = gpu.compare(unfinished, whole)
    t.is({comparison.passed, #comparison.rows}, {false, 1})
    has(tostring(comparison), "Not judged, because the reference is from a run that did not finish")
    comparison = gpu.compare(whole, unfinished)
    t.is({comparison.passed, comparison.warnings}, {true, {"The new run did not finish."}})
  end
end)

t.case("a lost state is a regression, and a new one is not", function()
  local few, more = sweep("a", {{N = {1}}}), sweep("a", {{N = {1, 2}}})
  t.is({gpu.compare(few, more).regressed, gpu.compare(more, few).regressed}, {false, true})
  has(tostring(gpu.compare(few, more)), "- a N=2: absent in the reference, now measured")
  has(tostring(gpu.compare(more, few)), "- LOST a N=2: measured in the reference, now absent")
end)

t.case("so is a state that now fails or is skipped", function()
  for _, field in ipairs {"error", "skipped"} do
    local broken = made_up.results({}, function(_, row) row[field] = "why" end)
    t.is(gpu.compare(single(1e-3), broken).regressed, true)
    t.is(gpu.compare(broken, broken).regressed, false)
    has(tostring(gpu.compare(single(1e-3), broken)), "(why)", "No state could be compared")
  end
end)

t.case("a CPU time is never compared with a GPU time", function()
  for _, fields in ipairs {{mode = "wall"}, {mode = "wall", backend = "host"}} do
    local comparison = gpu.compare(single(1e-3), single(1e-4, fields))
    t.is({#comparison.rows, comparison.regressed}, {0, true})
    has(comparison.unmatched[1].problem, "GPU time in the reference")
  end
end)

t.case("another device or eviction gets a warning", function()
  local comparison = gpu.compare(single(1e-3), single(1e-3, {device = "New GPU", flush = "write"}))
  t.is(#comparison.warnings, 2)
  has(tostring(comparison), "Test GPU, and now New GPU", "flush=read, and now flush=write")
end)

t.case("devices match by number only where a run has several", function()
  local both = gpu.results(made_up.data("nvbench.json"), {benchmark = "copy"})
  local second = both.benchmarks[2]
  t.is(gpu.compare(both, second).rows[1].speedup, 1.0)
  t.is(gpu.compare(both.benchmarks[1], second).rows[1].speedup, 0.5)
end)

t.case("means are compared if one side has no medians", function()
  local old = gpu.results(made_up.data("nvbench.json")).benchmarks[2]
  local new = made_up.results({name = "copy", axes = {{T = {"i8"}}, {Elements = {65536}}}},
    function() return made_up.time(1e-5, {mean = 4e-5}) end)
  t.is(verdict(old, new), "SAME")
  has(tostring(gpu.compare(old, new)), "means are compared")
end)

t.case("gpush --compare exits with 1 for a regression", function()
  local ref <close> = command.file(made_up.saved(single(1e-3), "json"))
  local new <close> = command.file(made_up.saved(single(1.1e-3), "json"))
  command.ends(command.gpush {"--compare", ref.path, new.path}, 1, "out", "Regressed: 1 SLOW")
  command.ends(command.gpush {"--compare", new.path, ref.path}, 0, "out", "No regression: 1 FAST")
  command.ends(command.gpush {"--threshold", "20", "--compare", ref.path, new.path}, 0, "out",
    "1 SAME")
end)

t.case("misuse is refused", function()
  t.fails("the new run must be results", function() gpu.compare(single(1), {}) end)
  t.fails("compare: cannot read none.json", function() gpu.compare("none.json", single(1)) end)
  t.fails("did you mean 'threshold'", function() verdict(single(1), single(1), {treshold = 1}) end)
end)
