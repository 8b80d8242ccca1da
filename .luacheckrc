std = "lua54"
max_line_length = 100

-- The shell sets `gpu`. The module's own Lua also runs in hosts that do not.
for _, folder in ipairs {"examples", "scripts", "tests"} do
  files[folder] = {read_globals = {gpu = {other_fields = true}}}
end

-- Declarations with no bodies, whose annotations cannot be broken into lines.
files["scripts/definitions"] = {
  globals = {"gpu"}, unused = false, unused_args = false, max_line_length = false,
}
