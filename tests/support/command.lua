-- Runs programs for tests that look at a whole process.
local command = {}

command.program = os.getenv("GPUSH_TEST_PROGRAM") or arg[-1]
command.module = command.program .. ".so"
command.stock_lua = os.getenv("GPUSH_TEST_LUA") or "lua5.4"

local function quote(word) return "'" .. word:gsub("'", [['\'']]) .. "'" end

local Folder = {__close = function(self) os.execute("rm -rf " .. quote(self.path)) end}

local File = {}

-- A run that does not finish leaves these files beside its result file.
function File:__close()
  for _, ending in ipairs {"", ".journal", ".previous", ".unfinished"} do
    os.remove(self.path .. ending)
  end
end

-- Makes a temporary file, which is deleted when the <close> variable that holds it is closed.
function command.file(text)
  local path = os.tmpname()
  local file <close> = assert(io.open(path, "w"))
  assert(file:write(text))
  return setmetatable({path = path}, File)
end

-- Runs a list of words, with `words.input` as standard input. Returns {status, out, err}.
function command.run(words)
  local input <close> = command.file(words.input or "")
  local errors <close> = command.file("")
  local quoted = {}
  for i, word in ipairs(words) do quoted[i] = quote(word) end
  local line = ("%s <%s 2>%s"):format(table.concat(quoted, " "), input.path, errors.path)
  local pipe = assert(io.popen(line))
  local out = pipe:read("a")
  local _, how, status = pipe:close()
  local error_file <close> = assert(io.open(errors.path))
  return {status = how == "exit" and status or 128 + status, out = out, err = error_file:read("a")}
end

-- Like command.run, for gpush with these arguments. `words.env` is a list of "NAME=value".
function command.gpush(words)
  local line = {"env", input = words.input, table.unpack(words.env or {})}
  table.insert(line, command.program)
  return command.run(table.move(words, 1, #words, #line + 1, line))
end

-- Like command.file, for an empty folder.
function command.folder()
  local path = assert(command.run {"mktemp", "-d"}.out:match("[^\n]+"))
  return setmetatable({path = path}, Folder)
end

local function describe(result)
  return ("status %d\nstdout: %s\nstderr: %s"):format(result.status, result.out, result.err)
end

-- The path of gpush, for a process that starts in another folder.
function command.absolute_program()
  return command.run {"realpath", command.program}.out:match("[^\n]+")
end

-- Checks that the program succeeded, and printed exactly `out`.
function command.prints(result, out)
  if result.status == 0 and result.out == out then return end
  error(("want the output '%s', got %s"):format(out, describe(result)), 2)
end

-- Checks the exit status, and that each text is a part of `stream`, "out" or "err".
function command.ends(result, status, stream, ...)
  if result.status ~= status then
    error(("want status %d, got %s"):format(status, describe(result)), 2)
  end
  for _, text in ipairs {...} do
    if not result[stream]:find(text, 1, true) then
      error(("want %q in std%s, got %s"):format(text, stream, describe(result)), 2)
    end
  end
end

return command
