-- How a script ends when a signal comes, or its output has nowhere to go.
local t = require "check"
local command = require "command"
local gpush, prints, ends = command.gpush, command.prints, command.ends

local PRELUDE = [[
  local stat <close> = io.open("/proc/self/stat")
  local process = stat:read("n")
  local function send(name) io.popen(("kill -%s %d"):format(name, process)):close() end
  local _ <close> = setmetatable({}, {__close = function() io.stderr:write("cleaned up\n") end})
]]

-- The tests themselves may be running under nohup.
local function run(script) return gpush {"-e", PRELUDE .. script, env = {"--default-signal"}} end

-- In the shell's line, $0 is gpush and $1 the script.
local function in_shell(line, script)
  return command.run {"bash", "-o", "pipefail", "-c", line, command.program, script}
end

t.case("a signal unwinds the script, and sets the status", function()
  for name, status in pairs {INT = 130, TERM = 143, HUP = 129} do
    local script = ("coroutine.wrap(function() send %q while true do end end)()"):format(name)
    ends(run(script), status, "err", "cleaned up", "interrupted!")
  end
end)

t.case("the second Ctrl-C ends a script that catches every error", function()
  ends(run [[
    local function press() os.execute "sleep 0.2" send "INT" while true do end end
    while true do pcall(press) end
  ]], 130, "err", "interrupted!")
end)

t.case("SIGHUP stays ignored under nohup", function()
  prints(in_shell([[trap '' HUP; "$0" -e "$1"]], PRELUDE .. "send 'HUP' print(1)"), "1\n")
end)

t.case("SIGTERM ends even a script that will not stop", function()
  t.is(run [[
    pcall(function() send "TERM" while true do end end)
    while true do os.execute "sleep 0.5" end
  ]].status, 143)
end)

t.case("a reader that leaves ends it quietly", function()
  for _, loop in ipairs {"print(1)", "io.write('1\\n')", "pcall(print, 1)"} do
    for _, line in ipairs {[["$0" -e "$1" | head -1]], [[trap '' PIPE; "$0" -e "$1" | head -1]]} do
      local result = in_shell(line, ("while true do %s end"):format(loop))
      t.is(result, {status = 141, out = "1\n", err = ""})
    end
  end
  local result = in_shell([[{ yes "$1" || true; } 2>&- | "$0" -i | head -1 >/dev/null]], "1")
  t.is(result, {status = 141, out = "", err = ""})
end)

t.case("another broken pipe is only a failed write", function()
  local script = "local pipe = io.popen('true', 'w') print((pipe:write(('x'):rep(1e6))))"
  prints(gpush {"-e", script}, "nil\n")
end)

t.case("output that is lost is an error", function()
  ends(in_shell([["$0" -e "$1" >/dev/full]], "print(1)"), 1, "err", "could not write")
end)
