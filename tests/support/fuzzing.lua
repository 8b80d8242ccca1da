-- What the fuzzers share: seeds, random choices, mutation, and what makes an error unclear.
local t = require "check"

local fuzzing = {}

-- A private random generator (SplitMix64), since the code under test may use or reseed math.random.
local Random = {}
Random.__index = Random

function Random:bits()
  self.state = self.state + 0x9e3779b97f4a7c15
  local z = self.state
  z = (z ~ z >> 30) * 0xbf58476d1ce4e5b9
  z = (z ~ z >> 27) * 0x94d049bb133111eb
  return z ~ z >> 31
end

-- Works like math.random(high) and math.random(low, high).
function Random:__call(low, high)
  if not high then low, high = 1, low end
  return low + (self:bits() >> 1) % (high - low + 1)
end

function Random:pick(list) return list[self(list.n or #list)] end

function fuzzing.random(seed) return setmetatable({state = seed}, Random) end

local function setting(name, otherwise)
  local text = os.getenv(name)
  return text and assert(math.tointeger(tonumber(text)), name .. " must be a whole number") or
    otherwise
end

-- Iterates over seeds and their generators, starting at GPUSH_TEST_SEED. It takes `full_count`
-- seeds at full depth and a quarter as many at the quick depth, unless GPUSH_TEST_COUNT is set.
function fuzzing.seeds(full_count)
  local usual_count = t.by_depth((full_count + 3) // 4, full_count)
  local first = setting("GPUSH_TEST_SEED", 1)
  local last = first + setting("GPUSH_TEST_COUNT", usual_count) - 1
  return function(_, seed)
    if seed < last then return seed + 1, fuzzing.random(seed + 1) end
  end, nil, first - 1
end

local EDGE_BYTES = {"\0", "\1", "\x7f", "\x80", "\xff", " ", "\n", "0", "9", "-"}

-- Each edit returns the replacement for a piece of the text.
local EDITS = {
  function() return "" end,
  function(random, piece) return piece:rep(random:pick {2, 3, 40}) end,
  function(random, piece) return string.char(random(0, 255)) .. piece:sub(2) end,
  function(random, piece) return random:pick(EDGE_BYTES) .. piece:sub(2) end,
  function(random, piece, words) return random:pick(words) .. piece end,
  function(random, _, words) return random:pick(words) end,
}

-- Returns the text after a few random edits, which may insert entries of `words` or truncate it.
function fuzzing.mutate(random, text, words)
  for _ = 1, random:pick {1, 1, 2, 4} do
    local first = random(#text + 1)
    local last = first + random:pick {0, 0, 1, 3, 15}
    local edited = random:pick(EDITS)(random, text:sub(first, last), words or EDGE_BYTES)
    text = text:sub(1, first - 1) .. edited .. text:sub(last + 1)
  end
  return random(16) == 1 and text:sub(1, random(0, #text)) or text
end

-- Patterns of the messages that Lua itself raises.
local RAW = {
  "attempt to %a", "bad argument #", "%[gpush%] [%w/_]+:%d+:", "invalid %a+ function",
  "invalid value %(", "table index is", "'for' %a+ %a* ?must be", "assertion failed",
}

-- Says why an error is no help to a user, or returns nil if it is clear. An error that Lua itself
-- raised inside gpush is unclear.
function fuzzing.unclear(message)
  if type(message) ~= "string" then return "the error is a " .. type(message) end
  for _, pattern in ipairs(RAW) do
    if message:find(pattern) then return ("the error has %q"):format(message:match(pattern)) end
  end
  return nil
end

return fuzzing
