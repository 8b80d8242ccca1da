-- A host may set any locale. German has a decimal comma, Latin-1 letters and its own order of
-- strings; Turkish has a comma too, and no lower-case form of I in ASCII.
local command = require "command"
local t = require "check"

local SCRIPT = [[
if arg[1] ~= "C" then assert(os.setlocale(arg[1]) and ("%.1f"):format(0.5) == "0,5") end
local function show(...) for _, value in ipairs {...} do print(value) end end

for _, name in ipairs {"format1", "format1_several", "nvbench"} do
  local results = gpu.results(("tests/fixtures/%s.json"):format(name))
  for _, format in ipairs {"json", "csv", "md", "html", "svg"} do
    results:save("stdout", {format = format})
  end
  local time = results.rows[2].time or results.rows[1].time
  show(results:plot(), gpu.compare(results, results, {threshold = 2.5}), time)
  if name == "format1" then show(time:histogram()) end
end

gpu.configure {axis = {"share=[0.125:0.5:0.125,1.5e0]", "items=I16"}}
local results = gpu.bench {
  name = "é_é", quiet = true, setup = function() return nil, "not run" end,
  axes = {{Share = {0.5}}, {ITEMS = {"i8"}}, {a = {1}, B = {0.25}, _c = {3}}},
}
show(results)
local function named(name)
  return gpu.bench {name = name, quiet = true, timeout = 0,
    setup = function() return function() return 1 end end}
end
show(#gpu.compare(named "INT", named "int").rows)

local scale = 0.1
local x = gpu.buffer("(F32,INT8)", {{1.5, 1}, {-2.25, 2}})
local y = x:transform(function(a, b) return a * 0.5 + b / 1e-3 + scale end, "f64")
for _, value in ipairs(y:totable()) do show((("%.17g"):format(value):gsub(",", "."))) end
show(x, y, select(2, pcall(gpu.buffer, "i32", {1.5})))
show((gpu.explain(function() y:collect() end)))
]]

local function check_locale(name, charset)
  local folder <close> = command.folder()
  local made = command.run {"localedef", "-i", name, "-f", charset, folder.path .. "/" .. name}
  if made.status ~= 0 then t.skip("localedef cannot make " .. name) end
  local function run(locale)
    local env = {"LOCPATH=" .. folder.path, "GPUSH_CACHE_DIR=" .. folder.path .. "/in " .. locale}
    local result = command.gpush {"--backend", "host", "-", locale, input = SCRIPT, env = env}
    command.ends(result, 0, "out", "0.375", "i16")
    return result.out
  end
  local next_line = run("C"):gmatch("[^\n]*")
  for line in run(name):gmatch("[^\n]*") do t.is(line, next_line()) end
  t.is(next_line(), nil)
end

t.case("nothing changes in a German locale", function() check_locale("de_DE", "ISO-8859-1") end)
t.case("nothing changes in a Turkish locale", function() check_locale("tr_TR", "ISO-8859-9") end)
