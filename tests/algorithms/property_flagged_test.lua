-- select_flagged against the model, through random iterator trees.
local model = require "model"
local selecting = require "select_cases"

local SET = {bool = {true}, u8 = {1, 2, 128, 255}, i64 = {-1, 1 << 32}, f32 = {0.25, -1.0}}
local CLEAR = {bool = false, u8 = 0, i64 = 0, f32 = 0.0}

local function prepare_flagged(shape)
  local type = ({"bool", "u8", "i64", "f32"})[shape.index % 4 + 1]
  local tree = shape.tree("read", type)
  return function(n)
    local items = model.items(shape.type, n)
    local flags = model.map(model.pattern(n), function(is_set)
      return is_set and model.pick(SET[type]) or CLEAR[type]
    end)
    return items, model.select_flagged(items, flags),
      function(x, options) return x:select_flagged(tree:holding(flags), options) end
  end
end

selecting.into_outputs("select_flagged", {gpush = 4, cub = 2}, prepare_flagged)
selecting.in_place("select_flagged", {gpush = 3, cub = 1}, prepare_flagged)
