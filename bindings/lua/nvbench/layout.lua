-- How a result file is cut into parts, which Jansson reads and writes one at a time, so that a file
-- of any size takes little memory. Reader and writer both keep to the limits here.
local layout = {}

layout.MAX_BYTES = 4 << 30
layout.MAX_PART_BYTES = 32 << 20
layout.MAX_PARTS = 1000000

---A plan is for an object, whose keys may have plans of their own, or for a list. What has no plan
---is one part.
---@class gpush.Plan
---@field keys? table<string, gpush.Plan>
---@field is_list? boolean
---@field item? gpush.Plan
---@field is_lazy? boolean A function that gives the value stands in its place.

local function list_of(item) return {is_list = true, item = item} end

---@type gpush.Plan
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
