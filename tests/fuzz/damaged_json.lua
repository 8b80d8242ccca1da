-- Returns a function that makes a few random edits to the text of a result file or a journal.
local fuzzing = require "fuzzing"

local NUMBERS = {
  "0", "-0.0", "-1", "1", "3", "0.5", "1e308", "-1e308", "1e-320", "1e100", "1e-100", "1e19",
  "9223372036854775807", "-9223372036854775808", "4611686018427387904",
}
local VALUES = {
  "null", "true", "false", "[]", "{}", "[1]", '{"value": 1}', '""', '"inf"', '"-inf"', '"nan"',
  '"%s\\u0000<|\\n"', '"int64"', '"float64"', '"string"', '"number"', '"boolean"', '"pow2"',
  '"wall"', '"profile"', '"host"', '"true"', '"FAST"', '"0 0 0"', '"1e308 1e-320"', '"é"',
}
for _, number in ipairs(NUMBERS) do
  VALUES[#VALUES + 1] = number
  VALUES[#VALUES + 1] = '"' .. number .. '"'
end

-- `pattern` captures the place before and after what it finds.
local function span_of(random, text, pattern)
  local first, beyond = text:match(pattern, random(#text + 1))
  if first then return first, beyond end
  return text:match(pattern)
end

local function replaced(random, text, pattern, replacement)
  local first, beyond = span_of(random, text, pattern)
  if not first then return text end
  return text:sub(1, first - 1) .. replacement(text:sub(first, beyond - 1)) .. text:sub(beyond)
end

local function piece_of(random, text, pattern)
  local first, beyond = span_of(random, text, pattern)
  return first and text:sub(first, beyond - 1) or "0"
end

local STRING, SCALAR = '": ()"[^"\\]*"()', '": ()[%w.+-]+()'
local OBJECT, LIST = "[%[, ]()%b{}()", '": ()%b[]()'

-- Every edit but the last leaves the JSON valid, and so tests the code behind the JSON parser.
local EDITS = {
  function(random, text)
    return replaced(random, text, random:pick {STRING, SCALAR, OBJECT, LIST},
      function() return random:pick(VALUES) end)
  end,
  function(random, text)
    return replaced(random, text, '"value": "()[%d.e+-]+()"',
      function() return random(5) == 1 and random:pick {"inf", "nan"} or random:pick(NUMBERS) end)
  end,
  function(random, text)
    return replaced(random, text, '": ()%-?%d+()', function() return random:pick(NUMBERS) end)
  end,
  function(random, text)
    local pattern = random:pick {STRING, SCALAR, OBJECT, LIST, '"tag": ()"[^"]*"()'}
    return replaced(random, text, pattern, function() return piece_of(random, text, pattern) end)
  end,
  function(random, text)
    return replaced(random, text, "[%[,] ?()%b{},()",
      function(item) return item:rep(random:pick {0, 2}) end)
  end,
  function(random, text) return replaced(random, text, '"()[%w_]+()":', string.upper) end,
  function(random, text) return fuzzing.mutate(random, text, VALUES) end,
}

return function(random, text)
  for _ = 1, random:pick {1, 1, 2, 3, 6} do text = random:pick(EDITS)(random, text) end
  return text
end
