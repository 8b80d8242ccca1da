-- gpush --history, on folders of made-up runs.
local fuzzing = require "fuzzing"
local made_up = require "made_up"
local t = require "check"

local command, has, lacks = made_up.command, made_up.has, made_up.lacks
local ends = command.ends

local OTHER_GPU = made_up.fields_of(made_up.GPU)
OTHER_GPU.name = "Other GPU"

local function history(...) return command.gpush {env = {"LC_ALL=C.UTF-8"}, "--history", ...} end
local function count(text, pattern) return select(2, text:gsub(pattern, "")) end

local function write(path, text)
  local file <close> = assert(io.open(path, "wb"))
  assert(file:write(text))
end

-- Saves the run of that day, under a name that does not sort by date. `factor(params, row)` gives a
-- state's time in units of 100 us, or nil. Every time gets noise of up to 1% either way.
local function save_run(folder, day, states, factor, change)
  local random = fuzzing.random(day)
  local axes = {{N = gpu.steps(1, states)}}
  local results = made_up.results({name = "copy", axes = axes}, function(p, row)
    local units = factor(p, row)
    return units and made_up.time(1e-4 * units * (1 + random(-100, 100) / 1e4))
  end)
  results.origin = {argv = {}, date = ("2027-01-%02dT03:00:00Z"):format(day), driver = "580",
    tags = {commit = "c" .. day}}
  if change then change(results) end
  results:save(("%s/%d.json"):format(folder, day * 7 % 31))
end

local function flat() return 1 end

t.case("of many states, only the one that stepped is named, with its run and tags", function()
  local place <close> = command.folder()
  local outliers = fuzzing.random(1)
  for day = 1, 20 do
    save_run(place.path, day, 40, function(p, row)
      if p.N == 7 then return day >= 12 and 1.05 or 1 end
      row.error = outliers(20) == 1 and "it failed" or nil
      return not row.error and (outliers(25) == 1 and 1.5 or 1) or nil
    end, function(results)
      results.origin.driver, results.finished = day >= 12 and "590" or "580", day ~= 5
    end)
  end
  local run = history(place.path, "--html", place.path .. "/out/history.html")
  ends(run, 0, "out", "| Runs 1-20 ", "1 of 40 states stepped in 20 runs.",
    "At run 12 (2027-01-12T03:00:00Z, commit=c12), after run 11 (2027-01-11T03:00:00Z, commit=c11)")
  has(run.out:gsub("\n  ", " "), ": copy N=7 +", "Also changed: Driver from 580 to 590.")
  t.is({count(run.out, " at run "), run.err}, {1, ""})
  local heights = {utf8.codepoint(run.out:match("\n| +7 | (%S+) "), 1, -1)}
  assert(#heights == 20 and
    math.max(table.unpack(heights, 1, 11)) < math.min(table.unpack(heights, 12, 20)))
  local html = made_up.read(place.path .. "/out/history.html")
  has(html:match("<svg.-</svg>"), ">copy N=7<", "% at run 12 (", "commit=c20): ")
  has(html, "24 of the 40 states are charted", ">unfinished<")
  t.is(count(html, "<svg"), 24)
  ends(history(place.path, "-a", "N=[1,2]"), 0, "out", "None of 2 states stepped")
  ends(history(place.path, "-b", "copy", "-a", "N=7", "--threshold", "10"), 0, "out", "None of 1 ")
  ends(history(place.path, "-a", "N=41"), 2, "err", "history: no state matches N=41")
  ends(history(place.path, "-b", "fill"), 2, "err", "no benchmark is named 'fill'")
end)

t.case("runs on another device, or with another eviction, are no step", function()
  local place <close> = command.folder()
  for day = 1, 18 do
    save_run(place.path, day, 1, function() return 1 + (day - 1) // 6 end, function(results)
      if day > 12 then results.device = OTHER_GPU end
      if day > 6 then results.rows[1].time.flush = "none" end
    end)
  end
  ends(history(place.path), 0, "out", "None of 3 states", "Test GPU, GPU time, flush=read, 6 runs.",
    "Test GPU, GPU time, flush=none, 6 runs.", "Other GPU, GPU time, flush=none", "Runs 13-18")
end)

