-- Runs blocks of Lua from the manual: gpush play.lua BLOCKS. That file returns a list of
-- {place, line, code}. With `shared` in it, each block sees the locals of earlier blocks.
-- Prints "needs a GPU" if a block was unsupported.
local blocks = dofile(arg[1])

local function squeezed(text) return (text:gsub("%s+", " "):match("^ ?(.-) ?$")) end

local announce, printed = print, {}
function print(...) -- luacheck: ignore 121
  local words = table.pack(...)
  for i = 1, words.n do words[i] = tostring(words[i]) end
  printed[debug.getinfo(2, "l").currentline] = squeezed(table.concat(words, " "))
end

local names, values = {}, {}
local function keep_locals()
  local places = {}
  names, values = {}, {}
  for i = 1, math.huge do
    local name, value = debug.getlocal(2, i)
    if not name then return end
    if name:find("^[%a_]") and name ~= "keep_locals" then
      places[name] = places[name] or #names + 1
      names[places[name]], values[places[name]] = name, value
    end
  end
end

-- Blank lines come first, so that errors give the line in the page.
local function run(block)
  local known = table.concat({"keep_locals", table.unpack(names)}, ", ")
  local text = ("local %s = ...;%s%s\n%s"):format(known, ("\n"):rep(block.line - 1),
    block.code, blocks.shared and ";keep_locals()" or "")
  assert(load(text, "=" .. block.place))(keep_locals, table.unpack(values, 1, #names))
  gpu.sync()
end

local function check_printed(block)
  local line = block.line
  for text in block.code:gmatch("([^\n]*)\n?") do
    local wanted = text:match("%-%->(.*)")
    if wanted and squeezed(wanted) ~= printed[line] then
      error(("%s:%d: printed %s, and not %s")
        :format(block.place, line, printed[line] or "nothing", squeezed(wanted)), 0)
    end
    line = line + 1
  end
end

local failures = {}
for _, block in ipairs(blocks) do
  printed = {}
  local ok, raised = pcall(run, block)
  if ok then ok, raised = pcall(check_printed, block) end
  if not ok and tostring(raised):find("^unsupported:") then
    announce(("%s:%d needs a GPU"):format(block.place, block.line))
  elseif not ok then
    table.insert(failures, tostring(raised))
  end
end
if #failures > 0 then error(table.concat(failures, "\n"), 0) end
