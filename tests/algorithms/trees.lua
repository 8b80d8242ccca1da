-- Random iterator trees. Each new tree costs a compile. Laying a tree out again, with another
-- length, alignments, steps, indices and captured values, compiles nothing.
--
-- A layout mirrors each of its buffers in a Lua list. `set(i, item)` changes the mirrors as writing
-- item `i` would, and `build()` uploads them and gives the iterator. So items set before the build
-- are an input, and items set after it are what an output should come to hold.
local gpu = require "gpush"
local model = require "model"
local t = require "check"

local trees = {}

local random = math.random
local MAX_PADDING = 19
local kinds, draw = {}, nil

local function is_tuple(type) return type:sub(1, 1) == "(" end
local function is_integer(type) return type:find("^[iu]") ~= nil end

local function tree(name, parts, lay_out)
  local texts = model.map(parts, function(part) return part.text end)
  return {text = ("%s(%s)"):format(name, table.concat(texts, ", ")), lay_out = lay_out}
end

local function build_with(layout, items)
  for i = 1, #items do layout.set(i - 1, items[i]) end
  return layout.build()
end

-- The padding on both sides misaligns the buffer, and shows a write beyond its ends.
local function buffer(type)
  return {text = type, lay_out = function(n, mirrors)
    local before = random(3) == 1 and 0 or random(MAX_PADDING)
    local junk, mirror = model.items(type, 7), {}
    for i = 1, before + n + random(0, MAX_PADDING) do mirror[i] = junk[i % 7 + 1] end
    return {
      set = function(i, item) mirror[before + i + 1] = item end,
      build = function()
        local whole = gpu.buffer(type, mirror)
        mirrors[#mirrors + 1] = {buffer = whole, items = mirror}
        return whole:slice(before, n)
      end,
    }
  end}
end

-- Defines a kind of node that only moves items. `plan(n)` returns the length of its child, a
-- function from item `i` to its position in the child, and a function that wraps the child.
local function moving(name, plan)
  kinds[name] = function(type, use, depth)
    local part = draw(type, use, depth)
    return tree(name, {part}, function(n, mirrors)
      local length, place, wrap = plan(n)
      local inner = part.lay_out(length, mirrors)
      return {
        set = function(i, item) inner.set(place(i), item) end,
        build = function() return wrap(inner.build()) end,
      }
    end)
  end
end

moving("slice", function(n)
  local first = random(0, MAX_PADDING)
  return first + n + random(0, 3), function(i) return first + i end,
    function(x) return x:slice(first, n) end
end)

moving("reverse", function(n) return n, function(i) return n - 1 - i end, gpu.reverse end)

moving("strided", function(n)
  local step = random(3)
  return math.max(n * step - random(0, step - 1), 0), function(i) return i * step end,
    function(x) return x:strided(step) end
end)

moving("shuffled", function(n)
  local indices = gpu.shuffle(n, random(1000))
  local places = indices:totable()
  return n, function(i) return places[i + 1] end, function(x) return x:permutation(indices) end
end)

moving("counted", function(n)
  local last = n + random(0, 3)
  return last + 1, function(i) return last - i end,
    function(x) return x:permutation(gpu.counting(last, -1):take(n)) end
end)

moving("captured", function(n)
  return n, function(i) return i end,
    function(x) return gpu.counting():transform(function(i) return x[i] end, x.type):take(n) end
end)

function kinds.permutation(type, use, depth)
  local part, indices = draw(type, use, depth), draw(model.pick {"i32", "u32", "i64"}, "read", 1)
  return tree("permutation", {part, indices}, function(n, mirrors)
    local length = n + random(0, 3)
    local places = model.front(model.shuffled(model.list(length, function(i) return i - 1 end)), n)
    local inner = part.lay_out(length, mirrors)
    return {
      set = function(i, item) inner.set(places[i + 1], item) end,
      build = function()
        return inner.build():permutation(build_with(indices.lay_out(n, mirrors), places))
      end,
    }
  end)
end

local function zip(head, tail)
  return tree("zip", {head, tail}, function(n, mirrors)
    local first, rest = head.lay_out(n, mirrors), tail.lay_out(n, mirrors)
    return {
      set = function(i, item)
        first.set(i, item[1])
        if #item == 2 then rest.set(i, item[2]) else rest.set(i, {table.unpack(item, 2)}) end
      end,
      build = function() return gpu.zip(first.build(), rest.build()) end,
    }
  end)
end

local function draw_tail(type, use, depth)
  return draw(model.type_of {table.unpack(model.fields(type), 2)}, use, depth)
end

function kinds.zip(type, use, depth)
  return zip(draw(model.fields(type)[1], use, depth), draw_tail(type, use, depth))
end

function kinds.discard(type, use, depth)
  local discard = {text = "discard", lay_out = function()
    return {set = function() end, build = gpu.discard}
  end}
  return zip(discard, draw_tail(type, use, depth))
end

local function reversal(count)
  local names = model.list(count, function(i) return "v" .. i end)
  return load(("return function(%s) return %s end")
    :format(table.concat(names, ", "), table.concat(model.reverse(names), ", ")))()
end

-- A device function that is its own inverse, and the same function of a whole item.
local function involution(type)
  if is_tuple(type) then return reversal(#model.fields(type)), model.reverse end
  local mask = random(127)
  local f = type == "bool" and function(v) return not v end
    or is_integer(type) and function(v) return v ~ mask end
    or function(v) return -v end
  return f, f
end

local function type_under_involution(type)
  if is_tuple(type) then return model.type_of(model.reverse(model.fields(type))) end
  return is_integer(type) and model.pick {type, "i64"} or type
end

local function transforming(name, wrap)
  kinds[name] = function(type, use, depth)
    local part = draw(type_under_involution(type), use, depth)
    return tree(name, {part}, function(n, mirrors)
      local inner, f, change = part.lay_out(n, mirrors), involution(type)
      return {
        set = function(i, item) inner.set(i, change(item)) end,
        build = function() return wrap(inner.build(), f, type) end,
      }
    end)
  end
end

transforming("transform", gpu.transform)
transforming("transform_output", function(out, f) return out:transform_output(f) end)

-- The unbounded generators, added to a child that stores the item minus their values.
function kinds.generated(type, use, depth)
  local part = draw("i64", use, depth)
  return tree("generated", {part}, function(n, mirrors)
    local start, step, constant = random(-99, 99), random(-9, 9), random(-99, 99)
    local inner = part.lay_out(n, mirrors)
    return {
      set = function(i, item) inner.set(i, item - (start + i * step) - constant) end,
      build = function()
        return gpu.zip(gpu.counting(start, step), inner.build(), gpu.constant(constant))
          :transform("x + y + z", type)
      end,
    }
  end)
end

local WRITABLE = {"slice", "reverse", "strided", "shuffled", "counted", "permutation", "zip"}
local NAMES = {
  both = WRITABLE,
  read = model.join(WRITABLE, {"zip", "transform", "transform", "generated", "captured"}),
  write = model.join(WRITABLE, {"zip", "transform_output", "transform_output", "discard"}),
}
local SUITS = {
  zip = is_tuple,
  discard = is_tuple,
  generated = is_integer,
  captured = function(type) return not is_tuple(type) end,
}

function draw(type, use, depth)
  if depth == 0 then return buffer(type) end
  local name = model.pick(NAMES[use])
  if SUITS[name] and not SUITS[name](type) then return draw(type, use, depth) end
  return kinds[name](type, use, depth - 1)
end

local function check_mirror(mirror)
  local got, want = mirror.buffer:totable(), mirror.items
  for i = 1, #want do
    if not model.same(got[i], want[i]) then t.is(got, want) end
  end
end

local Tree = {}
Tree.__index = Tree
function Tree:__tostring() return self.root.text end

-- Returns an iterator of `n` items that starts with `items`, and a function `expect(list)`, which
-- checks that the iterator now starts with `list`, and that nothing else in its buffers changed.
function Tree:make(n, items)
  local mirrors = {}
  local layout = self.root.lay_out(n, mirrors)
  return build_with(layout, items or {}), function(written)
    for i = 1, #written do layout.set(i - 1, written[i]) end
    for _, mirror in ipairs(mirrors) do check_mirror(mirror) end
  end
end

function Tree:holding(items) return self:make(#items, items) end

-- `use` is "read", "write" or "both". At depth 0, the tree is a slice of a buffer.
function trees.draw(type, use, depth) return setmetatable({root = draw(type, use, depth)}, Tree) end

return trees
