-- Which charts a report shows, and how its lines and cells look.
local made_up = require "made_up"
local t = require "check"

local has, lacks, saved = made_up.has, made_up.lacks, made_up.saved

local function count(text, pattern) return select(2, text:gsub(pattern, "")) end
local function first_chart(html) return html:match("<svg.-</svg>") end

-- The variant "new" is 1.25 times as fast, and Keep hardly matters, as in a sweep of select.
local function select_sweep(sizes)
  local axes = {{T = {"a", "b"}}, {N = sizes}, {Keep = {"x", "y", "z"}}, {Impl = {"old", "new"}}}
  return made_up.results({name = "select", axes = axes, compare = "Impl"}, function(p, row)
    if p.Impl == "old" then
      row.baseline, row.speedup = true, 1.0
    else
      row.speedup, row.low, row.high, row.verdict = 1.25, 1.2, 1.3, "FAST"
    end
    return made_up.time(1e-9 * p.N / row.speedup)
  end)
end

t.case("a comparison's first chart is its speed-up, with intervals and a line at 1", function()
  local chart = first_chart(saved(select_sweep(gpu.pow2(16, 28, 6)), "html"))
  has(chart, ">Speed-up over Impl=old, with 95% intervals<")
  local function height_of(label)
    return chart:match('<path d="M76 ([%d.]+)L[^>]*>\n<text[^>]*>' .. label .. "<")
  end
  has(chart, ('<path d="M76 %sL540 %s" stroke="#1f2328"/>'):format(height_of "1x", height_of "1x"))
  local interval = ("%sh12m-6 0V%s"):format(height_of "1.2x", height_of "1.3x")
  t.is(count(chart, interval:gsub("%p", "%%%0")), 9)
end)

t.case("a variant keeps its line style, and a setting its colour, in every chart", function()
  local html, colours, dashes = saved(select_sweep(gpu.pow2(16, 28, 6)), "html"), {}, {}
  local lines = 0
  for colour, dash, keep, impl in html:gmatch('<polyline points="%S+ %S+ %S+" fill="none" ' ..
    'stroke="(%S+)"[^>]*array="([^"]*)"/>.-<title>[^<]*Keep=(%a) Impl=(%a+)') do
    t.is({colours[keep] or colour, dashes[impl] or dash}, {colour, dash})
    colours[keep], dashes[impl], lines = colour, dash, lines + 1
  end
  t.is(lines, 6 + 12)
  assert(colours.x ~= colours.y and colours.y ~= colours.z and dashes.old ~= dashes.new)
end)

t.case("a terminal gets a line for each speed-up, and bars in place of crowded lines", function()
  local text = select_sweep(gpu.pow2(16, 28, 6)):plot {ascii = true}
  t.is(count(text, "Impl=new +|%.+%-+o%-+ +1.25x FAST\n"), 18)
  t.is(#text:match("\n([^\n|]*)|"), #text:match("\n( *)1x\n"))
  has(text, "select: N=2^22\n", "T=a Keep=x Impl=old +" .. ("#"):rep(40) .. " 4.194 ms\n" ..
    "T=a Keep=x Impl=new +" .. ("#"):rep(32))
  lacks(text, "several of these")
  has(select_sweep(gpu.steps(1000, 20000, 1000)):plot {y = "time"}, "select: T=a Keep=x\n")
end)

local function landscape(blocks, fill)
  local axes = {{Block = blocks}, {Items = {4, 1, 2}}, {Stages = {1, 2}}}
  return made_up.results({axes = axes, compare = {"Block", "Items", "Stages"}}, function(p, row)
    if fill(p, row) then return nil end
    return made_up.time(1e-3 * (p.Block == 64 and 1 or 1.2) * p.Items * p.Stages)
  end)
end

t.case("two tuned axes get a heat map, with gaps where nothing was run", function()
  local results = landscape({32, 64, 96, 128}, function(p, row)
    local is_left_out = p.Block == 32 and p.Items == 2 or p.Block == 96 and p.Stages == 1
    row.skipped = is_left_out and "no" or nil
    row.error = p.Block == 128 and p.Items == 4 and "too large" or nil
    return row.skipped or row.error
  end)
  has(results:plot {ascii = true}, "at each cell's best Stages\nItems\n" ..
    "1 +==1.20 **1.00 ..2.40 ==1.20\n" ..
    "2 +       ::2.00 ..4.80 ..2.40\n" ..
    "4 +..4.80 ..4.00 ..9.60 xx\n" ..
    "   32     64     96     128  Block\n", "** Best: Block=64 Items=1 Stages=1: 1.000 ms")
  local chart = first_chart(saved(results, "html"))
  t.is(count(chart, "<g><title>"), 11)
  has(chart, "Block=128 Items=4 Stages=1: too large", ">9.60<")
  lacks(results:plot {y = "time"}, "Best:")
end)

t.case("many values share cells, and the best is kept", function()
  local text = landscape(gpu.steps(1, 100), function() end):plot {ascii = true}
  has(text, "Block (4 values a cell)", "1 +" .. ("=="):rep(15) .. "**" .. ("=="):rep(9) .. "\n")
end)

t.case("gpu.tune's report starts with a heat map", function()
  local results = gpu.tune {
    quiet = true, tries = 20, timeout = 0, axes = {{A = gpu.steps(1, 50)}, {B = gpu.steps(1, 9)}},
    setup = function() return function() return 1 end end,
  }
  has(first_chart(saved(results, "html")), "Best: " .. tostring(results:best().params))
end)

t.case("x may name the two axes of a heat map", function()
  local results = select_sweep {1000, 2000}
  has(results:plot {x = {"Keep", "N"}}, "select: T=b\n", "Best: N=1000 Keep=x Impl=new: 800.0 ns")
  t.fails("unknown axis 'M'", function() results:plot {x = {"Keep", "M"}} end)
  t.fails("a list of two names", function() results:plot {x = {"N"}} end)
  t.fails("y must be left out", function() results:plot {x = {"Keep", "N"}, y = "batch"} end)
end)

t.case("the HTML of two runs starts with their speed-ups, regressions first", function()
  local function run(slow)
    return made_up.results({axes = {{N = gpu.steps(1, 50)}}}, function(p)
      return made_up.time(p.N == slow and 2e-3 or 1e-3)
    end)
  end
  local html = saved(gpu.compare(run(), run(47)), "html")
  has(first_chart(html), "the 40 most changed of 50", "Speed-up over the reference")
  t.is({first_chart(html):match(">(N=%d+)<.->([%d.]+x %u+)<")}, {"N=47", "0.50x SLOW"})
  t.is(count(html, "<svg"), 2)
  local tagged = made_up.data("format1_origin.json")
  has(saved(gpu.compare(run(), tagged), "html"), "<h2>The new run</h2>", "commit=3f62818")
end)
