-- Writes results to files. Each file of formats/ is a format, named as its files end, and returns
-- a gpush.Format.
local import = ...
local arguments = import "util/arguments"
local format = import "util/format"
local lists = import "util/lists"
local refusal = import "util/refusal"
local report_files = import "report_files"

local output = {}

---It hands the file's text to `write`, in as many pieces as it likes.
---@alias gpush.Format fun(write: fun(text: string), list: gpush.Results[], view: gpush.ChartView)

local EPIPE = 32

local FORMAT = arguments.one_of(report_files.formats())

local PATH = arguments.rule("the name of a file", function(path)
  return type(path) == "string" and path:find("^[^\0]*[^\0/]$")
end)

local function refuse(path, why) refusal.raise("cannot write %s: %s", path, why) end

local function demand(failure)
  if failure then refusal.raise("%s", failure) end
end

-- A reader that has had enough, such as `head`, is no failure.
local function demand_of_stdout(ok, why, code)
  if not ok and code ~= EPIPE then refuse("to stdout", why) end
end

-- Missing folders are made, and one named ~ is never what was meant.
local function check_name(path)
  if not PATH.accepts(path) then refuse(("'%s'"):format(path), "it names no file") end
  if path:find("^~/") then refuse(path, "only a shell expands ~; write the folder in full") end
end

-- A benchmark that was left out has no rows, and no place in a file.
local function with_rows(list)
  return lists.filter(list, function(results) return #results.rows > 0 end)
end

local function write_file(list, ending, path, view)
  local function render(write) import("formats/" .. ending)(write, with_rows(list), view) end
  if path == "stdout" then
    render(function(text) demand_of_stdout(io.stdout:write(text)) end)
    return demand_of_stdout(io.stdout:flush())
  end
  check_name(path)
  local draft <close> = report_files.draft()
  demand(draft:open(path))
  render(function(text) demand(draft:write(text)) end)
  demand(draft:commit())
end

local function check_file(path)
  check_name(path)
  demand(report_files.check(path))
end

---Makes the file's missing folders.
---@param path string
---@return string? obstacle Why the file cannot be written, if it cannot.
function output.obstacle(path)
  if path == "stdout" then return nil end
  return (select(2, refusal.catch(check_file, path)))
end

---@param list gpush.Results[]
---@param ending string The format's.
---@param path string Or "stdout".
function output.write(list, ending, path)
  local _, failure = refusal.catch(write_file, list, ending, path, {caller = "save"})
  if failure then error(failure, 0) end
end

local function format_of(path)
  local ending = format.lower(path:match("%.(%w+)$") or "")
  if FORMAT.accepts(ending) then return ending end
  arguments.raise("save", "the path must end in one of .%s, got '%s'",
    table.concat(FORMAT.choices, ", ."), path)
end

-- Running a script with --list or -b must not wipe out what an earlier run saved.
local function keeps_old_file(list, path)
  if #with_rows(list) > 0 or not report_files.exists(path) then return false end
  io.stderr:write(("gpush: no state has run, so %s is left as it is\n"):format(path))
  return true
end

---results:save.
---@param list gpush.Results[]
---@param path string
---@param options? {format?: string, x?: string, y?: string}
function output.save(list, path, options, ...)
  arguments.check("save", "the path", path, PATH)
  arguments.check_options("save", options,
    {format = FORMAT, x = arguments.string, y = arguments.string})
  arguments.check_no_more("save", 3, ...)
  options = options or {}
  local view = {caller = "save", x = options.x, y = options.y}
  local ending = options.format or format_of(path)
  if keeps_old_file(list, path) then return end
  local _, failure = refusal.catch(write_file, list, ending, path, view)
  if failure then arguments.raise("save", "%s", failure) end
end

return output
