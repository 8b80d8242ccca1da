-- Runs the example of every entry of the help, and so those of docs/reference.md.
local examples = require "examples"
local project = require "project"
local t = require "check"

local catalog = project.import "help/catalog"

for _, topic in ipairs(catalog.topics) do
  t.case(topic.title, function()
    local blocks = {}
    for _, entry in ipairs(topic.entries) do
      assert(entry.example or entry.kind ~= "function", entry.name .. " has no example")
      blocks[#blocks + 1] = entry.example and {place = entry.name, line = 1, code = entry.example}
    end
    examples.play(blocks)
  end)
end

local function play(...)
  local blocks = {shared = true}
  for i, code in ipairs {...} do blocks[i] = {place = "page", line = 10 * i, code = code} end
  examples.play(blocks)
end

t.case("an example fails if it raises, faults or prints something else", function()
  t.fails("page:21: printed 2, and not 3", function() play("local a = 2", "\nprint(a) --> 3") end)
  t.fails("page:10: printed nothing", function() play("local a = 2 --> 2") end)
  t.fails("page:10: buffer: unknown type", function() play("gpu.buffer('i33', 1)") end)
  t.fails("by zero", function() play("gpu.transform({1, 0}, '6 // x'):collect()") end)
end)
