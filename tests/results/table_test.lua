-- The Markdown table of a sweep.
local command = require "command"
local t = require "check"

local function idle() end

local function bench(given)
  given.quiet, given.timeout = true, 0
  given.setup = given.setup or function() return idle end
  return gpu.bench(given)
end

local function assert_has(text, part) assert(text:find(part, 1, true), part .. " in\n" .. text) end

local function assert_fits(text)
  for line in text:gmatch("[^\n]+") do assert(utf8.len(line) <= 120, line) end
end

-- Replaces what was measured, so that the text is the same on every machine.
local function pretend(results, medians)
  results.device = {name = "Some GPU", backend = "cuda"}
  for i, median in ipairs(medians) do
    local row = results.rows[i]
    row.time = {median = median, ci = 0.002, elements = 1 << 20, bandwidth = 4e6 / median,
      utilization = 4e-6 / median, mode = "gated", flush = "read", backend = "cuda"}
    if row.verdict then row.speedup, row.verdict = medians[i - 1] / median, "FAST" end
  end
  return results
end

local function sample_results()
  local results = pretend(bench {name = "demo", compare = "Impl",
    axes = {{N = {2 ^ 16, 2 ^ 20, 2 ^ 24}, Share = {0.5, 1, 2}}, {Impl = {"old", "new"}}},
    setup = function(p)
      if p.Share == 2 then return nil, "too large" end
      return function() return 1 end, {columns = {Regs = 32}}
    end}, {10e-6, 5e-6, 8e-3, 1e-3})
  results.rows[4].time.mode = "sync"
  return results
end

-- luacheck: push no max line length
local SAMPLE = [[
## demo

Some GPU, cold L2 (evicted by reading).

|    N | Share | Impl | Regs |     Time |    ± | Items/s | Bandwidth | Of peak | Speed-up | Verdict  | Notes       |
| ---: | ----: | :--- | ---: | -------: | ---: | ------: | --------: | ------: | -------: | :------- | :---------- |
| 2^16 |   0.5 | old  |   32 | 10.00 us | 0.2% | 104.9 G |  400 GB/s |     40% |          | baseline |             |
| 2^16 |   0.5 | new  |   32 | 5.000 us | 0.2% | 209.7 G |  800 GB/s |     80% |    2.00x | FAST     |             |
| 2^20 |     1 | old  |   32 | 8.000 ms | 0.2% | 131.1 M |  500 MB/s |      0% |          | baseline |             |
| 2^20 |     1 | new  |   32 | 1.000 ms | 0.2% | 1.049 G | 4.00 GB/s |      0% |    8.00x | FAST     | sync        |
| 2^24 |     2 | old  |      |          |      |         |           |         |          |          | skipped (1) |
| 2^24 |     2 | new  |      |          |      |         |           |         |          |          | skipped (1) |

- Geometric mean speed-up of Impl=new over Impl=old: 4.00x (2 states)

1. skipped: too large]]
-- luacheck: pop

t.case("a whole table", function() t.is(tostring(sample_results()), SAMPLE) end)

t.case("the device is named, and CPU times are called so", function()
  local text = tostring(bench {})
  assert_has(text, gpu.device().name)
  t.is(text:find("CPU time") ~= nil, gpu.device().backend == "host")
end)

t.case("rows that are imprecise or unchecked say so", function()
  assert_has(tostring(bench {axes = {{V = {1, 2}}}, compare = "V"}), "few samples")
end)

t.case("names, values and reasons stay text", function()
  local text = tostring(bench {name = "*a*", axes = {{["x|y"] = {"<b>\n_c_ d_e", "\255"}}},
    setup = function() return nil, "[link](url)" end})
  for _, part in ipairs {"## \\*a\\*", "x\\|y", "\\<b\\> \\_c\\_ d_e", "| ? ", "\\[link\\](url)"} do
    assert_has(text, part)
  end
end)

t.case("a wide table loses derived columns, and then the middles of long values", function()
  local function table_for(value) return tostring(pretend(bench {axes = {{V = {value}}}}, {1})) end
  local wide, wider = table_for(("v"):rep(80)), table_for("start" .. ("é|"):rep(200) .. "end")
  assert_fits(wide)
  assert_has(wide, ("v"):rep(80))
  assert(wide:find("Bandwidth") and not wide:find("Items/s"))
  assert_fits(wider)
  assert(wider:find("| start.*….*end +|"), wider)
end)

t.case("a long reason is wrapped", function()
  local text = tostring(bench {setup = function() return nil, ("word "):rep(100) end})
  assert_fits(text)
  t.is(select(2, text:gsub("word", "")), 100)
end)

t.case("the table goes to stdout unless the sweep is quiet", function()
  local script =
    "r = gpu.bench {timeout = 0, %s setup = function() return function() return 1 end end}"
  command.ends(command.gpush {"-e", script:format("name = 'shown',")}, 0, "out", "## shown\n")
  command.prints(command.gpush {"-e", script:format("quiet = true,")}, "")
end)

t.case("a wrapped line of a list escapes a leading marker, but not a number's sign", function()
  local function second_line(word)
    local markdown = require "import" "report/markdown"
    return markdown.list({("x"):rep(200) .. " " .. word}, false):match("\n *(.*)")
  end
  t.is({second_line("+37.3%"), second_line("-2"), second_line("+")}, {"+37.3%", "-2", "\\+"})
end)
