-- select against the model, through random iterator trees.
local model = require "model"
local selecting = require "select_cases"

local function prepare_select(shape)
  return function(n)
    local items, keep = selecting.items_and_predicate(shape.type, n)
    return items, model.select(items, keep), function(x, options) return x:select(keep, options) end
  end
end

selecting.into_outputs("select", {gpush = 6, cub = 2}, prepare_select)
selecting.in_place("select", {gpush = 3, cub = 1}, prepare_select)
