-- Reads NVBench's notation for the values of an axis: "T=[I8,I32]", "Elements[pow2]=[20:28:4]".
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

local HIGHEST_EXPONENT = 62

local function trimmed(text) return text:match("^.*%S", text:find("%S")) or "" end

---@param text string
---@param why string
function spec.refuse(text, why, ...) usage.raise("axis '%s': %s", text, why:format(...)) end

---Reads "12", "1e6" or "2^20". Whole values become integers.
---@param word string|number
---@return number?
function spec.number(word)
  if type(word) == "number" then return word end
  if word:find(",") then return nil end -- tonumber takes the locale's decimal mark too.
  local value, base, exponent = tonumber(word), word:match("^%s*(%d[^^]*)%^(.+)$")
  if tonumber(base) and tonumber(exponent) then value = tonumber(base) ^ tonumber(exponent) end
  if not value or value ~= value or math.abs(value) == math.huge then return nil end
  return math.tointeger(value) or value
end

-- The commas of a tuple type, such as (i32,i8), separate nothing.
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

-- Other words with a colon, such as std::less, are names.
local function is_range(word) return word:find(":") and spec.number(word:match("^[^:]*")) end

local function range(text, word)
  local bounds = {}
  for part in (word .. ":"):gmatch("([^:]*):") do
    local bound = spec.number(part)
    if not bound or #bounds == 3 then
      spec.refuse(text, "a range is [first:last] or [first:last:step], got '%s'", word)
    end
    bounds[#bounds + 1] = bound
  end
  local values, why = axes.range(bounds[1], bounds[2], bounds[3] or 1)
  return values or spec.refuse(text, "%s", why)
end

local function unquoted(word) return word:match("^'(.*)'$") or word:match('^"(.*)"$') or word end

-- Nobody means the values 1, 0 and 0 by 1,000,000.
local function check_list(text, list)
  if list:find("^%[") or list:find("^[^[]*%]$") then spec.refuse(text, "a bracket is missing") end
  if list:find("^{.*}$") then spec.refuse(text, "a list stands in square brackets") end
  if list:find("%d,0%d%d%f[,:\0]") then
    spec.refuse(text, "a comma separates values; write a number as 1000000, 1e6 or 2^20")
  end
end

local function read_words(text, values)
  local list, words = values:match("^%[(.*)%]$") or values, {}
  check_list(text, list)
  for _, word in ipairs(split(list)) do
    if word == "" then spec.refuse(text, "a value is missing") end
    lists.append(words, is_range(word) and range(text, word) or {unquoted(word)})
    if #words > axes.MAX_STATES then
      spec.refuse(text, "it has more than %d values", axes.MAX_STATES)
    end
  end
  return words
end

local function powers_of_two(text, words)
  local powers = {}
  for i, word in ipairs(words) do
    local exponent = spec.number(word)
    if math.type(exponent) ~= "integer" or exponent < 0 or exponent > HIGHEST_EXPONENT then
      spec.refuse(text, "[pow2] takes whole exponents from 0 to %d, got '%s'", HIGHEST_EXPONENT,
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
    spec.refuse(text, "unknown flag [%s]; did you mean [pow2]?", flag)
  end
  return trimmed(name or left), flag == "pow2"
end

---@param text string
---@return gpush.Spec
function spec.parse(text)
  local left, values = text:match("^([^=]*)=(.*)$")
  local name, pow2 = read_name(text, trimmed(left or ""))
  if name == "" then
    spec.refuse(text, "expected NAME=VALUE, NAME=[A,B] or NAME=[FIRST:LAST:STEP]")
  end
  local words = read_words(text, trimmed(values))
  return {text = text, name = name, words = pow2 and powers_of_two(text, words) or words}
end

return spec
