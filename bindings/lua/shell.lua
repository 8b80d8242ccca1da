-- What the gpush program needs of the library beyond its API.
local import = ...
local record = import "results/record"
local selection = import "sweep/selection"
local settings = import "config/settings"
local usage = import "util/usage"

local shell = {}

---Ends a run: writes the files, and reports each -a and -b that matched nothing.
---@param complete boolean Whether the script ran to its end, and so showed all its benchmarks.
---@return boolean written
---@return boolean bad_usage
function shell.finish(complete)
  local written, complaints = record.finish(), complete and selection.unmatched() or {}
  for _, complaint in ipairs(complaints) do io.stderr:write("gpush: ", complaint, "\n") end
  return written, usage.raised or #complaints > 0
end

---Prints the comparison of two JSON files.
---@param reference string
---@param new string
---@return boolean regressed
function shell.compare(reference, new)
  local limits = {threshold = settings.given.threshold}
  local comparison = import("results/collection").compare(reference, new, limits)
  local text = tostring(comparison)
  if not settings.given.quiet then io.stdout:write((text:gsub("\n*$", "\n", 1))) end
  return comparison.regressed
end

return shell
