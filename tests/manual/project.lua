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

-- Embedded modules are private, but a function that imports one lazily has `import` as an upvalue.
local function find_import()
  local plot = gpu.results("tests/fixtures/format1.json").plot
  for i = 1, debug.getinfo(plot, "u").nups do
    local name, value = debug.getupvalue(plot, i)
    if name == "import" then return value end
  end
  error("results:plot no longer has `import` as an upvalue")
end

project.import = find_import()

return project
