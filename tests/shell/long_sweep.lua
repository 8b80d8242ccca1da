-- A sweep script in a folder of its own, for tests that run it several times.
local command = require "command"
local sweep = require "sweep"

local LongSweep = {}
LongSweep.__index = LongSweep

function LongSweep:__close() local _ <close> = self.folder end

-- `at(p)` is true in the state that the variable AT names, as "3" or "3x". `die()` is kill -9.
local PRELUDE = sweep.PRELUDE .. [[
io.stdout:setvbuf("line")
local function die(signal) io.popen(("kill -%s $PPID"):format(signal or "KILL")):close() end
local function at(p) return os.getenv("AT") == ("%s%s"):format(p.N, p.V or "") end
]]

function LongSweep:path(name) return self.folder.path .. "/" .. name end

function LongSweep:write(name, text, mode)
  local file <close> = assert(io.open(self:path(name), mode or "w"))
  assert(file:write(text))
end

-- Runs gpush in the folder. `words.at` sets AT, and `words.before` has words that go before gpush.
function LongSweep:gpush(words)
  local line = {"env", "-C", self.folder.path, "GPUSH_BACKEND=host", "AT=" .. (words.at or "")}
  table.move(words.before or {}, 1, #(words.before or {}), #line + 1, line)
  line[#line + 1] = self.program
  return command.run(table.move(words, 1, #words, #line + 1, line))
end

-- Runs the script with --json out.json.
function LongSweep:run(words)
  return self:gpush {at = words.at, before = words.before, "s.lua", "--json", "out.json",
    table.unpack(words)}
end

-- The states in a file, such as "a 1 2 3!, b 1", where "!" is a failure and "?" provisional.
function LongSweep:states(name)
  local texts = {}
  for i, results in ipairs(gpu.results(self:path(name or "out.json")).benchmarks) do
    local words = {results.name}
    for _, row in ipairs(results.rows) do
      local mark = row.error and "!" or (row.unchecked_reason or ""):find "ended" and "?" or ""
      words[#words + 1] = ("%s%s%s"):format(row.params.N, row.params.V or "", mark)
    end
    texts[i] = table.concat(words, " ")
  end
  return table.concat(texts, ", ")
end

function LongSweep:results(name) return gpu.results(self:path(name or "out.json")) end

function LongSweep:files()
  return (command.run {"env", "LC_ALL=C", "ls", self.folder.path}.out:gsub("\n", " "))
end

return function(script)
  local program = command.absolute_program()
  local long = setmetatable({folder = command.folder(), program = program}, LongSweep)
  long:write("s.lua", PRELUDE .. script)
  return long
end
