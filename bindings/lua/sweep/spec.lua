-- Parses a spec, the argument of -a. It gives the values of an axis in NVBench's notation, such as
-- "T=[I8,I32]" or "Elements[pow2]=[20:28:4]".
local import = ...
local axes = import "report/axes"
local format = import "util/format"
local lists = import "util/lists"
local usage = import "util/usage"

local spec = {}

---@class gpush.Spec
---@field text string As it was given.
---@field name string
---@field words (string|number)[] What a word means depends on the axis; a range gives numbers.
---@field used? boolean Whether some benchmark has had this axis.

local MAX_EXPONENT = 62

local function trimmed(text) return text:match("^.*%S", text:find("%S")) or "" end

---@param text string
---@param why string
function spec.raise(text, why, ...) usage.raise("axis '%s': %s", text, why:format(...)) end

---Reads "12", "1e6" or "2^20". Whole values become integers.
---@param word string|number
---@return number?
function spec.number(word)
  if type(word) == "number" then return word end
  if word:find(",") then return nil end -- In some locales tonumber accepts a decimal comma.
  local value, base, exponent = tonumber(word), word:match("^%s*(%d[^^]*)%^(.+)$")
  if tonumber(base) and tonumber(exponent) then value = tonumber(base) ^ tonumber(exponent) end
  if not value or value ~= value or math.abs(value) == math.huge then return nil end
  return math.tointeger(value) or value
end

-- Splits at commas, except inside parentheses, as in the tuple type (i32,i8).
local function split(list)
  local words, from, depth = {}, 1, 0
  for at, mark in list:gmatch("()([(),])") do
    if mark ~= "," then
      depth = math.max(0, depth + (mark == "(" and 1 or -1))
    elseif depth == 0 then
      words[#words + 1], from = trimmed(list:sub(from, at - 1)), at + 1
    end
  end
  words[#words + 1] = trimmed(list:sub(from))
  return words
end

-- A range starts with a number. Other words with a colon, such as std::less, are names.
local function is_range(word) return word:find(":") and spec.number(word:match("^[^:]*")) end

local function range(text, word)
  local bounds = {}
  for part in (word .. ":"):gmatch("([^:]*):") do
    local bound = spec.number(part)
    if not bound or #bounds == 3 then
      spec.raise(text, "a range is [first:last] or [first:last:step], got '%s'", word)
    end
    bounds[#bounds + 1] = bound
  end
  local values, why = axes.range(bounds[1], bounds[2], bounds[3] or 1)
  return values or spec.raise(text, "%s", why)
end

local function unquoted(word) return word:match("^'(.*)'$") or word:match('^"(.*)"$') or word end

-- Rejects common mistakes, such as 1,000,000, which would otherwise be the values 1, 0 and 0.
local function check_list(text, list)
  if list:find("^%[") or list:find("^[^[]*%]$") then spec.raise(text, "a bracket is missing") end
  if list:find("^{.*}$") then spec.raise(text, "a list stands in square brackets") end
  if list:find("%d,0%d%d%f[,:\0]") then
    spec.raise(text, "a comma separates values; write a number as 1000000, 1e6 or 2^20")
  end
end

local function read_words(text, values)
  local list, words = values:match("^%[(.*)%]$") or values, {}
  check_list(text, list)
  for _, word in ipairs(split(list)) do
    if word == "" then spec.raise(text, "a value is missing") end
    lists.append(words, is_range(word) and range(text, word) or {unquoted(word)})
    if #words > axes.MAX_STATES then
      spec.raise(text, "it has more than %d values", axes.MAX_STATES)
    end
  end
  return words
end

local function powers_of_two(text, words)
  local powers = {}
  for i, word in ipairs(words) do
    local exponent = spec.number(word)
    if math.type(exponent) ~= "integer" or exponent < 0 or exponent > MAX_EXPONENT then
      spec.raise(text, "[pow2] takes whole exponents from 0 to %d, got '%s'", MAX_EXPONENT,
        word)
    end
    powers[i] = 1 << exponent
  end
  return powers
end

local function read_name(text, left)
  local name, flag = left:match("^([^[]*)%[(.*)%]$")
  flag = format.lower(trimmed(flag or ""))
  if flag ~= "" and flag ~= "pow2" then
    spec.raise(text, "unknown flag [%s]; the only one is [pow2]", flag)
  end
  return trimmed(name or left), flag == "pow2"
end

---@param text string
---@return gpush.Spec
function spec.parse(text)
  local left, values = text:match("^([^=]*)=(.*)$")
  local name, pow2 = read_name(text, trimmed(left or ""))
  if name == "" then
    spec.raise(text, "expected NAME=VALUE, NAME=[A,B] or NAME=[FIRST:LAST:STEP]")
  end
  local words = read_words(text, trimmed(values))
  return {text = text, name = name, words = pow2 and powers_of_two(text, words) or words}
end

return spec
