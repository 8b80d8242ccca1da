-- How a JSON result file is divided into parts, such as one state. Jansson reads or writes one part
-- at a time, so a file of any size takes little memory. The reader and the writer both enforce the
-- limits given here.
local layout = {}

layout.MAX_BYTES = 4 << 30
layout.MAX_PART_BYTES = 32 << 20
layout.MAX_PARTS = 1000000

---Describes an object or a list that is divided further. A value with no layout is a single part.
---@class gpush.Layout
---@field keys? table<string, gpush.Layout> For an object: the layouts of its values.
---@field is_list? boolean
---@field item? gpush.Layout For a list: the layout of each item.
---@field is_lazy? boolean The value is one part, and in Lua it is a function that returns the part.

local function list_of(item) return {is_list = true, item = item} end

---@type gpush.Layout
layout.FILE = {keys = {
  benchmarks = list_of {keys = {
    axes = list_of {keys = {values = list_of(nil)}},
    states = list_of {is_lazy = true},
  }},
}}

layout.TOO_LARGE = ("a result file may have %d GiB"):format(layout.MAX_BYTES >> 30)
layout.PART_TOO_LARGE = ("a state or any other part of a result file may have %d MiB")
  :format(layout.MAX_PART_BYTES >> 20)
layout.TOO_MANY_PARTS = ("a result file may have %d states, axis values and other parts")
  :format(layout.MAX_PARTS)

return layout
