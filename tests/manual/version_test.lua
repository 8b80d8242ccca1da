-- gpush.h holds the version. The program, the man page and the changelog must agree with it.
local project = require "project"
local t = require "check"

local function first_match(path, pattern)
  project.needs(path)
  return project.read(path):match(pattern)
end

t.case("--version", function()
  t.is(project.command.gpush {"--version"}.out:match("^gpush (%S+) "), gpu.version)
end)

t.case("the man page", function()
  t.is(first_match("docs/gpush.1", '^%.TH [^\n]* "gpush (.-)"'), gpu.version)
end)

t.case("the changelog's newest entry", function()
  t.is(first_match("docs/CHANGELOG.md", "\n## ([^\n]*)"), gpu.version)
end)
