-- The disk cache when processes share it, and when its disk fails. All on the host back end.
local t = require "check"
local command = require "command"
local hindrance = require "hindrance"

local WORK = [[
  assert(gpu.counting(5)[2] == 7)
  print(gpu.cache_stats().compiles)
]]
local TWICE = WORK .. "gpu.clear_all_caches {disk = false}" .. WORK
local NOT_KEPT = "compiled code will not be kept"

local function words_for(script, cache, ...)
  return {"-e", script, env = {"GPUSH_BACKEND=host", "GPUSH_CACHE_DIR=" .. cache, ...}}
end

local function run(...) return command.gpush(words_for(...)) end

-- Runs a shell script, in which $0 is gpush.
local function shell(script, ...) return command.run {"sh", "-c", script, command.program, ...} end

local function must(words) command.prints(command.run(words), "") end

local function list(folder, name, format)
  return command.run {"find", folder, "-name", name, "-printf", format}.out
end

t.case("eight processes fill it at once, also while they prune it", function()
  local script <close> = command.file([[
    for i = 1, 4 do
      local n = (i + arg[1]) % 4
      assert(gpu.counting():transform("x * 10 + " .. n)[3] == 30 + n)
    end
    print(gpu.cache_stats().compiles)
  ]])
  local START = [[
    export GPUSH_BACKEND=host GPUSH_CACHE_DIR="$2/new/cache" GPUSH_CACHE_SIZE=$3
    for i in $4; do "$0" "$1" $i || echo failed >&2 & done
    wait
  ]]
  local function fill(folder, size)
    local result = shell(START, script.path, folder, size, "1 2 3 4 5 6 7 8")
    t.is({result.err, select(2, result.out:gsub("\n", ""))}, {"", 8})
    t.is(list(folder, ".gpush-*", "%f "), ".gpush-tally ")
  end
  local roomy <close> = command.folder()
  local tight <close> = command.folder()
  fill(roomy.path, "1G")
  command.prints(shell(START, script.path, roomy.path, "1G", "1"), "0\n")
  local entry_bytes = tonumber(list(roomy.path, "*.gpush", "%s "):match("%d+"))
  fill(tight.path, 3 * entry_bytes // 1024 .. "K")
end)

t.case("its folders and files are private, whatever the umask", function()
  local folder <close> = command.folder()
  command.prints(shell([[umask 0; GPUSH_CACHE_DIR="$1/a/b" "$0" --backend host -e "$2"]],
    folder.path, WORK), "1\n")
  t.is(list(folder.path .. "/a", "*", "%m "), "700 700 600 600 ")
end)

t.case("an entry that others could have changed is rebuilt", function()
  local folder <close> = command.folder()
  command.prints(run(WORK, folder.path), "1\n")
  local entry, copy = list(folder.path, "*.gpush", "%p"), folder.path .. "/copy"
  must {"cp", entry, copy}
  for _, change in ipairs {{"chmod", "g+w", entry}, {"ln", "-sf", copy, entry}} do
    must(change)
    command.prints(run(TWICE, folder.path), "1\n1\n")
    t.is(list(folder.path, "*.gpush", "%y %m"), "f 600")
  end
end)

t.case("another user's folder is not used", function()
  local folder <close> = command.folder()
  local is_root = command.run {"id", "-u"}.out == "0\n"
  if is_root and command.run {"chown", "1", folder.path}.status ~= 0 then t.skip("needs chown") end
  local result = run(TWICE, is_root and folder.path or "/usr")
  command.prints(result, "1\n2\n")
  hindrance.says_once(result, 0, NOT_KEPT, "belongs to another user", "GPUSH_CACHE_DIR can name")
end)

-- Runs gpush so that file permissions apply. As root, that means dropping CAP_DAC_OVERRIDE.
local function run_obeying_permissions(script, cache)
  local line = {"env", "GPUSH_CACHE_DIR=" .. cache, command.program, "--backend=host", "-e", script}
  if command.run {"test", "-w", cache}.status ~= 0 then return command.run(line) end
  local function as_plain_root(...)
    return command.run {"setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override", ...}
  end
  if as_plain_root("test", "!", "-w", cache).status ~= 0 then t.skip("root needs setpriv") end
  return as_plain_root(table.unpack(line))
end

t.case("a read-only cache is still read, with one warning that new code is not kept", function()
  local folder <close> = command.folder()
  command.prints(run(WORK, folder.path), "1\n")
  must {"chmod", "-R", "a-w", folder.path}
  local _ <close> = setmetatable({}, {__close = function() must {"chmod", "u+w", folder.path} end})
  t.is(run_obeying_permissions(WORK, folder.path), {status = 0, out = "0\n", err = ""})
  local script = "print(gpu.constant(1.5)[0], gpu.constant(2)[0])"
  local result = run_obeying_permissions(script, folder.path)
  command.prints(result, "1.5\t2\n")
  hindrance.says_once(result, 0, NOT_KEPT, "Permission denied")
end)

t.case("a full disk gives one warning, and leaves no partial entry", function()
  local machine <close> = hindrance.new()
  local cache = machine.path .. "/cache"
  local result = machine.gpush(words_for(TWICE, cache, "FULL=" .. cache))
  command.prints(result, "1\n2\n")
  hindrance.says_once(result, 0, NOT_KEPT, "No space left on device; free some space")
  t.is(command.run {"ls", "-A", cache}.out, ".gpush-tally\n")
end)

t.case("gpush runs with no home, a bad size, or a missing TMPDIR", function()
  local folder <close> = command.folder()
  for text, result in pairs {
    ["none of GPUSH_CACHE_DIR"] = run(TWICE, "", "XDG_CACHE_HOME=", "HOME="),
    ["cannot make /dev/null/"] = run(TWICE, "", "XDG_CACHE_HOME=", "HOME=/dev/null"),
    ["got 'big'"] = run(TWICE, folder.path, "GPUSH_CACHE_SIZE=big"),
  } do
    command.prints(result, "1\n2\n")
    hindrance.says_once(result, 0, NOT_KEPT, text)
  end
  command.prints(run(WORK, folder.path, "TMPDIR=" .. folder.path .. "/missing"), "1\n")
end)

local function make_compiler(folder, body)
  local path = folder .. [[/a "compiler's" $name]]
  local file = assert(io.open(path, "w"))
  assert(file:write('#!/bin/sh\n[ "$1" = --version ] && exit\n', body)):close()
  must {"chmod", "+x", path}
  return "GPUSH_CXX=" .. path
end

t.case("what a killed compile leaves is removed by a later one", function()
  local folder <close> = command.folder()
  local cache, temporaries = folder.path .. "/cache", "TMPDIR=" .. folder.path
  local killer = make_compiler(folder.path, 'echo >"$TMPDIR/part.s"; kill -KILL $PPID')
  t.is(run(WORK, cache, temporaries, killer).status, 128 + 9)
  local left = list(folder.path, "part.s", "%h")
  assert(left:find("/.gpush-scratch-", 1, true), left)
  must {"mkdir", folder.path .. "/.gpush-scratch-mine"}
  must {"touch", "-d", "1 hour ago", left, folder.path .. "/.gpush-scratch-mine"}
  command.prints(run(WORK, cache, temporaries), "1\n")
  t.is(list(folder.path, ".gpush-scratch-*", "%f"), ".gpush-scratch-mine")
end)

t.case("a long compile is not taken for a killed one", function()
  local folder <close> = command.folder()
  local slow = make_compiler(folder.path, [[
    touch -d "1 hour ago" .
    GPUSH_CXX= TMPDIR=$OUTER "$GPUSH" -e "$WORK" && exec c++ "$@"
  ]])
  command.prints(run(WORK, folder.path .. "/cache", slow, "TMPDIR=" .. folder.path,
    "OUTER=" .. folder.path, "WORK=" .. WORK,
    "GPUSH=" .. command.run {"realpath", "-z", command.program}.out:sub(1, -2)), "1\n")
end)
