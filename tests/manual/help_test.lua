-- Tests the module behind `?name` and `help(value)`.
local project = require "project"
local t = require "check"

local help = project.import "help/help"

local function says(subject, ...)
  local text = help.about(subject)
  for _, part in ipairs {...} do
    assert(text:find(part, 1, true), ("want %q in:\n%s"):format(part, text))
  end
  return text
end

local function count_lines(text)
  local count = 0
  for line in text:gmatch("[^\n]*") do
    assert(utf8.len(line) < 80, "too long: " .. line)
    count = count + 1
  end
  return count
end

t.case("the tour fits a screen with its prompt, and names only what exists", function()
  assert(count_lines(help.tour()) <= 22)
  local index = help.tour():match("\nBuffers(.-)\n\n"):gsub("\n%u%l+ ?%u*", "\n")
  for name in index:gmatch("%S+") do assert(gpu[name] or name == "...", name) end
end)

t.case("the tour lists the algorithms in the help's order, until its lines are full", function()
  local names = {}
  for _, topic in ipairs(project.import("help/catalog").topics) do
    for _, entry in ipairs(topic.tour == "Algorithms" and topic.entries or {}) do
      for _, name in ipairs(entry.names) do names[#names + 1] = name:match("^gpu%.(.*)") end
    end
  end
  local all = table.concat(names, " ")
  local listed = help.tour():match("\nAlgorithms +(.-)\n%S"):gsub("%s+", " ")
  local front = listed:match("^(.*)%.%.%.$")
  t.is(front or listed, front and all:sub(1, #front) or all)
end)

t.case("every name has help that fits a terminal", function()
  for _, name in ipairs(help.names()) do count_lines(says(name, name, "See also: ")) end
  count_lines(says("gpu", "select_flagged", "results:plot"))
end)

t.case("a function has its signature, options and example, however it is named", function()
  local text = says("select", "gpu.select(x: Input, pred: Function, options?) -> Output",
    "x:select(pred, options?)", "inplace", "check_bounds", "Example:")
  for _, subject in ipairs {"gpu.select", "x:select", " ?select ", "select(x)", gpu.select} do
    t.is(help.about(subject), text)
  end
  t.is(help.about(gpu.counting().select), text)
end)

t.case("every function of gpu is known by its value", function()
  for name, value in pairs(gpu) do
    if type(value) == "function" then says(value, "gpu." .. name .. "(") end
  end
end)

t.case("a name with several meanings gives them all, unless it is qualified", function()
  says("save", "gpu.save(", "results:save(")
  assert(not says("gpu.save", "gpu.save("):find("results:save", 1, true))
  assert(not says("s:sync", "stream:sync("):find("gpu.sync(", 1, true))
  says("table.sort", "one of Lua's own")
end)

t.case("options and fields", function()
  says("flush", "An option of TimingOptions", "A field of Measurement")
  says("t.median", "A field of Measurement")
end)

t.case("an unknown name gives the nearest", function()
  says("selcet", "no help on 'selcet'; did you mean 'select'?")
  says("x:reduec", "did you mean 'reduce'?")
  says("inplce", "did you mean 'inplace'?")
  for _, name in ipairs {"%", ".", ":", "a..b", "\0", "\xff", ("x"):rep(1e4)} do
    says(name, "no help on")
  end
end)

t.case("values", function()
  local x = gpu.buffer("i32", 1)
  says(x, "Buffer\n", "ptr", "view")
  assert(not says(gpu.counting(), "Iterator\n", "zip"):find("view"))
  x:free()
  says(x, "Buffer\n")
  local time = gpu.timeit(function() end, {timeout = 0})
  says(time, "Measurement\n", "median")
  says(time.histogram, "measurement:histogram(")
  local results = gpu.results("tests/fixtures/format1.json")
  says(results, "Results\n", "best plot save")
  says(results.plot, "results:plot(")
  says(gpu.compare(results, results), "Comparison\n")
  says(gpu.repeats {1}, "Ranges\n")
  says(gpu, "Batched copies")
  says(12, "12")
  says(nil, "nil")
end)

t.case("a user's function shows its parameters, place, comment and source", function()
  -- Keeps what is small.
  local function small(value, limit, ...) return value < limit, ... end
  says(small, "function(value, limit, ...), defined at tests/manual/help_test.lua:",
    "-- Keeps what is small.", "return value < limit")
  says(load("return function(a) return -a end")(), "function(a)", "return -a")
  says(load(string.dump(small, true)), "function(?, ?, ...)")
  says(string.rep, "string.rep is one of Lua's own")
end)

t.case("asking runs none of the user's code", function()
  local function refuse() error("it ran") end
  local events = {__index = refuse, __tostring = refuse, __eq = refuse, __pairs = refuse}
  _G.guarded = setmetatable({}, events)
  local _ <close> = setmetatable({}, {__close = function() _G.guarded = nil end})
  says(_G.guarded, "a table")
  says("guarded", "a table")
  says("guarded.qqq", "no help on")
end)

t.case("the names of options, for completion", function()
  t.is(help.options("x:select"), {"check_bounds", "impl", "inplace", "out"})
  t.is(help.options("gpu.random"),
    {"distribution", "entropy", "exponent", "max", "mean", "min", "probability", "seed", "stdev"})
  t.is(help.options("k:launch"), {"block", "cluster", "cooperative", "grid", "shared", "stream"})
  t.is(help.options("take"), nil)
  t.is(help.options("nothing"), nil)
end)
