-- The rules of copy_batched and memcpy_batched.
local gpu = require "gpush"
local t = require "check"

local ranges = gpu.ranges

local function i32(list) return gpu.buffer("i32", list) end
local function numbers(n) return gpu.sequence(gpu.buffer("i32", n), 1) end
local function zeros(n) return gpu.buffer("i32", n) end

-- Copies from every alignment to every other. Gaps between the ranges show any extra byte written.
local function every_alignment(size)
  local pitch, from, to, sizes = (size + 47) // 16 * 16, {}, {}, {}
  for r = 0, 255 do from[r + 1], to[r + 1], sizes[r + 1] = r % 16, r * pitch + r // 16, size end
  local want = gpu.counting():take(256 * pitch):transform(function(i)
    local r = i // pitch
    local j = i % pitch - r // 16
    return (j >= 0 and j < size) and (r % 16 + j) % 251 + 1 or 0
  end)
  return from, to, sizes, want
end

-- Range 1 of three is the bad one. Neither buffer's neighbours may be written or copied.
local function check_bad_range(copy, impl, from, to, size)
  local source, whole = gpu.fill(zeros(300), -1), zeros(300)
  local x, out = gpu.fill(source:slice(100, 100), 7), whole:slice(100, 100)
  local options = {impl = impl, check_bounds = true}
  t.fails("range 1", function()
    copy(ranges(x, {0, from, 0}), ranges(out, {0, to, 4}), {4, size, 4}, options)
  end)
  t.is({whole:take(100), whole:slice(200)}, {zeros(100), zeros(100)})
  t.is(#out:select("x == -1"), 0)
end

for _, impl in ipairs(t.impls()) do
  t.case(impl .. ": copy_batched counts items, and returns what `to` was made from", function()
    local out = zeros(7)
    local result = gpu.copy_batched(ranges(numbers(5), {3, 0, 0, 99}), ranges(out, {0, 2, 3, 99}),
                                    {2, 0, 3}, {impl = impl})
    assert(rawequal(result, out))
    t.is(out, {4, 5, 0, 1, 2, 3, 0})
  end)

  t.case(impl .. ": memcpy_batched's offsets count items, and its sizes bytes", function()
    local x, out = i32 {0x04030201, 0x08070605}, zeros(4)
    gpu.memcpy_batched(ranges(x, {0, 1}), ranges(out, {2, 0}), {6, 1}, {impl = impl})
    t.is(out, {0x05, 0, 0x04030201, 0x0605})
  end)

  t.case(impl .. ": no ranges copy nothing, and nor do empty ones, wherever they are", function()
    local x, out, options = numbers(2), zeros(2), {impl = impl, check_bounds = true}
    gpu.copy_batched(ranges(x, {0}), ranges(out, {0}), gpu.buffer("i64", 0), options)
    gpu.copy_batched(ranges(x, {-5, 1 << 40}), ranges(out, {99, -1}), {0, 0}, options)
    t.is(out, {0, 0})
  end)

  t.case(impl .. ": memcpy_batched at every alignment", function()
    local x = gpu.buffer("u8", gpu.counting():take(5000):transform("x % 251 + 1"))
    for _, size in ipairs {1, 2, 3, 4, 7, 8, 15, 16, 17, 31, 33, 64, 127, 129, 513, 1025, 4099} do
      local from, to, sizes, want = every_alignment(size)
      local out = gpu.buffer("u8", #want)
      gpu.memcpy_batched(ranges(x, from), ranges(out, to), sizes, {impl = impl})
      t.is({size, gpu.equal(out, want)}, {size, true})
    end
  end)

  t.case(impl .. ": a bad range is named, and touches nothing outside its buffers", function()
    local bad = {
      {93, 8, 8}, {0, 93, 8}, {-1, 8, 8}, {0, -1, 8}, {0, 8, -1}, {100, 8, 1}, {0, 8, 1 << 40},
      {1 << 62, 8, 8}, {0, 1 << 62, 8}, {8, 8, math.maxinteger}, {math.maxinteger, 8, 8},
    }
    for _, range in ipairs(bad) do check_bad_range(gpu.copy_batched, impl, table.unpack(range)) end
  end)
end

t.case("memcpy_batched checks its ranges to the byte", function()
  local bad = {{98, 8, 9}, {0, 98, 9}, {-1, 8, 8}, {0, 8, -1}, {1 << 62, 8, 8}, {0, 1 << 62, 8}}
  for _, range in ipairs(bad) do
    check_bad_range(gpu.memcpy_batched, "gpush", table.unpack(range))
  end
end)

t.case("a size that would fit as a count of bytes is pointed out", function()
  local from, to = ranges(numbers(4), {0}), ranges(zeros(4), {0})
  t.fails("byte", function() gpu.copy_batched(from, to, {16}) end)
  local message = t.fails("range 0", function() gpu.copy_batched(from, to, {400}) end)
  assert(not message:find("byte"), message)
end)

t.case("repeats decode runs", function()
  local out = gpu.copy_batched(gpu.repeats {7, 8, 9}, ranges(zeros(5), {0, 2, 2}), {2, 0, 3})
  t.is(out, {7, 7, 9, 9, 9})
end)

t.case("a function makes each item, and is called on no other", function()
  local sizes = i32 {2, 0, 3}
  local function item(r, j) return r * 10 + j + 0 // (sizes[r] - j) end
  t.is(gpu.copy_batched(ranges(item), ranges(zeros(5), {0, 2, 2}), sizes), {0, 1, 20, 21, 22})
  t.is(gpu.copy_batched(ranges("x + y"), ranges(zeros(3), {0, 1}), {1, 2}), {0, 1, 2})
end)

t.case("a list of buffers is a range for each", function()
  local from, to = {i32 {1, 2}, i32 {3, 4, 5}, i32 {6}}, {zeros(3), zeros(2), zeros(1)}
  assert(rawequal(gpu.copy_batched(from, to, {2, 1}), to))
  t.is(to, {{1, 2, 0}, {3, 0}, {0}})
  t.is(gpu.memcpy_batched(from, ranges(zeros(5), {3, 0}), {8, 12}), {3, 4, 5, 1, 2})
  t.fails("range 1", function() gpu.copy_batched(from, to, {1, 3}) end)
  t.fails("range 0", function() gpu.memcpy_batched(from, to, {9}) end)
end)

t.case("sources and offsets may be unbounded, and the output may transform", function()
  local out = gpu.buffer("f64", 4)
  local to = ranges(out:transform_output("x / 2"), gpu.counting(0, 2))
  gpu.copy_batched(ranges(gpu.counting(), {1 << 40, 1}), to, gpu.constant(2):take(2))
  t.is(out, {2.0 ^ 39, 2.0 ^ 39 + 0.5, 0.5, 1.0})
end)

t.case("copy_batched converts items, and memcpy_batched moves their bytes", function()
  local from = ranges(gpu.buffer("f32", {1}), {0})
  t.is(gpu.copy_batched(from, ranges(zeros(1), {0}), {1}), {1})
  t.is(gpu.memcpy_batched(from, ranges(zeros(1), {0}), {4}), {0x3f800000})
end)

t.case("sources may share the destination's buffer, but sizes and offsets may not", function()
  local x = i32 {1, 2, 0, 0, 0, 0}
  for _, copy in ipairs {gpu.copy_batched, gpu.memcpy_batched} do
    t.fails("overlap", function() copy(ranges(numbers(6), {0}), ranges(x, {2}), x:take(1)) end)
    t.fails("overlap", function() copy(ranges(numbers(6), x), ranges(x, {2}), {1}) end)
    t.fails("overlap", function() copy(ranges(numbers(6), {0}), ranges(x, x), {1}) end)
    t.fails("overlap", function() copy({numbers(6)}, {x}, x:take(1)) end)
  end
  t.is(gpu.copy_batched(ranges(x, {0, 0}), ranges(x, {2, 4}), {2, 2}), {1, 2, 1, 2, 1, 2})
end)

t.case("there must be a range for each size", function()
  local one, two = ranges(zeros(4), {0}), ranges(zeros(4), {0, 1})
  for _, from in ipairs {one, gpu.repeats {1}, {zeros(1)}} do
    t.fails("copy_batched", function() gpu.copy_batched(from, two, {1, 1}) end)
  end
  t.fails("copy_batched", function() gpu.copy_batched(two, one, {1, 1}) end)
end)

t.case("misuse is named", function()
  local from, to = ranges(numbers(4), {0}), ranges(zeros(4), {0})
  for _, bad in ipairs {gpu.repeats {1}, ranges("x"), ranges(gpu.counting(), {0}), zeros(4), {5}} do
    t.fails("copy_batched", function() gpu.copy_batched(from, bad, {1}) end)
  end
  for _, bad in ipairs {gpu.repeats {1}, ranges("x"), ranges(numbers(4):reverse(), {0})} do
    t.fails("memcpy_batched", function() gpu.memcpy_batched(bad, to, {1}) end)
  end
  t.fails(":take(n)", function() gpu.copy_batched(from, to, gpu.constant(1)) end)
  t.fails("sizes", function() gpu.copy_batched(from, to, gpu.buffer("(u8,u8)", 1)) end)
  t.fails("(u8,u8)", function() gpu.copy_batched(from, {gpu.buffer("(u8,u8)", 1)}, {1}) end)
  t.fails("f32", function() gpu.copy_batched({zeros(1), gpu.buffer("f32", 1)}, to, {1}) end)
end)

t.case("ranges over a freed buffer are refused", function()
  local x, to = numbers(4), ranges(zeros(4), {0})
  local from = ranges(x, {0})
  x:free()
  t.fails("freed", function() gpu.copy_batched(from, to, {1}) end)
  t.fails("freed", function() gpu.copy_batched({x}, to, {1}) end)
end)

t.case("a size or an offset that is not whole names its range", function()
  local from, to = gpu.ranges(gpu.counting(), {0, 0}), gpu.buffer("i64", 8)
  t.fails("range 1 has the size 1.5,", function()
    gpu.copy_batched(from, gpu.ranges(to, {0, 4}), {1, 1.5})
  end)
  t.fails("range 1 has the offset 4.5,", function()
    gpu.copy_batched(from, gpu.ranges(to, {0, 4.5}), {1, 1})
  end)
end)

t.case("what a Lua list was uploaded to is no destination", function()
  local uploaded, to = gpu.take({1, 2}, 2), {gpu.buffer("i64", 2)}
  t.fails("its buffer [2] is a Lua list's", function()
    gpu.copy_batched(gpu.repeats {7, 8}, {to[1], uploaded}, {2, 2})
  end)
  assert(rawequal(gpu.copy_batched({uploaded}, to, {2}), to))
  t.is(to, {{1, 2}})
end)

t.case("descriptions of ranges print what they are", function()
  t.is(tostring(gpu.ranges({1, 2, 3}, {0, 2})), "ranges of i64[3] {1, 2, 3} at i64[2] {0, 2}")
  t.is(tostring(gpu.repeats {0.5}), "repeats of f64[1] {0.5}")
  t.is(tostring(gpu.ranges("x + y")), "ranges of a function")
end)
