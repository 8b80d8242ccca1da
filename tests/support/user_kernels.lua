-- Helps tests of users' kernels that run on the shim as well as on a GPU.
local gpu = require "gpush"
local t = require "check"

local user_kernels = {ONE = {grid = 1, block = 1}}

--- Builds the kernel `k`, or skips the case on the host. The shim loads it and does not run it.
function user_kernels.build(source, options)
  if gpu.device().backend ~= "cuda" then t.skip("needs a GPU or the shim") end
  return gpu.kernel(source, options or {name = "k"})
end

--- For a source that defines the type X: gives a function that passes a value as an X, and returns
--- the bytes that the kernel got; and the kernel.
function user_kernels.echo(source)
  local kernel = user_kernels.build(source .. [[

    __device__ unsigned char echo[sizeof(X)];
    __global__ void k(const __grid_constant__ X x) { memcpy(echo, &x, sizeof x); }]])
  return function(value)
    kernel:launch(user_kernels.ONE, value)
    local bytes = kernel:symbol("echo", "u8"):totable()
    for i, byte in ipairs(bytes) do bytes[i] = string.char(byte) end
    return table.concat(bytes)
  end, kernel
end

--- How `action` uses each buffer, as the verifier is told: "read 16", with a size in bytes.
function user_kernels.uses(action)
  local memory, uses = require("import")("memory"), {}
  local outer = memory.watch(function(_, _, first, beyond, _, use)
    uses[#uses + 1] = use .. " " .. beyond - first
  end)
  local ok, problem = pcall(action)
  memory.watch(outer)
  assert(ok, problem)
  return table.concat(uses, ", ")
end

return user_kernels
