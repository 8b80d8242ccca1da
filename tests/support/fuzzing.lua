-- What the fuzzers share: seeds, random choices, mutation, and what makes an error unclear.
local fuzzing = {}

-- A generator of its own (SplitMix64), since the code under test may use or reseed math.random.
local Random = {}
Random.__index = Random

function Random:bits()
  self.state = self.state + 0x9e3779b97f4a7c15
  local z = self.state
  z = (z ~ z >> 30) * 0xbf58476d1ce4e5b9
  z = (z ~ z >> 27) * 0x94d049bb133111eb
  return z ~ z >> 31
end

-- As math.random(high) and math.random(low, high).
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

-- For a loop over seeds and their generators: GPUSH_TEST_COUNT of them, from GPUSH_TEST_SEED on.
function fuzzing.seeds(usual_count)
  local first = setting("GPUSH_TEST_SEED", 1)
  local last = first + setting("GPUSH_TEST_COUNT", usual_count) - 1
  return function(_, seed)
    if seed < last then return seed + 1, fuzzing.random(seed + 1) end
  end, nil, first - 1
end

local EDGE_BYTES = {"\0", "\1", "\x7f", "\x80", "\xff", " ", "\n", "0", "9", "-"}

-- Each gives what replaces a piece of the text.
local EDITS = {
  function() return "" end,
  function(random, piece) return piece:rep(random:pick {2, 3, 40}) end,
  function(random, piece) return string.char(random(0, 255)) .. piece:sub(2) end,
  function(random, piece) return random:pick(EDGE_BYTES) .. piece:sub(2) end,
  function(random, piece, words) return random:pick(words) .. piece end,
  function(random, _, words) return random:pick(words) end,
}

-- The text after a few edits, some of which put in one of `words`. Now and then it is cut short.
function fuzzing.mutate(random, text, words)
  for _ = 1, random:pick {1, 1, 2, 4} do
    local first = random(#text + 1)
    local last = first + random:pick {0, 0, 1, 3, 15}
    local edited = random:pick(EDITS)(random, text:sub(first, last), words or EDGE_BYTES)
    text = text:sub(1, first - 1) .. edited .. text:sub(last + 1)
  end
  return random(16) == 1 and text:sub(1, random(0, #text)) or text
end

local RAW = {
  "attempt to %a", "bad argument #", "%[gpush%] [%w/_]+:%d+:", "invalid %a+ function",
  "invalid value %(", "table index is", "'for' %a+ %a* ?must be", "assertion failed",
}

-- Why a message is Lua's own about gpush's insides, and no help to a user; nil if it is not.
function fuzzing.unclear(message)
  if type(message) ~= "string" then return "the error is a " .. type(message) end
  for _, pattern in ipairs(RAW) do
    if message:find(pattern) then return ("the error has %q"):format(message:match(pattern)) end
  end
  return nil
end

return fuzzing
