-- The top-level locals of earlier entries. They stay true locals, so that a pasted `local type`
-- harms no global, and functions share them as in a script. Each lives on as the one upvalue of
-- a function that returns it.
local locals = {}

---@class gpush.Local
---@field read fun(): any
---@field constant boolean
---@field hidden? boolean Its name has been declared again.

---@type table<string, gpush.Local>
local variables = {}
---@type gpush.Local[]
local to_close = {}

-- A constant may have been folded into the code, and then `read` has no upvalue.
local function reader_of(value) return function() return value end end

local function is_closable(value)
  local metatable = debug.getmetatable(value)
  return not value or metatable ~= nil and rawget(metatable, "__close") ~= nil
end

---@param name string
function locals.forget(name)
  if variables[name] then variables[name].hidden = true end
  variables[name] = nil
end

---An entry calls this as soon as it has declared a local.
---@param name string
---@param read fun(): any
---@param attribute? "const"|"close"
function locals.keep(name, read, attribute)
  if attribute == "close" and not is_closable(read()) then
    error(("variable '%s' got a non-closable value"):format(name), 2)
  end
  locals.forget(name)
  variables[name] = {read = attribute and reader_of(read()) or read, constant = attribute ~= nil}
  if attribute == "close" then to_close[#to_close + 1] = variables[name] end
end

---@return table<string, gpush.Local>
function locals.all() return variables end

---Makes a function's upvalues the locals of the same names.
---@param chunk function
function locals.bind(chunk)
  for i = 1, debug.getinfo(chunk, "u").nups do
    local variable = variables[debug.getupvalue(chunk, i)]
    if variable then debug.upvaluejoin(chunk, i, variable.read, 1) end
  end
end

---The value of a local or a global. Runs no metamethod.
---@param name string
---@return any
function locals.look_up(name)
  if variables[name] then return variables[name].read() end
  return rawget(_G, name)
end

---Closes the `<close>` variables that can no longer be named, the latest first.
---@param attempt fun(action: function): any Runs each closing, so that one failure stops no other.
---@param all? boolean The others too.
function locals.close(attempt, all)
  for i = #to_close, 1, -1 do
    if all or to_close[i].hidden then
      local value = table.remove(to_close, i).read()
      attempt(function() local _ <close> = value end)
    end
  end
end

return locals
