-- Terminal plots and histograms.
local made_up = require "made_up"
local t = require "check"

local command, has, lacks = made_up.command, made_up.has, made_up.lacks

local function sweep(axes, compare)
  return made_up.results({name = "copy", axes = axes, compare = compare}, function(p, row)
    row.columns = {Regs = 32}
    return made_up.time(1e-5 * (p.N or 1) * (p.T == "wide" and 2 or 1))
  end)
end

local function measurement(samples)
  return made_up.load(made_up.saved(made_up.single(1e-3, {samples = samples}), "json")).rows[1].time
end

local function count(text, pattern) return select(2, text:gsub(pattern, "")) end

t.case("a numeric axis gives lines, with each point at its value", function()
  local text = sweep {{T = {"narrow", "wide"}}, {N = {1, 2, 3}}}:plot {ascii = true}
  has(text, "copy\nTest GPU, cold L2 (evicted by reading).\nTime\n", "o T=narrow", "x T=wide")
  t.is(#text:match("\n +60 us %+([ .]*)x\n"), 64)
  t.is(#text:match("\n +40 us %+([ .]*)x"), 32)
  assert(text:find("\n +20 us %+x[ .]*o"))
  t.is(count(text, "[\128-\255]"), 0)
end)

t.case("sizes and times that span decades get logarithmic scales", function()
  local text = sweep {{N = gpu.pow2(4, 16, 4)}}:plot {ascii = false}
  has(text, "Time (log scale)", "N (log scale)", "2^12", "10 ms ┤", "●")
end)

t.case("other axes give bars", function()
  has(sweep {{T = {"narrow", "wide"}}}:plot {ascii = true},
    "T=narrow +" .. ("#"):rep(20) .. (" "):rep(20) .. " 10.00 us\n",
    "T=wide   +" .. ("#"):rep(40) .. " 20.00 us")
end)

t.case("many series are split into charts that keep compared ones together", function()
  local axes = {{T = {"narrow", "wide"}}, {K = {"p", "q", "r", "s", "t"}}, {N = {1, 2}}}
  local text = sweep(axes, "T"):plot()
  t.is({count(text, "copy: K=%a\n"), count(text, " T=narrow\n"), count(text, " T=wide")},
    {5, 5, 5})
end)

t.case("y may be a user's column, and may have no values", function()
  has(sweep {}:plot {y = "Regs"}, "\nRegs\n", " 32")
  has(sweep {}:plot {y = "bandwidth"}, "Nothing to plot")
end)

t.case("times on the host are called CPU times", function()
  has(gpu.results(made_up.data("nvbench.json"), {benchmark = "parse"}):plot(), "\nCPU time\n")
end)

t.case("the locale chooses between Unicode and ASCII", function()
  local script = ("print(gpu.results(%q):plot())"):format(made_up.data("format1.json"))
  has(command.gpush {"-e", script, env = {"LC_ALL=C.UTF-8"}}.out, "┤")
  local plain = command.gpush {"-e", script, env = {"LC_ALL=C"}}.out
  has(plain, "+---")
  lacks(plain, "┤")
end)

t.case("a histogram counts every sample, and sets outliers apart", function()
  local samples = {1.0}
  for i = 2, 31 do samples[i] = i <= 21 and 1e-3 or 2e-3 end
  t.is(measurement(samples):histogram {ascii = true}, table.concat({
    " 1.000 ms +" .. ("#"):rep(50) .. " 20",
    " 1.500 ms +" .. ("#"):rep(25) .. (" "):rep(25) .. " 10",
    ">2.000 ms +##:" .. (" "):rep(47) .. " 1",
  }, "\n"))
  t.is(count(measurement(samples):histogram {bins = 5}, "\n"), 5)
  t.is(measurement {1e-3}:histogram {ascii = false}, " 1.000 ms ┤" .. ("█"):rep(50) .. " 1")
end)

t.case("misuse is refused", function()
  t.fails("plot: unknown axis 'M'", function() sweep {{N = {1}}}:plot {x = "M"} end)
  t.fails("there are no axes", function() sweep {}:plot {x = "N"} end)
  t.fails("did you mean 'bandwidth'", function() sweep {}:plot {y = "bandwith"} end)
  t.fails("bins must be a whole number", function() measurement {1}:histogram {bins = 0} end)
  t.fails("no samples", function() measurement {}:histogram() end)
end)
