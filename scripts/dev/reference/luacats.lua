-- Renders the catalog as scripts/definitions/gpush.lua, the definitions for editors. Their types
-- are named gpu.*, since the library's own Lua uses the names gpush.*.
local import = ...
local catalog = import "help/catalog"
local wrap = import "help/wrap"

local HEADER = [[
---@meta gpush
-- The gpush API, for editors that use lua-language-server: add this folder to `workspace.library`.
-- Written by scripts/dev/reference/write.lua from bindings/lua/help/topics. Edit those.

---@class gpu
gpu = {}]]

local blocks = {HEADER}

local function add(...) table.insert(blocks, table.concat({...}, "\n")) end

local function comment(text) return wrap(text, "---", "---") end

local function qualified(type) return (type:gsub("%f[%w\"]%u%w+", "gpu.%0")) end

local function class_lines(name, extends, entry)
  local lines = {"---@class gpu." .. name .. (extends and ": gpu." .. extends or "")}
  local function add_field(member, is_optional)
    local default = member.default and (" By default `%s`."):format(member.default) or ""
    table.insert(lines, comment(member.text .. default))
    table.insert(lines,
      ("---@field %s%s %s"):format(member.name, is_optional and "?" or "", qualified(member.type)))
  end
  for _, option in ipairs(entry.options) do add_field(option, not option.required) end
  for _, field in ipairs(entry.fields) do add_field(field, false) end
  for _, annotation in ipairs(entry.annotations or {}) do
    table.insert(lines, "---" .. qualified(annotation))
  end
  return table.concat(lines, "\n")
end

-- The name of the class of a function's options: "SelectFlaggedOptions" for gpu.select_flagged.
local function options_class(entry)
  if #entry.options == 0 then return entry.extends end
  local words = ("_" .. entry.name:gsub("^gpu%.", "")):gsub("[_:](%l)", string.upper)
  return words .. "Options"
end

local function type_of(parameter, entry)
  return qualified(parameter.type or options_class(entry))
end

local function overload(entry, parameters, returns, receiver)
  local words = {receiver and "self: gpu." .. receiver}
  for _, parameter in ipairs(parameters) do
    local mark = parameter.optional and "?" or ""
    table.insert(words, ("%s%s: %s"):format(parameter.name, mark, type_of(parameter, entry)))
  end
  local results = #returns > 0 and ": " .. qualified(table.concat(returns, ", ")) or ""
  return ("---@overload fun(%s)%s"):format(table.concat(words, ", "), results)
end

-- Adds the overloads in which optional arguments before the options are left out.
local function add_shorter_forms(lines, entry, parameters, returns, receiver)
  local last = #parameters
  for kept = last - 2, 0, -1 do
    if parameters[last].type or not parameters[kept + 1].optional then return end
    local shorter = table.move(parameters, 1, kept, 1, {})
    table.insert(shorter, {name = "options"})
    table.insert(lines, overload(entry, shorter, returns, receiver))
  end
end

-- `receiver` names a class. If it is given, the function is declared as a method of that class, and
-- a function of `gpu` loses its first parameter.
local function add_function(entry, signature, receiver)
  local first = receiver and entry.method and 2 or 1
  local parameters = {table.unpack(signature.parameters, first)}
  local lines, names = {comment(entry.text)}, {}
  for i, parameter in ipairs(parameters) do
    names[i] = parameter.name
    table.insert(lines, ("---@param %s%s %s")
      :format(parameter.name, parameter.optional and "?" or "", type_of(parameter, entry)))
  end
  for _, type in ipairs(signature.returns) do
    table.insert(lines, "---@return " .. qualified(type))
  end
  add_shorter_forms(lines, entry, parameters, signature.returns, receiver)
  for _, other in ipairs(receiver and {} or entry.signatures) do
    if other ~= signature and other.name == signature.name then
      table.insert(lines, overload(entry, other.parameters, other.returns))
    end
  end
  local name = receiver and receiver .. ":" .. catalog.short(signature.name) or signature.name
  add(table.concat(lines, "\n"), ("function %s(%s) end"):format(name, table.concat(names, ", ")))
end

local function add_class(entry)
  local inherited, own = {}, {}
  for _, method in ipairs(entry.extends and catalog.methods(catalog.named[entry.extends]) or {}) do
    inherited[method] = true
  end
  for _, method in ipairs(catalog.methods(entry)) do
    if not inherited[method] then table.insert(own, method) end
  end
  local holder = #own > 0 and ("\nlocal %s = {}"):format(entry.name) or ""
  add(comment(entry.text), class_lines(entry.name, entry.extends, entry) .. holder)
  for _, method in ipairs(own) do add_function(method, method.signatures[1], entry.name) end
end

local function add_functions(entry)
  if #entry.options > 0 then add(class_lines(options_class(entry), entry.extends, entry)) end
  local previous
  for _, signature in ipairs(entry.signatures) do
    if signature.name ~= previous and signature.name:find("^gpu%.") then
      add_function(entry, signature)
    end
    previous = signature.name
  end
end

local ADDERS = {
  ["function"] = add_functions,
  class = add_class,
  alias = function(entry)
    add(comment(entry.text), ("---@alias gpu.%s %s"):format(entry.name, qualified(entry.type)))
  end,
  constant = function(entry)
    add(comment(entry.text), "---@type " .. entry.type, entry.name .. " = nil")
  end,
}

for _, entry in ipairs(catalog.entries) do ADDERS[entry.kind](entry) end
add("return gpu\n")
return table.concat(blocks, "\n\n")
