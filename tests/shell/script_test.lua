-- How the gpush program runs a script, -e and -l.
local t = require "check"
local command = require "command"
local gpush, prints, ends = command.gpush, command.prints, command.ends

t.case("the module is the global gpu", function()
  prints(gpush {"-e", "print(type(gpu), gpu == require 'gpush', gpush)"}, "table\ttrue\tnil\n")
end)

t.case("-e and -l run in order, before the script", function()
  local define = "package.preload.m = function() return x + 1 end"
  local words = {"-e", define, "-e", "x = 1", "-l", "m", "-ln=m", "-", input = "print(m, n)"}
  prints(gpush(words), "2\t2\n")
end)

t.case("arg is as in lua", function()
  local script <close> = command.file("print(#arg, table.concat(arg, ' ', -3))")
  local want = ("2\t%s -e x=1 %s a b\n"):format(command.program, script.path)
  prints(gpush {"-e", "x=1", script.path, "a", "--backend=host", "b"}, want)
  prints(gpush {"-e", "print(arg[0], arg[1])"}, command.program .. "\t-e\n")
end)

t.case("input that is no terminal is run as a script", function()
  prints(gpush {input = "#!/usr/bin/env gpush\nprint(1 + 1)"}, "2\n")
end)

t.case("-e leaves standard input alone", function()
  prints(gpush {"-e", "print(1)", input = "print(2)"}, "1\n")
end)

t.case("-i enters the REPL after the script", function()
  local script <close> = command.file("x = 40")
  ends(gpush {"-i", script.path, input = "x + 2\n"}, 0, "out", "gpush> ", "42\n")
end)

t.case("an error exits with 1 and a traceback, and nothing more runs", function()
  local result = gpush {"-e", "local function f() error('boom') end f()", "-e", "print(1)"}
  ends(result, 1, "err", "gpush: (command line):1: boom", "stack traceback:", "in local 'f'")
  t.is(result.out, "")
end)

t.case("an error need not be a string", function()
  local raise = "error(setmetatable({}, {__tostring = function() return 'custom' end}))"
  ends(gpush {"-e", raise}, 1, "err", "gpush: custom")
  ends(gpush {"-e", "error()"}, 1, "err", "gpush: nil")
end)

t.case("what cannot be loaded exits with 1", function()
  ends(gpush {"no/such.lua"}, 1, "err", "cannot open no/such.lua")
  ends(gpush {"-", input = "\nx = = 1"}, 1, "err", "stdin:2:")
  ends(gpush {"-l", "no_such_module"}, 1, "err", "module 'no_such_module' not found")
end)

t.case("the state is closed at the end", function()
  prints(gpush {"-e", "x = setmetatable({}, {__gc = function() print 'closed' end})"}, "closed\n")
end)

t.case("plain Lua touches no device", function()
  local env = {"GPUSH_BACKEND=cuda", "CUDA_VISIBLE_DEVICES=-1"}
  t.is(gpush {"-e", "x = 1", env = env}, {status = 0, out = "", err = ""})
  t.is(gpush {"-e", "gpu.device()", env = env}.status, 1)
end)

t.case("a script may reuse the name gpu", function()
  prints(gpush {"-e", "gpu = 1", "-e", "print(gpu)"}, "1\n")
end)

t.case("a device fault is raised at the end of the chunk that queued it", function()
  local fault = "gpu.copy(gpu.counting():transform('1 // x'), gpu.buffer('i64', 4))"
  ends(gpush {"-", input = fault}, 1, "err", "stdin:1", "copy", "by zero")
  local result = gpush {"-e", fault, "-e", "print(1)"}
  ends(result, 1, "err", "(command line):1")
  t.is(result.out, "")
end)

t.case("failed benchmark states exit with 1, after everything has run", function()
  local set = "debug.getregistry()['gpush.failed_states'] = "
  ends(gpush {"-e", set .. 2, "-e", "print 'went on'"}, 1, "out", "went on")
  prints(gpush {"-e", set .. 0}, "")
end)

t.case("a script may have a #! line, a BOM and CRLF, and its lines keep their numbers", function()
  for _, start in ipairs {"#!/usr/bin/env gpush", "\u{FEFF}", "\u{FEFF}#!/usr/bin/env gpush"} do
    local text = start .. "\r\nprint(#[[a\r\nb]])\r\nerror('boom')\r\n"
    local script <close> = command.file(text)
    for _, words in ipairs {{script.path}, {input = text}, {"-", input = text}} do
      local result = gpush(words)
      ends(result, 1, "err", ":4: boom", "stack traceback:")
      t.is(result.out, "3\n")
    end
  end
end)

t.case("init.lua is for the REPL alone, and piped lines leave no history", function()
  local folder <close> = command.folder()
  local env = {"XDG_CONFIG_HOME=" .. folder.path, "XDG_STATE_HOME=" .. folder.path}
  command.run {"sh", "-c", 'mkdir "$0" && echo "x = 42" >"$0/init.lua"', folder.path .. "/gpush"}
  prints(gpush {"-e", "print(x, help)", env = env}, "nil\tnil\n")
  prints(gpush {input = "print(x)", env = env}, "nil\n")
  ends(gpush {"-i", input = "x\n", env = env}, 0, "out", "42\n")
  prints(command.run {"ls", folder.path .. "/gpush"}, "init.lua\n")
end)

t.case("-i takes piped lines as they are, and shows no colour", function()
  local input = "local a\t= 1 +\r\n2\r\n{a, io.read()}\nread me\nerror('boom')\na"
  local result = gpush {"-i", input = input, env = {"TERM=xterm", "XDG_CONFIG_HOME=/dev/null"}}
  t.is(result.status, 0)
  t.is(result.out:match("\n(.*)"),
    'gpush>   ...> gpush> {3, "read me"}\ngpush> gpush> 3\ngpush> \n')
  t.is(result.err, "stdin:1: boom\n")
end)

t.case("coroutines behave as in lua", function()
  local script <close> = command.file [[
    local function try(f) print(select(2, pcall(f))) end
    local co = coroutine.create(function(...) print(coroutine.yield(...)) error({}) end)
    print(coroutine.resume(co, 1, nil, 3))
    print((coroutine.resume(co, nil)), coroutine.resume(co))
    print(coroutine.close(coroutine.create(print)), coroutine.resume(coroutine.running()))
    local once = coroutine.wrap(function(a) return a, coroutine.yield() end)
    print(select("#", once(1)), once(2, nil))
    try(function() once() end)
    try(function() coroutine.wrap(function() error("boom") end)() end)
    try(function() coroutine.wrap(error)(42) end)
    try(function() coroutine.resume(1) end)
    try(function() coroutine.wrap() end)
    try(function() coroutine.close(coroutine.running()) end)
  ]]
  local stock = command.run {command.stock_lua, script.path}
  ends(stock, 0, "out", "cannot resume dead coroutine")
  prints(gpush {script.path}, stock.out)
end)
