-- Writes results to files. Each file of formats/ is a format, named as its files end, and returns
-- a gpush.Format.
local import = ...
local arguments = import "arguments"
local report_files = import "report_files"

local output = {}

---@alias gpush.Format fun(list: gpush.Results[], view: gpush.View): string

local FORMAT = arguments.one_of(report_files.formats())

local PATH = arguments.rule("the name of a file", function(path)
  return type(path) == "string" and path:find("^[^\0]*[^\0/]$")
end)

-- A benchmark that was left out has no rows, and no place in a file.
local function with_rows(list)
  local kept = {}
  for _, results in ipairs(list) do
    if #results.rows > 0 then kept[#kept + 1] = results end
  end
  return kept
end

local function render(list, format, view)
  return import("formats/" .. format)(with_rows(list), view)
end

local function put(path, text)
  if path ~= "stdout" then return report_files.replace(path, text) end
  local ok, why = io.stdout:write(text)
  if ok then ok, why = io.stdout:flush() end
  return not ok and "cannot write to stdout: " .. why or nil
end

---Raises an error unless the file can be written. Makes its missing folders.
---@param path string
function output.check(path)
  if path == "stdout" then return end
  if not PATH.accepts(path) then error(("cannot write '%s': it names no file"):format(path), 0) end
  local failure = report_files.check(path)
  if failure then error(failure, 0) end
end

---@param list gpush.Results[]
---@param format string
---@param path string Or "stdout".
function output.write(list, format, path)
  arguments.check("save", "format", format, FORMAT)
  local failure = put(path, render(list, format, {caller = "save"}))
  if failure then error(failure, 0) end
end

---What `gpush --compare` prints, and whether it must fail.
---@param ref_path string
---@param new_path string
---@param limits? gpush.Limits
---@return string text
---@return boolean regressed
function output.compare_files(ref_path, new_path, limits)
  local comparison = import("collection").compare(ref_path, new_path, limits)
  return tostring(comparison), comparison.regressed
end

local function format_of(path)
  local ending = (path:match("%.(%w+)$") or ""):lower()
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
  local text = render(list, options.format or format_of(path), view)
  local failure = not keeps_old_file(list, path) and put(path, text)
  if failure then arguments.raise("save", "%s", failure) end
end

return output
