-- Layouts of segments, and the models of the calls that take them.
local gpu = require "gpush"
local model = require "model"

local segmenting = {}

local random = math.random

-- Each gives the size of one segment, for an input of `n` items.
local SIZES = {
  function() return 1 end,
  function() return random(8) end,
  function() return random(0, 2) end,
  function() return random(200) end,
  function() return 32 * random(0, 16) end,
  function(n) return random(n) end,
  function(n) return n end,
  function(n) return math.floor(math.min((1 - random()) ^ (-1 / 1.1), n)) end,
}

-- Random offsets from 0 to `n`. With `has_empty`, thousands of segments in a row may be empty.
function segmenting.offsets(n, has_empty)
  local offsets, size = {0}, model.pick(SIZES)
  while offsets[#offsets] < n do
    offsets[#offsets + 1] = math.min(offsets[#offsets] + math.max(size(n), has_empty and 0 or 1), n)
  end
  for _ = 1, has_empty and random(0, 2) or 0 do
    local at, count = model.pick {1, #offsets, random(#offsets)}, model.pick {1, 31, 33, 9000}
    table.move(offsets, at, #offsets, at + count)
    for i = at + 1, at + count - 1 do offsets[i] = offsets[at] end
  end
  return offsets
end

-- The offsets as a misaligned buffer.
function segmenting.upload(type, offsets)
  return gpu.buffer(type, model.join({0}, offsets)):slice(1)
end

-- A list of the items of each segment.
function segmenting.split(items, offsets)
  return model.list(#offsets - 1, function(s)
    return table.move(items, offsets[s] + 1, offsets[s + 1], 1, {})
  end)
end

-- The lists that `f` gives for the segments, end to end.
function segmenting.each(items, offsets, f)
  local all = {}
  for _, segment in ipairs(segmenting.split(items, offsets)) do
    local part = f(segment)
    table.move(part, 1, #part, #all + 1, all)
  end
  return all
end

-- Keys that change exactly at the offsets, which have no empty segment.
function segmenting.keys(type, offsets)
  local source, keys = model.source(type), {}
  for s = 1, #offsets - 1 do
    local key = source()
    while s > 1 and model.same(key, keys[#keys]) do key = source() end
    for i = offsets[s] + 1, offsets[s + 1] do keys[i] = key end
  end
  return keys
end

return segmenting
