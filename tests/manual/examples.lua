-- Runs the manual's examples in another gpush, in a temporary folder.
local project = require "project"
local t = require "check"

local command = project.command
local examples = {}

local function absolute(path) return (command.run {"realpath", path}.out:gsub("\n$", "")) end

local PROGRAM, PLAYER = absolute(command.program), absolute("tests/manual/play.lua")

local LARGEST_EXPONENT, SHRUNK = 20, "2^16"

-- The same code, with sizes that a CPU gets through quickly.
function examples.shrunk(code)
  local function power(exponent) return tonumber(exponent) > LARGEST_EXPONENT and SHRUNK or nil end
  local function axis(first, last)
    local excess = math.max(0, last - LARGEST_EXPONENT)
    return ("pow2(%d, %d"):format(math.max(0, first - excess), last - excess)
  end
  return (code:gsub("%f[%w]2%^(%d+)", power):gsub("pow2%((%d+), (%d+)", axis))
end

-- Runs gpush in `folder`, with few samples and none of the user's set-up. Its stderr is in `out`.
function examples.gpush(folder, backend, words)
  local line = {"env", "-C", folder, "XDG_CONFIG_HOME=" .. folder, "XDG_STATE_HOME=" .. folder}
  local function add(list) table.move(list, 1, #list, #line + 1, line) end
  add(words.env or {})
  add {"sh", "-c", 'exec "$@" 2>&1', "sh", PROGRAM}
  if words[1] ~= "--compare" then
    add {"--backend", backend, "--timeout=0.02", "--min-samples=3"}
  end
  add(words)
  line.input = words.input
  return command.run(line)
end

-- Calls `run(backend)`, which returns whether something was unsupported, on the host. Only if
-- something was does it repeat the call on a GPU, whose compilers are slow.
function examples.on_each_backend(run)
  if not run("host") then return end
  if not t.is_real_gpu() then t.skip("a part needs a GPU; the rest passed") end
  if run("cuda") then t.skip("a part needs nvcc; the rest passed") end
end

local function serialized(blocks)
  local lines = {("return {shared = %s,"):format(blocks.shared)}
  for i, block in ipairs(blocks) do
    lines[i + 1] = ("{place = %q, line = %d, code = %q},")
      :format(block.place, block.line, examples.shrunk(block.code))
  end
  return table.concat(lines, "\n") .. "}"
end

-- Runs blocks of Lua in another gpush: see play.lua.
function examples.play(blocks)
  local text = serialized(blocks)
  local file <close> = command.file(text)
  examples.on_each_backend(function(backend)
    local folder <close> = command.folder()
    -- An example that clears the cache gets its own, since other tests are using the usual cache.
    local env = text:find("clear_disk_cache") and {"GPUSH_CACHE_DIR=" .. folder.path .. "/cache"}
    local result = examples.gpush(folder.path, backend, {PLAYER, file.path, env = env})
    command.ends(result, 0, "out")
    return result.out:find("%d needs a GPU\n") ~= nil
  end)
end

-- The fenced blocks of a page: {place, line, language, code, is_fragment}.
function examples.blocks_of(path)
  local blocks, open, previous, number = {}, nil, "", 0
  for line in project.read(path):gmatch("([^\n]*)\n?") do
    number = number + 1
    local language = line:match("^%s*```(%w*)")
    if language and open then
      open.code, open = table.concat(open, "\n"), nil
    elseif language then
      open = {place = path, line = number + 1, language = language}
      open.is_fragment = previous:find("<!-- fragment -->", 1, true) ~= nil
      table.insert(blocks, open)
    elseif open then
      table.insert(open, line)
    end
    previous = line
  end
  assert(not open, path .. " ends inside a block")
  return blocks
end

return examples
