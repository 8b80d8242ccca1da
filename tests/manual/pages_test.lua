-- Runs the Lua and the transcripts in README.md and docs/. "<!-- fragment -->" on the line before a
-- block says that it cannot run.
local examples = require "examples"
local project = require "project"
local t = require "check"
local transcript = require "transcript"

local command = project.command

local function add_cases(path)
  local scripts, fragments, typed = {shared = true}, {}, {}
  for _, block in ipairs(examples.blocks_of(path)) do
    if block.language == "lua" then
      table.insert(block.is_fragment and fragments or scripts, block)
    elseif not block.is_fragment then
      transcript.read(block, typed)
    end
  end
  if #scripts > 0 then t.case(path, function() examples.play(scripts) end) end
  if #typed > 0 then t.case(path .. " at the prompt", function() transcript.check(typed) end) end
  for _, block in ipairs(fragments) do
    t.case(("%s:%d parses"):format(path, block.line), function() assert(load(block.code)) end)
  end
end

-- help_examples_test.lua runs the examples of docs/reference.md.
for _, path in ipairs(project.pages()) do
  if path ~= "docs/reference.md" then add_cases(path) end
end

t.case("the tutorial's commands", function()
  project.needs("docs/tutorial.md")
  local folder <close>, last = command.folder(), nil
  for _, block in ipairs(examples.blocks_of("docs/tutorial.md")) do
    if block.language == "lua" then project.write(folder.path .. "/squares.lua", block.code) end
    for program, rest in (block.language == "sh" and block.code or ""):gmatch("(%S+) ([^\n]+)") do
      local words = {}
      for word in rest:gmatch("%S+") do words[#words + 1] = word:gsub("'", "") end
      last = program == "gpush" and examples.gpush(folder.path, "host", words)
        or command.run {"env", "-C", folder.path, program, table.unpack(words)}
      -- Noise can pass for a regression.
      command.ends(last, words[1] == "--compare" and last.status == 1 and 1 or 0, "err")
    end
  end
  command.ends(last, last.status, "out", "Ref Time", "i32", "## Summary")
  assert(not project.read(folder.path .. "/squares.lua"):find("collect"), "the edit was not made")
end)

t.case("a transcript fails if the shell answers otherwise", function()
  local function check(code)
    transcript.check(transcript.read({place = "page", line = 1, code = code}, {}))
  end
  check("gpush> a = 1\ngpush> a + 1\n2")
  t.fails("page:2: want\n3\ngot\n2", function() check("gpush> a = 1\ngpush> a + 1\n3") end)
  t.fails("nil value", function() check("gpush> gpu.timit(print)\n1.0 us ±1%") end)
end)
