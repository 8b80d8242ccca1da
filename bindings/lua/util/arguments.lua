-- Checks the arguments and options of API functions, with the same wording as the checks in
-- bindings/core/arguments.c. `name` is always the name of the API function that the user called.
local import = ...
local counted = import("util/format").counted
local internals = import "internals"
local lists = import "util/lists"
local visible = import("util/format").visible

local arguments = {}

---What a value must be.
---@class gpush.Rule
---@field expected string Completes the message "... must be".
---@field accepts fun(value: any): any
---@field choices? string[]

---A message that starts with the user's file and line, and the function's name.
---@param name string
---@param format string
---@return string
function arguments.locate(name, format, ...)
  local caller = internals.caller()
  return ("%s%s%s: %s"):format(caller, caller == "" and "" or ": ", name,
    visible(format:format(...)))
end

---@param name string
---@param format string
function arguments.raise(name, format, ...) error(arguments.locate(name, format, ...), 0) end

---@param name string
---@param what string
---@param given string
---@param known string[]
function arguments.raise_unknown(name, what, given, known)
  arguments.raise(name, "unknown %s '%s'%s", what, given, internals.suggestion(what, given, known))
end

---@param name string
---@param what string
---@param value any
---@param rule gpush.Rule
function arguments.check(name, what, value, rule)
  if rule.accepts(value) then return end
  if rule.choices and type(value) == "string" then
    arguments.raise_unknown(name, what, value, rule.choices)
  end
  arguments.raise(name, "%s must be %s, got %s", what, rule.expected, internals.describe(value))
end

---Raises an error if the function got more than `count` arguments. `...` holds the extra ones.
---@param name string
---@param count integer
function arguments.check_no_more(name, count, ...)
  for i = 1, select("#", ...) do
    local extra = select(i, ...)
    if extra ~= nil then
      arguments.raise(name, "takes at most %s, got %s as argument %d", counted(count, "argument"),
        internals.describe(extra), count + i)
    end
  end
end

---@param name string
---@param options any A table, or nil.
---@param rules table<string, gpush.Rule>
function arguments.check_options(name, options, rules)
  if options == nil then return end
  arguments.check(name, "the options", options, arguments.table)
  for key, value in pairs(options) do
    if type(key) ~= "string" then
      arguments.raise(name, "options need names; got %s with none", internals.describe(value))
    end
    if not rules[key] then
      arguments.raise_unknown(name, "option", key, lists.sorted_keys(rules))
    end
    arguments.check(name, key, value, rules[key])
  end
  -- An option may also come from a metatable.
  for key, rule in pairs(getmetatable(options) ~= nil and rules or {}) do
    if options[key] ~= nil then arguments.check(name, key, options[key], rule) end
  end
end

---@param name string The method's name, or "printing".
---@param self any
---@param class table
function arguments.check_self(name, self, class)
  if getmetatable(self) == class then return end
  arguments.raise(name, "the first argument must be a %s, got %s; call a method with a colon",
    class.__name, internals.describe(self))
end

---@param expected string
---@param accepts fun(value: any): any
---@return gpush.Rule
function arguments.rule(expected, accepts) return {expected = expected, accepts = accepts} end

---@param low integer
---@param high? integer
---@return gpush.Rule
function arguments.whole(low, high)
  local range = high and ("from %d to %d"):format(low, high) or ("of %d or more"):format(low)
  return arguments.rule("a whole number " .. range, function(value)
    return arguments.integer.accepts(value) and value >= low and value <= (high or value)
  end)
end

---@param choices string[]
---@return gpush.Rule
function arguments.one_of(choices)
  local known = lists.set(choices)
  return {
    expected = ("one of '%s'"):format(table.concat(choices, "', '")),
    accepts = function(value) return known[value] end,
    choices = choices,
  }
end

local function of_type(wanted, expected)
  return arguments.rule(expected, function(value) return type(value) == wanted end)
end

arguments.boolean = of_type("boolean", "true or false")
arguments.callback = of_type("function", "a function")
arguments.string = of_type("string", "a string")
arguments.table = of_type("table", "a table")

arguments.number = arguments.rule("a number", math.type)

arguments.integer = arguments.rule("a whole number", function(value)
  return math.type(value) and math.tointeger(value)
end)

arguments.amount = arguments.rule("a number of 0 or more", function(value)
  return math.type(value) and value >= 0
end)

arguments.finite = arguments.rule("a finite number", function(value)
  return math.type(value) and math.abs(value) < math.huge
end)

arguments.named = arguments.rule("a table of named values", function(value)
  if type(value) ~= "table" then return false end
  for name in pairs(value) do
    if type(name) ~= "string" then return false end
  end
  return true
end)

arguments.list = arguments.rule("a list", function(value)
  if type(value) ~= "table" then return false end
  local count = 0
  for _ in pairs(value) do count = count + 1 end
  for i = 1, count do
    if value[i] == nil then return false end
  end
  return #value == count and (getmetatable(value) == nil or value[count + 1] == nil)
end)

return arguments
