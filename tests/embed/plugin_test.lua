-- A C module that links the library, loaded into programs that have gpush already.
local command = require "command"
local t = require "check"

local folder = command.program:match("^(.*)/")
local plugin = folder .. "/tests/embed/plugin.so"
local use_plugin = ([[
  local describe = assert(package.loadlib(%q, "luaopen_plugin"))()
  print(describe(require("gpush").buffer("u8", 3)))
  print(pcall(describe, 7))
]]):format(plugin)
local printed = "u8\t3\n"
  .. "false\t(command line):3: gpush_get_buffer: the value must be a buffer, got 7\n"

t.case("in the shell", function() command.prints(command.gpush {"-e", use_plugin}, printed) end)

t.case("in stock Lua", function()
  -- A bundle has no links, so its gpush.so is a second copy.
  local library = io.open(folder .. "/lib/libgpush.so.0") and folder .. "/lib/libgpush.so.0"
  local find_module = ("package.cpath = %q"):format(library or command.module)
  local result = command.run {command.stock_lua, "-E", "-e", find_module, "-e", use_plugin}
  command.prints(result, printed)
end)

t.case("a second copy of the library is refused", function()
  local open_again = ("package.loadlib(%q, 'luaopen_gpush')()"):format(command.module)
  command.ends(command.gpush {"-e", open_again}, 1, "err", "another copy of the gpush library")
end)
