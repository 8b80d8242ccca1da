-- Keeps the top-level locals of earlier entries. They remain real locals, so that a pasted
-- `local type` does not replace a global, and functions share them as they would in a script. Each
-- local is kept alive as the only upvalue of a function, `read`, that returns its value.
local locals = {}

---@class gpush.Local
---@field read fun(): any
---@field constant boolean
---@field is_shadowed? boolean A later local has the same name.

---@type table<string, gpush.Local>
local variables = {}
---@type gpush.Local[]
local to_close = {}

-- A new `read` for a constant. Lua may fold a constant into the code, which leaves the entry's own
-- `read` with no upvalue.
local function reader_of(value) return function() return value end end

local function is_closable(value)
  local metatable = debug.getmetatable(value)
  return not value or metatable ~= nil and rawget(metatable, "__close") ~= nil
end

---@param name string
function locals.forget(name)
  if variables[name] then variables[name].is_shadowed = true end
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

---Joins each of a function's upvalues to the kept local of the same name.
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
---@param protected_call fun(action: function): any Catches the error of each closing.
---@param all? boolean Also closes the variables that can still be named.
function locals.close(protected_call, all)
  for i = #to_close, 1, -1 do
    if all or to_close[i].is_shadowed then
      local value = table.remove(to_close, i).read()
      protected_call(function() local _ <close> = value end)
    end
  end
end

return locals
