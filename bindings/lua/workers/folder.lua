-- A private temporary folder, which is removed when it is closed.
local import = ...
local report_files = import "report_files"

local Folder = {__close = function(folder) report_files.remove_folder(folder.path) end}

---@return {path: string}
return function()
  local path, why = report_files.temporary_folder()
  return setmetatable({path = path or error(why, 0)}, Folder)
end
