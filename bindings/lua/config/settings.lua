-- The current values of the settings, from the command line and from gpu.configure. configure.lua
-- checks and stores them, and config/definitions.lua lists them.

---@class gpush.Settings
---@field given table<string, any> By the setting's name. A setting that repeats holds a list.
---@field files {format: string, path: string}[] The files to which results are written.
---@field spare_json? string Set if a parent process restarts this one. If no JSON file is given,
---the run is kept in this one.
---@field script? string The code given by -e, if there is no other script.
---@field arguments? string Otherwise, any -e and -l, and the script's arguments.
---@field in_shell? boolean Whether the host is the gpush program.
local settings = {given = {}, files = {}}

return settings
