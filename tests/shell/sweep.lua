-- Runs gpush on small sweeps, on the host back end. The work is plain Lua, so nothing compiles.
local command = require "command"

local sweep = {}

-- `bench(name, axes, more)` prints a line for each state that is set up, such as "a N=1 T=i8".
-- `more.visit` is called there too, and `press()` is Ctrl-C.
sweep.PRELUDE = [[
local function press() io.popen("kill -INT $PPID"):close() end
local function bench(name, axes, more)
  more = more or {}
  return gpu.bench {
    name = name, axes = axes, quiet = not more.table, timeout = 0, compare = more.compare,
    interleave = more.interleave,
    setup = function(p)
      local words = {}
      for key, value in pairs(p) do words[#words + 1] = key .. "=" .. tostring(value) end
      table.sort(words)
      print(name .. " " .. table.concat(words, " "))
      local work, options
      if more.visit then work, options = more.visit(p) end
      return work or function() end, options
    end,
  }
end
]]

function sweep.run(script, ...)
  local words = {"-", ...}
  local rescues <close> = command.folder()
  words.input = sweep.PRELUDE .. script
  words.env = {"GPUSH_BACKEND=host", "TMPDIR=" .. rescues.path}
  return command.gpush(words)
end

-- The file's text, or nil if there is none.
function sweep.read(path)
  local file <close> = io.open(path)
  return file and file:read("a")
end

-- The names of the states in NVBench's JSON, joined by commas.
function sweep.states(json)
  local names = {}
  for name in json:gmatch('"Device=%d+ ([^"]*)"') do names[#names + 1] = name end
  return table.concat(names, ",")
end

return sweep
