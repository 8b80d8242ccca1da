-- Prints a benchmark's table, and its plot under --plot.
local import = ...
local lists = import "util/lists"
local record = import "results/record"
local settings = import "config/settings"

local printing = {}

local function put(stream, text)
  stream:write(text, "\n\n")
  stream:flush()
end

local function has_time(row) return row.time and row.time.median end

---Whether the settings leave out tables.
---@return boolean
function printing.is_quiet() return settings.given.quiet or record.takes_stdout() end

---@param results gpush.Results All its rows are finished.
---@param is_quiet boolean
function printing.show(results, is_quiet)
  if #results.rows > 0 and not is_quiet then put(io.stdout, tostring(results)) end
  if settings.given.plot and lists.find(results.rows, has_time) then
    put(record.takes_stdout() and io.stderr or io.stdout, results:plot {})
  end
end

return printing
