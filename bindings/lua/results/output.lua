-- Writes results to files. Each format is a module formats/ENDING.lua that returns a gpush.Format.
local import = ...
local arguments = import "util/arguments"
local file_error = import "util/file_error"
local format = import "util/format"
local lists = import "util/lists"
local origin = import "results/origin"
local report_files = import "report_files"
local say = import "util/say"
local settings = import "config/settings"

local output = {}

---@class gpush.FileView: gpush.ChartView
---@field path? string Nil for a standard stream.
---@field jsonbin? boolean Whether JSON also gets NVBench's files of samples.
---@field origin? gpush.Origin
---@field run? gpush.RunIdentity
---@field finished? boolean False if the run has not finished.

---Renders a list of results, and passes the text to `write` in any number of pieces.
---@alias gpush.Format fun(write: fun(text: string), list: gpush.Results[], view: gpush.FileView)

local EPIPE = 32
local STANDARD_STREAMS = {stdout = true, stderr = true}

local FORMAT = arguments.one_of(report_files.formats())

local PATH = arguments.rule("the name of a file", function(path)
  return type(path) == "string" and path:find("^[^\0]*[^\0/]$")
end)

local function cannot_write(path, why) file_error.raise("cannot write %s: %s", path, why) end

local function raise_if(failure)
  if failure then file_error.raise("%s", failure) end
end

-- A closed pipe is not a failure: a reader such as `head` has just stopped reading.
local function write_stream(name, render)
  local function check(ok, why, code)
    if not ok and code ~= EPIPE then cannot_write("to " .. name, why) end
  end
  render(function(text) check(io[name]:write(text)) end)
  check(io[name]:flush())
end

-- Rejects "~/" because missing folders are created, and nobody wants a folder named "~".
local function check_name(path)
  if not PATH.accepts(path) then cannot_write(("'%s'"):format(path), "it names no file") end
  if path:find("^~/") then
    cannot_write(path, "only a shell expands ~; write the folder in full")
  end
end

-- A benchmark that did not run, as under -b or --list, has no rows and is not written.
local function with_rows(list)
  return lists.filter(list, function(results) return #results.rows > 0 end)
end

local function renderer_of(list, ending, view)
  view.origin = origin.of(list)
  return function(write, path)
    view.path = path
    view.jsonbin = view.jsonbin or lists.set(settings.given.jsonbin or {})[path]
    import("formats/" .. ending)(write, with_rows(list), view)
  end
end

local function write_file(path, render)
  if STANDARD_STREAMS[path] then return write_stream(path, render) end
  check_name(path)
  local file <close> = report_files.atomic_file()
  raise_if(file:open(path))
  render(function(text) raise_if(file:write(text)) end, path)
  raise_if(file:commit())
end

local function check_file(path)
  check_name(path)
  raise_if(report_files.check(path))
end

---Whether the path is a standard stream, a pipe, a device or a descriptor, which can be written
---only once.
---@param path string
---@return boolean
function output.is_stream(path)
  return STANDARD_STREAMS[path] or path:find("^/dev/fd/") ~= nil or report_files.is_stream(path)
end

---Tests whether a file can be written, and creates its missing folders.
---@param path string
---@return string? reason Why the file cannot be written, if it cannot.
function output.why_unwritable(path)
  if STANDARD_STREAMS[path] then return nil end
  return (select(2, file_error.catch(check_file, path)))
end

---@param path string A path, "stdout" or "stderr".
---@param render fun(write: fun(text: string)) Passes the file's text to `write`, in any pieces.
function output.write_text(path, render)
  local _, failure = file_error.catch(write_file, path, render)
  if failure then error(failure, 0) end
end

---@param list gpush.Results[]
---@param ending string The format's name, such as "json".
---@param path string
---@param about {run: gpush.RunIdentity?, finished: boolean?}
function output.write(list, ending, path, about)
  local view = {caller = "save", run = about.run, finished = about.finished}
  output.write_text(path, renderer_of(list, ending, view))
end

---Checks the arguments of a method `save`.
---@param rules table<string, gpush.Rule> For its options. That of `format` lists the formats.
---@param path string
---@param options? table
---@return string ending The name of the chosen format.
function output.check_save(rules, path, options, ...)
  arguments.check("save", "the path", path, PATH)
  arguments.check_options("save", options, rules)
  arguments.check_no_more("save", 3, ...)
  local ending = options and options.format or format.lower(path:match("%.(%w+)$") or "")
  if not rules.format.accepts(ending) then
    arguments.raise("save", "the path must end in one of .%s, got '%s'",
      table.concat(rules.format.choices, ", ."), path)
  end
  return ending
end

---Writes a file for a method `save`.
---@param path string
---@param render fun(write: fun(text: string)) Passes the file's text to `write`, in any pieces.
function output.save_text(path, render)
  local _, failure = file_error.catch(write_file, path, render)
  if failure then arguments.raise("save", "%s", failure) end
end

-- Running a script with --list or -b must not wipe out results that it saved before.
local function keeps_old_file(list, path)
  if #with_rows(list) > 0 or not report_files.exists(path) then return false end
  say("no state has run, so %s is left as it is", path)
  return true
end

---Implements results:save.
---@param list gpush.Results[]
---@param path string
---@param options? {format?: string, x?: string, y?: string, jsonbin?: boolean}
function output.save(list, path, options, ...)
  local rules = {format = FORMAT, x = import("plot/figures").X_RULE, y = arguments.string,
    jsonbin = arguments.boolean}
  local ending = output.check_save(rules, path, options, ...)
  options = options or {}
  if options.jsonbin and (ending ~= "json" or output.is_stream(path)) then
    arguments.raise("save", "jsonbin needs a JSON file, beside which it makes a folder")
  end
  local view = {caller = "save", x = options.x, y = options.y, jsonbin = options.jsonbin}
  local shard = settings.given.shard
  if shard and list[1] and not list[1].origin then
    say("warning: %s gets only the states of shard %d/%d", path, shard.index, shard.count)
  end
  if not keeps_old_file(list, path) then output.save_text(path, renderer_of(list, ending, view)) end
end

return output
