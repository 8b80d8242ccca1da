-- A call is a list of expressions: the function, then its arguments. This finds the functions,
-- makes calls, and judges how they end.
local fuzzing = require "fuzzing"
local gpu = require "gpush"
local world = require "world"

local calls = {}

function calls.sorted_keys(map)
  local keys = {}
  for key in next, map do keys[#keys + 1] = key end
  table.sort(keys, function(a, b) return tostring(a) < tostring(b) end)
  return keys
end

local function text_of(expression)
  if type(expression) == "string" then return expression end
  local fields = {}
  for i, key in ipairs(calls.sorted_keys(expression)) do
    fields[i] = ("[%q] = %s"):format(key, text_of(expression[key]))
  end
  return "{" .. table.concat(fields, ", ") .. "}"
end

local function texts_of(call)
  local texts = {}
  for i, expression in ipairs(call) do texts[i] = text_of(expression) end
  return texts
end

function calls.text(call)
  local texts = texts_of(call)
  return ("%s(%s)"):format(texts[1], table.concat(texts, ", ", 2))
end

local function evaluate(text)
  local values = table.pack(pcall(assert(load("return " .. text, "=call", "t", world))))
  return values[1] and table.move(values, 2, values.n, 1, {n = values.n - 1}) or nil
end

-- Evaluates the function and its arguments. Returns nil if any cannot be made on this back end,
-- such as a kernel on the host.
function calls.prepare(call) return evaluate(table.concat(texts_of(call), ", ")) end

local function add_functions(found, prefix, holder)
  for _, key in ipairs(type(holder) == "table" and calls.sorted_keys(holder) or {}) do
    if type(holder[key]) == "function" then found[#found + 1] = prefix .. "." .. key end
  end
end

local function add_members(found, text, metatable)
  add_functions(found, ("getmetatable(%s)"):format(text), metatable)
  if metatable.__index ~= metatable then add_functions(found, text, metatable.__index) end
end

-- All of the module's functions, and the methods and metamethods of its objects among `values`.
function calls.discover(values)
  local found, seen = {}, {}
  add_functions(found, "gpu", gpu)
  for _, text in ipairs(values) do
    local value = (evaluate(text) or {})[1]
    local metatable = getmetatable(value)
    if metatable and not seen[metatable] and tostring(metatable.__name):find("^gpush") then
      seen[metatable] = true
      add_members(found, text, metatable)
    end
  end
  return found
end

-- Errors from the fuzzer's own callbacks and metamethods pass through gpush unchanged.
local OWN_ERRORS = {
  "world%.lua:%d+: attempt to", "the caller's own error", "attempt to yield",
  "bad argument #1 to '[%w.?]*' %(number expected, got no value%)",
  "bad argument #1 to 'where' %(number expected, got table%)",
  "indexing: .* got a table", "length: .* got a table",
}

local function names_function(message, call)
  local name = call[1]:match("[%w_]+$")
  local is_indirect = name:find("^__") or message:find("world%.lua:%d+: [%w_]+: ")
    or name == "versus" and message:find("collect: GPUSH_CXX") -- It copies `outputs`.
  return message:find(is_indirect and "%f[%w_][%a_][%w_]*: " or "%f[%w_]" .. name .. ": ")
end

-- Says why the error is unclear, or returns nil if it is clear.
function calls.complaint(call, message)
  for _, pattern in ipairs(OWN_ERRORS) do
    if tostring(message):find(pattern) then return nil end
  end
  -- An error may be an object, such as a usage error, provided that it can be printed.
  if (getmetatable(message) or {}).__tostring then message = tostring(message) end
  return fuzzing.unclear(message) or not names_function(message, call) and
    "the error does not name the function" or nil
end

-- Gives pcall's results in a table. A fault of the device counts as the call's own error.
function calls.make(prepared)
  local outcome = table.pack(pcall(table.unpack(prepared, 1, prepared.n)))
  local synced, fault = pcall(gpu.sync)
  return (synced or not outcome[1]) and outcome or {false, fault}
end

return calls
