-- What gpu.configure has been given, and so what the command line asks for. configure.lua checks
-- and fills it in.

---@class gpush.Settings
---@field given table<string, any> By the option's name.
---@field overrides table<string, any> Those that win over a script's options for a measurement.
---@field files {format: string, path: string}[] Where results go.
---@field in_shell? boolean Whether the host is the gpush program.
local settings = {given = {}, overrides = {}, files = {}}

return settings
