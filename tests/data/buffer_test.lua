-- Making, indexing, viewing, freeing and printing buffers.
local gpu = require "gpush"
local t = require "check"

local MIB = 1 << 20

local function settled_use()
  collectgarbage()
  return gpu.memory().used
end

t.case("a new buffer is zeros, even in memory that was used before", function()
  gpu.buffer("i32", {1, 2, 3}):free()
  local x = gpu.buffer("i32", 3.0)
  t.is({x, #x, x.type, x.bytes, math.type(x.ptr)}, {{0, 0, 0}, 3, "i32", 12, "integer"})
  t.is(gpu.buffer("(f32,bool)", 1), {{0.0, false}})
end)

t.case("a buffer may be empty", function()
  for _, x in ipairs {gpu.buffer("i32", 0), gpu.buffer("i32", {})} do
    t.is({x, #x, x.bytes, x:collect(), x:view "f64"}, {{}, 0, 0, {}, {}})
  end
end)

t.case("a buffer made from an input is a converted copy", function()
  local x = gpu.buffer("i32", {1, 257})
  local same, narrow = gpu.buffer("i32", x), gpu.buffer("u8", x)
  x[0] = 9
  t.is({same, narrow}, {{1, 257}, {1, 1}})
  t.fails("cannot be stored", function() gpu.buffer("(i32,i32)", x) end)
  t.fails(":take(n)", function() gpu.buffer("i32", gpu.counting()) end)
end)

t.case("bad arguments are named", function()
  for _, length in ipairs {-1, 1.5, 2^63, 0 / 0} do
    t.fails("buffer: the length must be a whole number", function() gpu.buffer("i8", length) end)
  end
  t.fails("an iterator, got the string '3'", function() gpu.buffer("i8", "3") end)
  t.fails("did you mean 'memory'?", function() gpu.buffer("i8", 1, {memry = "pinned"}) end)
  t.fails("did you mean 'pinned'?", function() gpu.buffer("i8", 1, {memory = "pined"}) end)
  t.fails("options need names", function() gpu.buffer("i8", 1, {"pinned"}) end)
  t.fails("as argument 4", function() gpu.buffer("i8", 1, {}, 1) end)
end)

t.case("a nil after the last argument changes nothing, even after options", function()
  local x = gpu.buffer("i32", {3, 1, 2, 5})
  t.is({x:reduce("sum", {segments = 2}, nil), x:reduce({segments = 2}, nil)}, {{4, 7}, {4, 7}})
  t.is(x:collect(nil):sort({descending = true}, nil, nil), {5, 3, 2, 1})
  t.fails("takes at most 1 argument, got 2 as argument 2", function() x:collect(2) end)
end)

t.case("a table that is no list is refused", function()
  t.fails("keys is 0", function() gpu.buffer("i8", {[0] = 1, 2}) end)
  t.fails("keys is the string 'memory'", function() gpu.buffer("i8", {memory = "pinned"}) end)
  t.fails("item [2] must be", function() gpu.buffer("i8", table.pack(1, nil, 3)) end)
  t.is(gpu.buffer("i8", table.pack(1, 2)), {1, 2})
end)

t.case("positions count from 0, and are checked", function()
  local x = gpu.buffer("i16", {10, 20, 30})
  x[2], x[0.0] = -3, 2^10
  t.is({x[0], x[1.0], x[2]}, {1024, 20, -3})
  for _, position in ipairs {-1, 3, math.maxinteger} do
    local message = ("position %d is out of range for 3 items"):format(position)
    t.fails(message, function() return x[position] end)
    t.fails(message, function() x[position] = 0 end)
  end
  t.fails("a position must be a whole number, got 0.5", function() return x[0.5] end)
  t.fails("got the string 'type'", function() x.type = "u8" end)
  t.fails("did you mean 'bytes'?", function() return x.byts end)
  t.fails("must hold no zero byte", function() return x["type\0"] end)
  t.fails("the value must be", function() x[1] = 1 << 15 end)
  t.is(x, {1024, 20, -3})
end)

t.case("a view shares its bytes", function()
  local x = gpu.buffer("f32", {1, 0})
  local bits = x:view "u32"
  bits[1] = 0xc0000000
  t.is({bits[0], x[1], bits.ptr, #x:view "u8"}, {0x3f800000, -2.0, x.ptr, 8})
  t.is(x:view "(f32,f32)", {{1.0, -2.0}})
end)

t.case("a view needs a size and an address that suit it", function()
  local bytes = gpu.buffer("u8", 9)
  t.fails("9 bytes is no whole number of i32", function() bytes:view "i32" end)
  t.fails("aligned to 4 bytes", function() bytes:slice(1):view "i32" end)
  t.is(#bytes:slice(4, 4):view "i32", 1)
  t.fails("must be a buffer", function() bytes:reverse():view "i8" end)
end)

t.case("wrap views memory that it does not own", function()
  local x = gpu.buffer("i32", {1, 2, 3})
  local before = settled_use()
  local tail = gpu.wrap(x.ptr + 4, "i32", 2)
  tail[1] = 9
  t.is({tail:collect():totable(), settled_use()}, {{2, 9}, before})
  tail:free()
  t.is({x, settled_use()}, {{1, 2, 9}, before})
  t.is(gpu.wrap(0, "i32", 0), {})
  t.fails("the address is null", function() gpu.wrap(0, "i32", 1) end)
  t.fails("aligned to 4 bytes", function() gpu.wrap(x.ptr + 2, "i32", 1) end)
end)

t.case("pinned memory works as any other", function()
  local pinned = {memory = "pinned"}
  local x = gpu.buffer("i32", 3, pinned)
  t.is(x, {0, 0, 0})
  gpu.copy(gpu.buffer("i32", {4, 5, 6}, pinned), x)
  x[1] = 0
  t.is(gpu.buffer("i32", x, pinned), {4, 0, 6})
  t.is(gpu.buffer("i32", 0, pinned), {})
end)

t.case("a freed buffer cannot be used, nor what is built on it", function()
  local x = gpu.buffer("i32", 4)
  local users = {x, x:view "u8", x:slice(1):slice(1), x:reverse(), gpu.zip(x, x):transform "x"}
  x:free()
  x:free()
  for _, user in ipairs(users) do
    t.fails("freed", function() return user[0] end)
    t.fails("freed", function() return #user end)
    t.fails("freed", function() return user.ptr end)
    t.fails("freed", function() user:collect() end)
  end
  t.fails("freed", function() x[0] = 1 end)
  t.fails("freed", function() gpu.fill(x, 1) end)
  t.is(tostring(x), "i32 buffer (freed)")
  t.fails("iterators hold no memory", function() gpu.counting():free() end)
end)

t.case("freeing a view ends it and its own views, and nothing else", function()
  local x = gpu.buffer("i32", {1, 2, 3})
  local view, sibling = x:slice(1), x:take(1)
  local inner = view:slice(1)
  t.is(inner, {3})
  view:free()
  t.fails("freed", function() return view[0] end)
  t.fails("freed", function() return inner[0] end)
  t.is({x, sibling}, {{1, 2, 3}, {1}})
end)

t.case("freeing is safe while work is queued", function()
  local x = gpu.fill(gpu.buffer("i32", 5000), 7)
  local copy = x:collect()
  x:free()
  gpu.fill(gpu.buffer("i32", 5000), 8)
  t.is({copy[0], copy[4999]}, {7, 7})
end)

t.case("memory comes back on free, on close and on collection", function()
  local before = settled_use()
  local x = gpu.buffer("i64", 100)
  t.is(gpu.memory().used, before + 800)
  x:free()
  t.is(gpu.memory().used, before)
  t.fails("on purpose", function()
    local scoped <close> = gpu.buffer("u8", 10)
    error("on purpose, with " .. #scoped)
  end)
  t.is(gpu.memory().used, before)
  gpu.buffer("u8", 10, {memory = "pinned"})
  t.is(settled_use(), before)
end)

t.case("views and iterators keep their buffers alive", function()
  local before = settled_use()
  local users = {gpu.buffer("i32", {1, 2}):slice(1), gpu.buffer("i32", {3, 4}):reverse()}
  t.is(settled_use(), before + 16)
  t.is(users, {{2}, {4, 3}})
  users[1], users[2] = nil, nil
  t.is(settled_use(), before)
end)

local function check_no_pile()
  local before, most = settled_use(), 0
  for _ = 1, 24 do
    gpu.buffer("u8", 16 * MIB)
    most = math.max(most, gpu.memory().used - before)
  end
  assert(most <= 128 * MIB, ("%d bytes piled up"):format(most))
end

-- Lua would collect a small heap often enough by itself.
local function with_idle_collector(body)
  local pause = collectgarbage("setpause", 1000)
  local _ <close> = setmetatable({}, {__close = function() collectgarbage("setpause", pause) end})
  body()
end

t.case("dropped buffers do not pile up", function() with_idle_collector(check_no_pile) end)

t.case("a failed allocation gives the bytes wanted and free, and changes nothing", function()
  local before = settled_use()
  local message = t.fails("out of memory", function() gpu.buffer("i32", 2^48) end)
  assert(message:find((1 << 50) .. " bytes wanted, %d+ free"), message)
  t.fails("more than any memory holds", function() gpu.buffer("i64", 2^62) end)
  t.is(gpu.memory().used, before)
  with_idle_collector(check_no_pile)
end)

t.case("a buffer prints its type, length and ends", function()
  for text, x in pairs {
    ["i32[0] {}"] = gpu.buffer("i32", 0),
    ["i8[10] {1, 2, 3, 4, 5, 6, 7, 8, 9, 10}"] = gpu.buffer("i8", {1, 2, 3, 4, 5, 6, 7, 8, 9, 10}),
    ["i8[11] {1, 2, 3, ..., 9, 0, -1}"] = gpu.buffer("i8", {1, 2, 3, 4, 5, 6, 7, 8, 9, 0, -1}),
    ["u64[1] {18446744073709551615}"] = gpu.buffer("u64", {-1}),
    ["f32[5] {0.1, 3.0, -0.0, inf, nan}"] = gpu.buffer("f32", {0.1, 3, -0.0, 1 / 0, 0 / 0}),
    ["(i8,bool)[1] {{-1, true}}"] = gpu.buffer("(i8,bool)", {{-1, true}}),
  } do
    t.is(tostring(x), text)
  end
end)
