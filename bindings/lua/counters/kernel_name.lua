-- Shortens a kernel's C++ declaration to the name that a person would call it by.
local MAX_LENGTH = 60

local function without_scopes(text)
  return (text:gsub("%(anonymous namespace%)::", ""):gsub("[%w_]+::", ""))
end

---Drops the result, the parameters and the namespaces, and template arguments that are long. Those
---of CUB's kernels run to thousands of characters.
---@param declaration string Such as "void ns::saxpy<float>(float, float*)".
---@return string
return function(declaration)
  local whole = without_scopes(declaration:gsub("%b()$", ""):gsub("^void ", ""))
  return #whole <= MAX_LENGTH and whole or (whole:gsub("%b<>", ""):gsub("^.*[ :]", ""))
end
