-- The segments of the scoreboard's families.

---Offsets of 32 bits from 0 to `n`.
---@param n integer
---@param sizes string "1-64" for uniform sizes in that range, one size, or "power law".
local function random_offsets(n, sizes)
  if sizes == "power law" then
    return gpu.random_segments(n, {distribution = "powerlaw", max = 1 << 22, type = "u32"})
  end
  local min, max = sizes:match("^%d+"), sizes:match("%d+$")
  return gpu.random_segments(n, {min = tonumber(min), max = tonumber(max), type = "u32"})
end

return random_offsets
