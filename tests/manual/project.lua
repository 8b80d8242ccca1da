-- What the tests of the manual read: the project's files, and gpush's embedded modules.
local t = require "check"

local command = require "command"

local project = {command = command}

function project.read(path)
  local file <close> = io.open(path, "rb")
  return file and file:read("a")
end

function project.write(path, text)
  local file <close> = assert(io.open(path, "w"))
  assert(file:write(text))
end

-- A bundle has only a part of the source tree.
function project.needs(path)
  if not project.read(path) then t.skip("needs " .. path .. " from the source tree") end
end

function project.pages()
  local paths = {}
  for path in command.run {"find", "README.md", "docs", "-name", "*.md"}.out:gmatch("[^\n]+") do
    table.insert(paths, path)
  end
  table.sort(paths)
  return paths
end

project.import = require "import"

return project
