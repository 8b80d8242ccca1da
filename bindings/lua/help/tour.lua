-- The one-screen tour that `help` prints. Its lists of functions come from the catalog.
local import = ...
local catalog = import "help/catalog"
local wrap = import "help/wrap"

-- With the prompt above and below it, the tour fills a terminal of 24 lines.
local MAX_LINES = 22

local TEMPLATE = [[
gpush is Lua 5.4 with a GPU attached. Positions count from 0.
  x = gpu.random("i32", 2^20, {max = 99})      a buffer on the device
  x:select(function(v) return v < 50 end)      Lua, compiled for the device
  x:transform("x * x"):reduce()                iterators fuse into one kernel
  %timeit x:select("x < 50")                   time, bandwidth and a histogram
  %timeit x:select("x < 50", {impl = "cub"})   the same by CUB, on a GPU

<functions>

  ?select   signature, options, example     ?gpu      every function
  help(x)   what a value is and has         Tab       completes names
  _         the last value                  x;        hides the value
  Ctrl-C    clears the line, or interrupts  Ctrl-D    leaves

docs/tutorial.md goes from here to a sweep; docs/from-cub.md is for CUB users.]]

-- The names of the functions of `gpu`: a list for each heading.
local groups = {}
for _, topic in ipairs(catalog.topics) do
  if topic.tour and (#groups == 0 or groups[#groups].heading ~= topic.tour) then
    table.insert(groups, {heading = topic.tour})
  end
  for _, entry in ipairs(topic.tour and topic.entries or {}) do
    for _, name in ipairs(entry.names) do
      if name:find("^gpu%.") then table.insert(groups[#groups], catalog.short(name)) end
    end
  end
end

local function render()
  local lines = {}
  for i, group in ipairs(groups) do
    local names = table.concat(group, " ") .. (group.is_cut and " ..." or "")
    lines[i] = wrap(names, ("%-12s"):format(group.heading))
  end
  return (TEMPLATE:gsub("<functions>", table.concat(lines, "\n")))
end

-- Until the tour fits, the longest list loses its last name. `?gpu` lists them all.
while select(2, render():gsub("\n", "")) >= MAX_LINES do
  local longest = groups[1]
  for _, group in ipairs(groups) do
    if #group > #longest then longest = group end
  end
  longest[#longest], longest.is_cut = nil, true
end

return render()