t.case("a gap at a step, a state that ended, and a slow latest run are shown", function()
  local place <close> = command.folder()
  for day = 1, 12 do
    save_run(place.path, day, 3, function(p, row)
      row.skipped = (p.N == 1 and (day == 6 or day == 7) or p.N == 2 and day > 9) and "no" or nil
      return not row.skipped and ((p.N == 1 and day > 6 or day == 12) and 2 or 1) or nil
    end)
  end
  local run = command.gpush {"--history", place.path, env = {"LC_ALL=C"}}
  ends(run, 0, "out", "| .....  ##### |", "At run 8 (", "after run 5 (", "(last timed in run 9)",
    "(latest +", "The latest time of 1 state is unusual")
end)

t.case("other files in a folder are ignored, or left out with a warning", function()
  local place <close> = command.folder()
  local folder = place.path
  for day = 1, 2 do save_run(folder, day, 1, flat) end
  save_run(folder, 3, 1, function(_, row) row.skipped = "no" end)
  local text = made_up.read(folder .. "/7.json")
  for name, contents in pairs {
    ["latest.json"] = text, ["cut.json"] = text:sub(1, 900), ["package.json"] = "{}",
    ["empty.json"] = "", ["7.json.previous"] = "?", ["notes.txt"] = "?", ["._7.json"] = "?",
  } do write(folder .. "/" .. name, contents) end
  command.run {"mkdir", folder .. "/sub.json"}
  command.run {"mkfifo", folder .. "/pipe.json"}
  local run = history(folder .. "/", folder .. "/7.json")
  ends(run, 0, "out", "in 2 runs")
  has(run.out:gsub("\n  ", " "), "latest.json repeats", "cut.json: it is truncated",
    "package.json: it has no 'benchmarks'", "empty.json: it is empty", "21.json has no measured")
  t.is(count(run.out, "Warning"), 5)
  run = history("-q", folder, "--md", "stdout")
  t.is({count(run.out, "## Summary"), count(run.err, "warning")}, {1, 5})
end)

t.case("other tools' runs are ordered by their dates, or else by their files'", function()
  local place <close> = command.folder()
  local google = made_up.read(made_up.data("google_benchmark.json"))
  write(place.path .. "/a.json", (google:gsub("2026%-12%-25T[^\"]*", "2024-02-29T23:30:00-01:00")))
  write(place.path .. "/b.json", (google:gsub("2026%-12%-25T[^\"]*", "2024-03-01T01:00:00+02:00")))
  write(place.path .. "/c.json", made_up.read(made_up.data("nvbench.json")))
  command.run {"touch", "-d", "2020-01-02T03:04:05Z", place.path .. "/c.json"}
  local runs = {}
  local html = history(place.path, "--html", "stdout").out
  for date, name in html:gmatch(">(20[^<]*Z)<.-/(%a)%.json<") do
    runs[#runs + 1] = name .. " " .. date
  end
  t.is(runs, {"c 2020-01-02T03:04:05Z", "b 2024-02-29T23:00:00Z", "a 2024-03-01T00:30:00Z"})
end)

t.case("tags and names stay text", function()
  local place <close> = command.folder()
  for day = 1, 8 do
    save_run(place.path, day, 1, function() return day > 4 and 2 or 1 end, function(results)
      results.name, results.origin.tags = "<b>\27", {["<i>"] = "%s\27\n"}
    end)
  end
  local text, html = history(place.path).out, history(place.path, "--html", "stdout").out
  has(html, "&lt;b&gt;\\x1B", "&lt;i&gt;=%s\\x1B")
  for _, raw in ipairs {"<b>", "<i>", "\27"} do lacks(text .. html, raw) end
end)

t.case("misuse is bad usage", function()
  local place <close> = command.folder()
  ends(history(), 2, "err", "--history needs JSON files")
  ends(history(place.path), 2, "err", "no file named *.json")
  ends(history(place.path .. "/none"), 2, "err", "none: No such file")
  ends(history(made_up.data("make.py")), 2, "err", "no run was found: cannot read")
  ends(history(place.path, "--plot"), 2, "err", "--plot does not go with --history")
  save_run(place.path, 1, 1, flat)
  ends(history(place.path, "--md", place.path .. "/7.json"), 2, "err", "would replace")
end)
