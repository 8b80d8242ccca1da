-- gpu.versus: speed-ups, interleaving and the check of results.
local t = require "check"

local x = gpu.buffer("i32", 64)
local function sequence() return gpu.sequence(x) end

-- Any precision will do, so the number of samples depends on no clock.
local function quick(options)
  options = options or {}
  options.precision, options.timeout, options.uses_stream = math.huge, 600, false
  return options
end

local function order_of_runs(options)
  local log = {}
  local function logging(letter)
    return function() log[#log + 1] = letter end
  end
  gpu.versus(logging "o", logging "n", quick(options))
  return table.concat(log)
end

t.case("the speed-up is the old median over the new, inside its interval", function()
  local v = gpu.versus(sequence, sequence, quick {threshold = math.huge})
  t.is({v.speedup, v.verdict, v.unchecked}, {v.old.median / v.new.median, "SAME"})
  t.is({#v.old.samples, #v.new.samples, v.new.elements}, {20, 20, 64})
  assert(v.low < v.speedup and v.speedup < v.high)
  v.speedup, v.low, v.high, v.verdict = 1.25, 1.2, 1.3, "FAST"
  t.is(tostring(v),
    ("old: %s\nnew: %s\nFAST: speed-up 1.250x (1.200 to 1.300)"):format(v.old, v.new))
end)

t.case("each round runs both, in either order", function()
  local rounds = {}
  for round in order_of_runs {min_samples = 60}:gmatch("..") do rounds[round] = true end
  assert(rounds.on and rounds.no and not rounds.oo and not rounds.nn)
end)

t.case("interleave = false samples them in turn", function()
  t.is(order_of_runs {interleave = false}, "on" .. ("o"):rep(21) .. ("n"):rep(21))
end)

t.case("new work with a wrong result is refused", function()
  t.fails("versus: the new work failed: differs from the baseline: the result has 1", function()
    gpu.versus(sequence, function() return gpu.sequence(x, 1) end, quick())
  end)
  t.fails("once its shared output is overwritten", function()
    gpu.versus(sequence, function() return x end, quick())
  end)
end)

t.case("work with no result and no check is marked", function()
  local function silent() sequence() end
  assert(tostring(gpu.versus(silent, silent, quick())):find("results unchecked$"))
  t.is(gpu.versus(silent, silent, quick {check = function() return x[3] == 3 end}).unchecked, nil)
end)

t.case("an error in a sample comes out as it is", function()
  local raised, runs = {}, 0
  local ok, caught = pcall(gpu.versus, sequence, function()
    runs = runs + 1
    if runs == 9 then error(raised) end
  end, quick())
  assert(not ok and caught == raised)
end)

t.case("large buffers start alike, whatever was allocated before them", function()
  t.on_gpu()
  local buffers = {}
  for i = 1, 4 do buffers[i] = gpu.sequence(gpu.buffer("i32", 2 ^ 18 + 1000 * i)) end
  for _, large in ipairs(buffers) do
    t.is({large.ptr % 65536, large[#large - 1]}, {0, #large - 1})
  end
end)

t.case("in-place work that first refills its memory is checked with no reset", function()
  local keys, out = gpu.buffer("i32", {3, 1, 2}), gpu.buffer("i32", 3)
  local function below(limit)
    return function()
      return keys:copy(out):select(function(v) return v < limit end, {inplace = true})
    end
  end
  t.is(gpu.versus(below(3), below(3), quick()).unchecked, nil)
  t.fails("has 1 items, not 2", function() gpu.versus(below(3), below(2), quick()) end)
end)

t.case("an iterator for output only is compared by what it stored", function()
  local keys, out = gpu.buffer("i32", {3, 1, 2}), gpu.buffer("i32", 3)
  local function adding(step)
    local output = out:transform_output(function(v) return v + step end)
    return function() return keys:partition("x < 3", {out = output}) end
  end
  t.is(gpu.versus(adding(1), adding(1), quick()).unchecked, nil)
  t.fails("result 1 has 3 at position 0, not 2", function()
    gpu.versus(adding(1), adding(2), quick())
  end)

  local halved = gpu.zip(gpu.discard(), out):permutation {2, 0, 1}
  local function write() return gpu.zip(keys, keys):copy(halved) end
  t.is(gpu.versus(write, write, quick()).unchecked, nil)
  local function skip()
    sequence()
    return halved
  end
  t.fails("overwritten", function() gpu.versus(write, skip, quick()) end)
end)

t.case("a result's field n is a length only where table.pack could have set it", function()
  for _, n in ipairs {"many", 1 << 40, 0} do
    t.fails("the result is 2, not 1", function()
      gpu.versus(function() return {1, n = n} end, function() return {2, n = n} end, quick())
    end)
  end
  t.fails("the result is 2, not 1", function()
    gpu.versus(function() return table.pack(nil, 1, nil) end,
      function() return table.pack(nil, 2, nil) end, quick())
  end)
end)

t.case("options may come from a metatable, as those of algorithms may", function()
  local function inherited(options) return setmetatable({}, {__index = quick(options)}) end
  t.is(#gpu.versus(sequence, sequence, inherited {min_samples = 7}).new.samples, 7)
  t.is(#gpu.timeit(sequence, inherited {min_samples = 8}).samples, 8)
  local row = gpu.bench(inherited {quiet = true, min_samples = 9, setup = function()
    return sequence, inherited {elements = 5, columns = {Regs = 32}}
  end}).rows[1]
  t.is({#row.time.samples, row.time.elements, row.columns.Regs}, {9, 5, 32})
end)

t.case("misuse names the argument", function()
  t.fails("versus: the old work must be a function, got 1", function() gpu.versus(1, sequence) end)
  t.fails("versus: the new work must be a function", function() gpu.versus(sequence) end)
  t.fails("did you mean 'threshold'?", function()
    gpu.versus(sequence, sequence, {treshold = 1})
  end)
  t.fails("at most 3 arguments", function() gpu.versus(sequence, sequence, {}, 1) end)
end)
