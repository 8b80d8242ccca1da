-- Ordinary lines of the kinds that people type at the prompt: images, text, quantised tensors,
-- signals and columns. Each makes its own data of `n` items, and returns its work.
--
-- A line's floor is a plain copy of the bytes that its inputs and outputs hold. `uncounted` is how
-- many more those are, for each item, than the timer counts. The timer leaves out captured buffers
-- and the gaps of a stride, and counts a gathered item each time that it is read.

---@class scoreboard.Line
---@field name string
---@field make fun(n: integer, impl: string): function
---@field uncounted number

---@type scoreboard.Line[]
local lines = {}

---@param name string
---@param make fun(n: integer, impl: string): function
---@param uncounted? number
local function line(name, make, uncounted)
  lines[#lines + 1] = {name = name, make = make, uncounted = uncounted or 0}
end

local random, zip = gpu.random, gpu.zip

---Printable characters, with a newline in place of about one in 95.
---@param n integer
local function text(n)
  return random("u8", n, {min = 32, max = 126}):transform("x == 126 and 10 or x", "u8"):collect()
end

---@param n integer
local function positions(n) return gpu.counting():take(n) end

---@param type string The type of the output.
---@param impl string
---@return function work
local function copy(x, type, impl)
  local out = gpu.buffer(type, #x)
  return function() return x:copy(out, {impl = impl}) end
end

---@param call string The name of an algorithm.
---@param argument any Its operator or predicate.
---@param impl string
---@return function work
local function into(out, call, x, argument, impl)
  return function() return gpu[call](x, argument, {out = out, impl = impl}) end
end

---@param type string The type of the result.
---@param impl string
---@return function work
local function reduce(x, operator, type, impl)
  return into(gpu.buffer(type, 1), "reduce", x, operator, impl)
end

-- Images

line("blend two images", function(n, impl)
  local weight = 77
  return copy((random("u8", n) * weight + random("u8", n) * (255 - weight)) // 255, "u8", impl)
end)

line("blend with float weights", function(n, impl)
  return copy(zip(random("u8", n), random("u8", n)):transform("0.3 * x + 0.7 * y"), "u8", impl)
end)

line("gamma correction", function(n, impl)
  return copy(random("u8", n):transform("255 * (x / 255) ^ 2.2 + 0.5"), "u8", impl)
end)

line("brighten and clamp", function(n, impl)
  local by = 40
  return copy(random("u8", n):transform(function(x) return math.min(x + by, 255) end), "u8", impl)
end)

line("RGB to grey", function(n, impl)
  local function grey(r, g, b) return (77 * r + 150 * g + 29 * b) >> 8 end
  return copy(random("(u8,u8,u8)", n):transform(grey), "u8", impl)
end)

line("look up a palette", function(n, impl)
  local palette = random("i8", 256)
  return copy(random("i8", n):transform(function(x) return palette[x & 255] end), "i8", impl)
end)

line("mirror bytes", function(n, impl) return copy(random("u8", n):reverse(), "u8", impl) end)

line("sum of absolute differences", function(n, impl)
  local differences = zip(random("u8", n), random("u8", n)):transform("math.abs(x - y)")
  return reduce(differences, "sum", "i64", impl)
end)

line("maximum of bytes", function(n, impl) return reduce(random("u8", n), "max", "u8", impl) end)

-- Text

line("find the newlines", function(n, impl)
  return into(gpu.buffer("i64", n // 32), "where", text(n), "x == 10", impl)
end)

line("count the letters", function(n, impl)
  local is_letter = "x >= 65 and x <= 90 or x >= 97 and x <= 122"
  return into(gpu.buffer("i64", 1), "count", text(n), is_letter, impl)
end)

line("to upper case", function(n, impl)
  return copy(text(n):transform("x >= 97 and x <= 122 and x - 32 or x"), "u8", impl)
end)

line("starts of words", function(n, impl)
  local chars = text(n)
  local function starts(i) return chars[i] > 32 and (i == 0 or chars[i - 1] <= 32) end
  return into(gpu.buffer("i32", n // 16), "select", positions(n), starts, impl)
end, 1)

line("line numbers", function(n, impl)
  return into(gpu.buffer("i32", n), "inclusive_scan", text(n):transform("x == 10"), "sum", impl)
end)

-- Quantised tensors

line("axpy of bytes", function(n, impl)
  local k = 3
  local function axpy(x, y) return x + k * y end
  return copy(zip(random("i8", n), random("i8", n)):transform(axpy), "i8", impl)
end)

line("absolute value of bytes", function(n, impl)
  return copy(random("i8", n):transform("math.abs(x)"), "i8", impl)
end)

line("dot product of bytes", function(n, impl)
  return reduce(zip(random("i8", n), random("i8", n)):transform("x * y"), "sum", "i64", impl)
end)

line("running maximum of bytes", function(n, impl)
  return into(gpu.buffer("i8", n), "inclusive_scan", random("i8", n), "max", impl)
end)

line("positions of zeros", function(n, impl)
  local out = zip(gpu.discard(), gpu.buffer("i64", n // 64))
  return into(out, "select", zip(random("i8", n), gpu.counting()), "x == 0", impl)
end)

line("quantise", function(n, impl)
  local scale = 127.0
  local function quantise(x) return math.floor(x * scale + 0.5) end
  return copy(random("f32", n, {min = -1, max = 1}):transform(quantise), "i8", impl)
end)

line("dequantise", function(n, impl) return copy((random("u8", n) - 128) * 0.02, "f16", impl) end)

line("unpack nibbles", function(n, impl)
  local packed = random("u8", n // 2)
  local function nibble(i) return packed[i >> 1] >> (i & 1) * 4 & 15 end
  return copy(positions(n):transform(nibble), "u8", impl)
end, 0.5)

line("SiLU of halves", function(n, impl)
  local x = random("bf16", n, {min = -4, max = 4})
  return copy(x:transform("x / (1 + math.exp(-x))"), "bf16", impl)
end)

line("largest magnitude of halves", function(n, impl)
  return reduce(random("f16", n, {min = -1, max = 1}):transform("math.abs(x)"), "max", "f32", impl)
end)

-- Signals

line("mix two tracks", function(n, impl)
  local clipped = "math.max(-32768, math.min(32767, x + y))"
  return copy(zip(random("i16", n), random("i16", n)):transform(clipped), "i16", impl)
end)

line("left channel", function(n, impl) return copy(random("i16", n):strided(2), "i16", impl) end, 1)

line("three-point mean", function(n, impl)
  local f = random("f32", n + 2)
  local function mean(i) return (f[i] + f[i + 1] + f[i + 2]) / 3 end
  return copy(positions(n):transform(mean), "f32", impl)
end, 4)

line("squared deviations", function(n, impl)
  return reduce((random("f32", n) - 0.5) ^ 2, "sum", "f32", impl)
end)

-- Columns

line("rows below a limit", function(n, impl)
  local f = random("f32", n)
  local function is_small(i) return f[i] < 0.01 end
  return into(gpu.buffer("i64", n // 16), "select", positions(n), is_small, impl)
end, 4)

line("filtered sum", function(n, impl)
  local rows = zip(random("u8", n, {max = 9}), random("i32", n, {max = 9999}))
  return reduce(rows:transform("x == 3 and y or 0"), "sum", "i64", impl)
end)

line("half of the row numbers", function(n, impl)
  return into(gpu.buffer("i32", n), "where", random("i16", n), "x < 0", impl)
end)

line("decode a dictionary", function(n, impl)
  return copy(random("f32", 200):permutation(random("u8", n, {max = 199})), "f32", impl)
end, -4)

line("decode deltas", function(n, impl)
  return into(gpu.buffer("i32", n), "inclusive_scan", random("i16", n), "sum", impl)
end)

line("seconds to hours", function(n, impl)
  return copy(random("i32", n, {min = 0}) // 3600 % 24, "u8", impl)
end)

line("select computed values", function(n, impl)
  local sums = zip(random("u8", n), random("u8", n)):transform("x + y")
  return into(gpu.buffer("i16", n), "select", sums, "x > 255", impl)
end)

return lines
