std = "lua54"
max_line_length = 100

-- The shell sets `gpu`. The module's own Lua also runs in hosts that do not.
for _, folder in ipairs {"examples", "scripts", "tests"} do
  files[folder] = {read_globals = {gpu = {other_fields = true}}}
end
