-- Checks the man page and the bash completion against `gpush --help`.
local command = require "command"
local t = require "check"

local function sorted_options(names)
  local list, seen = {}, {}
  for name in table.concat(names, " "):gmatch("%-[%w-]+") do
    if not seen[name] then list[#list + 1], seen[name] = name, true end
  end
  table.sort(list)
  return list
end

local function options_in_help()
  local names = {}
  for line in command.gpush {"--help"}.out:gmatch("\n  (%-[^\n]*)") do
    names[#names + 1] = line:match("^%-%a, %-%-%S+") or line:match("^%S+")
  end
  assert(#names > 20)
  return sorted_options(names)
end

-- Completes the last word, in `folder`. Bash treats "=" as a word, and completes "" after it.
local function complete(words, folder)
  local result = command.run {"bash", "-c", [=[
    source scripts/completion.bash && cd "$0" || exit
    [[ $(complete -p gpush) =~ -F\ ([a-z_]+) ]] || exit
    COMP_WORDS=(gpush "$@") COMP_CWORD=$#
    word=${COMP_WORDS[-1]}
    "${BASH_REMATCH[1]}" gpush "${word#=}" "${COMP_WORDS[-2]}"
    printf '%s\n' "${COMPREPLY[@]}"
  ]=], folder or ".", table.unpack(words)}
  t.is({result.status, result.err}, {0, ""})
  local replies = {}
  for reply in result.out:gmatch("[^\n]+") do replies[#replies + 1] = reply end
  table.sort(replies)
  return replies
end

t.case("the man page has an entry for each option, and for no other", function()
  local file <close> = assert(io.open("docs/gpush.1"))
  local names = {}
  for entry in file:read("a"):gsub("\\%-", "-"):gmatch('\n%.TP\n%.BI? "?(%-[^"\n]*)') do
    names[#names + 1] = entry
  end
  t.is(sorted_options(names), options_in_help())
end)

t.case("completion offers each option, and no other", function()
  t.is(complete {"-"}, options_in_help())
  t.is(complete {"a.lua", "--cl"}, {"--clear-cache"})
end)

t.case("completion offers the values that gpush takes", function()
  for option, values in pairs {["--backend"] = {"auto", "cuda", "host"},
    ["--flush"] = {"none", "read", "write"}} do
    t.is(complete {option, ""}, values)
    t.is(complete {option, "="}, values)
    t.is(complete {option, "=", values[3]:sub(1, 1)}, {values[3]})
    for _, value in ipairs(values) do
      command.prints(command.gpush {option, value, "-e", ""}, "")
    end
  end
end)

t.case("completion offers the files that fit", function()
  local folder <close> = command.folder()
  for _, name in ipairs {"my sweep.lua", "old.json", "x.npy"} do
    assert(io.open(folder.path .. "/" .. name, "w")):close()
  end
  command.prints(command.run {"mkdir", folder.path .. "/sub"}, "")
  t.is(complete({""}, folder.path), {"my sweep.lua", "sub"})
  t.is(complete({"--compare", "old.json", ""}, folder.path), {"old.json", "sub"})
  t.is(complete({"--json", "o"}, folder.path), {"old.json"})
  t.is(complete({"--cccl", ""}, folder.path), {"sub"})
  t.is(complete({"a.lua", "x"}, folder.path), {"x.npy"})
  t.is(complete({"a.lua", "--", "-"}, folder.path), {})
  t.is(complete({"--timeout", ""}, folder.path), {})
end)
