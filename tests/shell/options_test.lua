-- How the command line is parsed, and the flags that act before a script.
local t = require "check"
local command = require "command"
local gpush, prints, ends = command.gpush, command.prints, command.ends

local ECHO = "print(...)"
local BACKEND = "print(gpu.device().backend)"

t.case("--help lists the options and runs nothing", function()
  local result = gpush {"-e", "os.exit(7)", "--help"}
  ends(result, 0, "out", "usage: gpush", "-e CODE", "-d, --device N", "--clear-cache")
end)

t.case("-v and --version print the version and leave standard input alone", function()
  for _, flag in ipairs {"-v", "--version"} do
    local result = gpush {flag, input = "os.exit(7)"}
    t.is(result.status, 0)
    assert(result.out:match("^gpush %d+%.%d+%.%d+ %(Lua 5%.4%.%d+%)\n$"), result.out)
  end
end)

t.case("a value follows its option, or is joined to it", function()
  prints(gpush {"--backend", "host", "-e", BACKEND}, "host\n")
  prints(gpush {"--backend=host", "-e" .. BACKEND}, "host\n")
  for _, flag in ipairs {"-d0", "--device=0"} do prints(gpush {flag, "-e", "print(1)"}, "1\n") end
end)

t.case("--backend overrides the environment", function()
  prints(gpush {"--backend", "host", "-e", BACKEND, env = {"GPUSH_BACKEND=cuda"}}, "host\n")
end)

t.case("gpush's options may follow the script, which does not see them", function()
  local script = ECHO .. BACKEND
  prints(gpush {"-", "a", "--backend", "host", "b", "-d", "0", input = script}, "a\tb\nhost\n")
end)

t.case("after --, everything goes to the script", function()
  prints(gpush {"-", "a", "--", "--help", "-e", "--", input = ECHO}, "a\t--help\t-e\t--\n")
  local script <close> = command.file(ECHO)
  prints(gpush {"--", script.path, "--help"}, "--help\n")
end)

t.case("negative numbers are arguments", function()
  prints(gpush {"-", "-1", "-.5", "-", input = ECHO}, "-1\t-.5\t-\n")
end)

t.case("an unknown option is bad usage, and the nearest is named", function()
  ends(gpush {"--bakend=host"}, 2, "err", "unknown option '--bakend'", "'--backend'")
  ends(gpush {"-backend"}, 2, "err", "unknown option '-backend'", "'--backend'")
  ends(gpush {"-z"}, 2, "err", "unknown option '-z'")
  ends(gpush {"--" .. ("x"):rep(5000)}, 2, "err", "unknown option '--xxx")
  ends(gpush {"-", "--clear"}, 2, "err", "after '--'")
end)

t.case("NVBench's options lead to their counterparts", function()
  ends(gpush {"--max-noise", "1"}, 2, "err", "'--precision'")
  ends(gpush {"--min-time=1"}, 2, "err", "'--precision'")
  ends(gpush {"--run-once"}, 2, "err", "'--profile'")
  ends(gpush {"-", "-l"}, 2, "err", "--list")
  for _, devices in ipairs {"1", "0,1", "[0,1]", "all"} do
    ends(gpush {"-", "--devices", devices, input = "os.exit(7)"}, 2, "err", "--device N")
  end
  t.is(gpush {"--devices", "-", input = "os.exit(7)"}.status, 7)
end)

t.case("lua's options are refused after the script", function()
  ends(gpush {"-", "-e", "x = 1"}, 2, "err", "-e goes before the script")
end)

t.case("a missing, needless or bad value is bad usage", function()
  ends(gpush {"-e"}, 2, "err", "-e needs a value")
  ends(gpush {"--backend"}, 2, "err", "--backend needs a value")
  ends(gpush {"--devices=1"}, 2, "err", "--devices takes no value")
  ends(gpush {"--backend", "hots"}, 2, "err", "hots", "host")
  for _, value in ipairs {"", "one", "-1", "1.5", ("9"):rep(30)} do
    ends(gpush {"-d", value}, 2, "err", "-d needs a whole number")
  end
end)

t.case("--devices prints a line for each device", function()
  local result, devices = gpush {"--devices", input = "os.exit(7)"}, gpu.devices()
  t.is(select(2, result.out:gsub("\n", "")), #devices)
  for _, device in ipairs(devices) do
    ends(result, 0, "out", ("%s %d  %s, "):format(device.backend, device.index, device.name))
  end
end)

t.case("--clear-cache empties the cache, then runs what there is to run", function()
  local cache <close> = command.folder()
  local env = {"GPUSH_CACHE_DIR=" .. cache.path, "GPUSH_BACKEND=host"}
  local work = "gpu.sequence(gpu.buffer('i32', 4)) print(gpu.cache_stats().compiles > 0)"
  prints(gpush {"-e", work, env = env}, "true\n")
  prints(gpush {"-e", work, env = env}, "false\n")
  prints(gpush {"--clear-cache", "-e", work, env = env}, "true\n")
  ends(gpush {"--clear-cache", env = env, input = "os.exit(7)"}, 0, "err", cache.path)
  prints(gpush {"-e", work, env = env}, "true\n")
end)
