-- A long statement at the prompt gives the right value, for work in proportion to its length.
local t = require "check"
local command = require "command"

-- The first line, a line to repeat, and the last lines. Each sets `v` to the number of repeats.
local FORMS = {
  ["a table"] = {"v = #{", "  {1, 2.5, 'a}', k = f(3)}, -- ]] }", "}"},
  ["an expression"] = {"#{", "  true,", "}\nv = _"},
  ["a function"] = {"function g(n)", "  if f(n) then n = n + 1 end", "return n end v = g(0)"},
  ["loops"] = {"v = 0 do", "  for _ = 1, 1 do repeat v = v + 1 until true end", "end"},
  ["a sum"] = {"v = 0 +", "  f(1) + -- one", "0"},
  ["a long string"] = {"v = #[==[", "end]]?", "]==] // 7"},
  ["lines that look like help"] = {"v = #[[", "?why", "]] // 5"},
  ["a long comment"] = {"v = COUNT --[[", "end ) ' ?", "]]"},
  ["a quoted string"] = {"v = #'\\", "end\\", "' // 4"},
  ["a string with \\z"] = {"v = #\"\\z", "  }\\z ", '"'},
  ["blank lines"] = {"v =", "", "COUNT"},
  ["Windows line ends"] = {"v = #{\r", "'a\\\r\nb',\r", "}\r"},
  ["a transcript"] = {"gpush> v = #{", "  ...> 1,", "  ...> }"},
  ["%timeit"] = {"%timeit v = #{", "1,", "}"},
}

-- Counts Lua's instructions in thousands. A timed call's count varies, so it takes one sample.
local START = [[
  function f(x) return x end
  gpu.configure {min_samples = 1, timeout = 0, batch = false}
  work = 0
  debug.sethook(function() work = work + 1 end, "", 1000)
]]

local function run(input)
  return command.gpush {"-e", START, "-i", input = input, env = {"XDG_CONFIG_HOME=/dev/null"}}
end

local function work_for(form, count)
  local text = form[1] .. "\n" .. (form[2] .. "\n"):rep(count) .. form[3] .. "\n"
  local result = run(text:gsub("COUNT", count) .. "print('result', v, work)\n")
  command.ends(result, 0, "out", ("result\t%d\t"):format(count))
  assert(not result.err:find("stdin:"), result.err)
  return tonumber(result.out:match("result\t%d+\t(%d+)"))
end

for name, form in pairs(FORMS) do
  t.case(name, function()
    local short, long = work_for(form, 500), work_for(form, 2000)
    assert(long < 5 * short, ("%d thousand instructions, then %d"):format(short, long))
  end)
end

t.case("an error in a long statement names its line, and the prompt goes on", function()
  for _, wrong in ipairs {"1 1,", "(1,", "'a,", "function"} do
    local result = run("v = {\n" .. ("1,\n"):rep(98) .. wrong .. "\n}\n" .. ("v = 7\n"):rep(200)
      .. "print('result', v)\n")
    command.ends(result, 0, "out", "result\t7")
    assert(result.err:find("stdin:10[01]:"), result.err)
  end
end)
