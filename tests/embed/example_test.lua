-- examples/embed. On a GPU its memory comes from cudaMalloc.
local command = require "command"
local t = require "check"

local example = os.getenv("GPUSH_TEST_EXAMPLE")
  or command.program:match("^(.*)/") .. "/tests/embed/example"

local function run(script)
  local file <close> = command.file(script)
  return command.run {example, file.path}
end

t.case("the host reads what the script selected from its memory", function()
  local highest = {}
  for i = 0, 9999 do
    if i * 7919 % 10000 >= 9997 then highest[#highest + 1] = i * 7919 % 10000 end
  end
  command.prints(command.run {example, "examples/embed/filter.lua"},
    ("Lua got 10000 items of i32 on %s\nC got 3 items of i32: %s\n")
      :format(gpu.device().name, table.concat(highest, " ")))
end)

t.case("the script may write the host's memory", function()
  command.prints(run "return (...):sequence(5)",
    "C got 10000 items of i32: 5 6 7 8 9 10 11 12 ...\n")
end)

t.case("the script's errors reach the host", function()
  command.ends(run "error('no good')", 1, "err", "embed: ", "no good")
  command.ends(run "return 1", 1, "err", "must be a buffer, got 1")
  command.ends(run "return (...):transform('1 // x'):collect()", 1, "err", "division")
end)
