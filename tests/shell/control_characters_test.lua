-- Control characters in names and reasons never reach a terminal or a report.
local command = require "command"
local made_up = require "made_up"
local t = require "check"

local CONTROLS = {"\27", "\0", "\r", "\u{9B}", "\u{202E}", "\u{2066}", "\u{2028}"}
local NAME = "é" .. table.concat(CONTROLS, "x") .. "z"

local PRELUDE = ("local name = %q\n"):format(NAME)
local SWEEP = PRELUDE .. [[
  gpu.bench {name = name, axes = {{[name] = {name, "skip", "fail"}}}, timeout = 0,
    setup = function(p)
      if p[name] == "skip" then return nil, name end
      if p[name] == "fail" then error(name) end
      return function() return 1 end, {columns = {[name] = name}}
    end}
]]

local function gpush(script, ...)
  local result = command.gpush {env = {"GPUSH_BACKEND=host"}, input = script, ...}
  return result.out .. result.err
end

local function is_text(text)
  assert(text:find("1B") or text:find("001b"), "want the name in:\n" .. text)
  for _, control in ipairs(CONTROLS) do made_up.lacks(text, control) end
end

t.case("a script's names are shown as text", function()
  made_up.has(gpush(SWEEP, "-", "--list"), [[[0] é\x1Bx\x00x x\u{9B}x\u{202E}x]])
  for _, flags in ipairs {{"--list"}, {"--plot"}, {"-q"}, {"-b", "é"}, {"-a", "é=1"}} do
    is_text(gpush(SWEEP, "-", table.unpack(flags)))
  end
  for _, format in ipairs {"json", "csv", "md", "html"} do
    is_text(gpush(SWEEP, "-", "--" .. format, "stdout"))
  end
  is_text(gpush(PRELUDE .. "gpu.bench {axes = {{[name] = {}}}, setup = print}", "-"))
  for _, failing in ipairs {"error(name)", "gpu.load(name:sub(1, 4))"} do
    for _, mode in ipairs {"-", "-i"} do is_text(gpush(PRELUDE .. failing, mode)) end
  end
end)

t.case("so are a file's, which still come back exactly", function()
  local file <close> = command.file("")
  gpush(SWEEP, "-", "--json", file.path)
  local results = gpu.results(file.path)
  t.is({results.name, results.rows[2].skipped}, {NAME, NAME})
  is_text(made_up.saved(results, "svg"))
  is_text(gpush("", "--compare", file.path, file.path))
  is_text(gpush("", "--compare", file.path, file.path, "-b", "none"))
  for _, format in ipairs {"json", "csv", "html"} do
    is_text(made_up.saved(gpu.compare(results, results), format))
  end
  for _, entry in ipairs {".name", ".rows[1].params"} do
    is_text(gpush(("gpu.results(%q)%s"):format(file.path, entry), "-i"))
  end
  local text = made_up.read(file.path)
  local device = made_up.load((text:gsub('("backend": "host".-"name": ")', "%1\\u001b\\u202E", 1)))
  is_text(tostring(device.rows[1].time))
  local bad <close> = command.file((text:gsub('"is_skipped": false', '"is_skipped": 1')))
  is_text(gpush("", "--compare", bad.path, bad.path))
end)
