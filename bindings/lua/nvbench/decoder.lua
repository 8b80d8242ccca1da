-- Reads the JSON of a result file into tables, a part at a time.
local import = ...
local file_error = import "util/file_error"
local format = import "util/format"
local json = import "json"
local layout = import "nvbench/layout"
local sample_files = import "nvbench/sample_files"
local schema = import "nvbench/schema"
local values = import "nvbench/values"

local decoder = {}

local CHUNK_BYTES = 1 << 16
local BYTE_ORDER_MARK = "\239\187\191"

-- Like assert, for the results of Lua's file functions.
local function check_io(ok, why)
  if not ok then file_error.raise("%s", why) end
  return ok
end

local function check_size(bytes)
  if bytes > layout.MAX_BYTES then file_error.raise("it is too large: %s", layout.TOO_LARGE) end
end

-- Copies a pipe to a temporary file, since the decoder must seek. The copy stops early if the first
-- chunk cannot be the start of a JSON object.
local function copy_of(pipe)
  local copy = check_io(io.tmpfile())
  for chunk in pipe:lines(CHUNK_BYTES) do
    check_io(copy:write(chunk))
    local size = check_io(copy:seek())
    check_size(size)
    if size <= CHUNK_BYTES and chunk:find("^[ \t\r\n]*[^ \t\r\n{\239]") then break end
  end
  return copy
end

---@param path string
---@return file* file The caller must close it, but not before it has read the states.
function decoder.open(path)
  local file = check_io(file_error.open(path, "rb"))
  if file:seek() then return file end
  local pipe <close> = file
  return copy_of(pipe)
end

-- The line and column of the file's current position, which is left unchanged.
local function position_in(file)
  local left, line, column = file:seek(), 1, 0
  file:seek("set")
  while left > 0 do
    local chunk = file:read(math.min(left, CHUNK_BYTES)) or ("?"):rep(left)
    local last_line = chunk:match("^.*\n(.*)")
    line, left = line + select(2, chunk:gsub("\n", "")), left - #chunk
    column = last_line and #last_line or column + #chunk
  end
  return ("line %d, column %d"):format(line, column)
end

local function excerpt(file) return format.line((file:read(24) or ""):match("^[^\r\n]*")) end

local function raise_syntax(file, why)
  local position = position_in(file)
  if json.peek(file) == "" then
    file_error.raise("it is truncated: it breaks off at %s", position)
  end
  file_error.raise("it is not valid JSON: %s: %s", position, format.line(why))
end

local function read_part(file, is_wanted)
  local is_read, value = json.decode(file, layout.MAX_PART_BYTES, is_wanted)
  if is_read then return value end
  if value then raise_syntax(file, value) end
  file_error.raise("it is too large: %s", layout.PART_TOO_LARGE)
end

-- Parses a state whose summaries may be shared with other states. Their values are kept apart, at
-- each record's `value_at`. Returns nil for a state that has no summaries, or is not valid JSON.
local function parse_state(source, length)
  local cut_values, rest, slot, new_shape = json.split(source.file, length, source.memo)
  if new_shape then source.shapes[slot] = json.parse(new_shape) end
  local state = source.shapes[slot] and json.parse(rest)
  if state then state.summaries, state[schema.CUT_VALUES] = source.shapes[slot], cut_values end
  return state
end

-- Skips a state, and returns a function that reads it later.
local function defer_state(source)
  local file = source.file
  local is_object, start = json.peek(file) == "{", file:seek()
  local length = is_object and not source.is_strict and json.skip(file, layout.MAX_PART_BYTES)
  if not length then
    file:seek("set", start)
    read_part(file, false)
  end
  return function()
    file:seek("set", start)
    local state = length and parse_state(source, length)
    state = state or file:seek("set", start) and read_part(file, true)
    if is_object then state[schema.READ_SAMPLES] = source.read_samples end
    return state
  end
end

local function take(file, mark) return json.peek(file) == mark and file:read(1) end

local function expect(file, mark, expected)
  if not take(file, mark) then raise_syntax(file, expected .. " expected") end
end

-- Google Benchmark writes NaN and Infinity, and its old versions nan and inf, which JSON lacks.
local function read_non_finite(file)
  if not json.peek(file):find("[-NnIi]") then return nil end
  local start = file:seek()
  local word = file:read(#"-Infinity "):match("^%-?%a*")
  local number = values.parse_number(word)
  file:seek("set", number and start + #word or start)
  return number
end

local read_value

-- In a record of Google Benchmark's, counters follow the times. A counter may repeat an earlier
-- key, such as "threads", and is then left out.
local function read_field(source, object, node)
  local file = source.file
  if json.peek(file) ~= '"' then raise_syntax(file, "a key in double quotes expected") end
  local key = read_part(file, true)
  if object[key] ~= nil and not object.real_time then
    raise_syntax(file, ("duplicate object key '%s'"):format(key))
  end
  expect(file, ":", "':'")
  local value = read_non_finite(file) or read_value(source, node.keys[key])
  if object[key] == nil then object[key] = value end
end

-- A null item becomes false, so that the list has no holes.
local function read_item(source, list, node)
  list[#list + 1] = read_value(source, node.item) or false
end

local function read_entries(source, node, read_entry, closer)
  local file, entries = source.file, {}
  if take(file, closer) then return entries end
  repeat read_entry(source, entries, node) until not take(file, ",")
  expect(file, closer, ("',' or '%s'"):format(closer))
  return entries
end

-- A value that does not fit its layout is read as one part, and the caller reports the wrong type.
function read_value(source, node)
  local file = source.file
  source.parts = source.parts + 1
  if source.parts > layout.MAX_PARTS then
    file_error.raise("it is too large: %s", layout.TOO_MANY_PARTS)
  end
  if not node then return read_part(file, true) end
  if node.is_list and take(file, "[") then return read_entries(source, node, read_item, "]") end
  if node.keys and take(file, "{") then return read_entries(source, node, read_field, "}") end
  return node.is_lazy and defer_state(source) or read_part(file, true)
end

-- Explains a file that does not start like a JSON object. Otherwise seeks to the opening brace.
local function check_start(file)
  check_io(file:seek("set"))
  local start, why = file:read(#BYTE_ORDER_MARK)
  check_io(not why, why)
  check_size(file:seek("end") or 0)
  file:seek("set", start == BYTE_ORDER_MARK and #start or 0)
  for _, mark in ipairs {"^\255\254", "^\254\255", "^{\0", "^\0{"} do
    if (start or ""):find(mark) then file_error.raise("it is in UTF-16; save it as UTF-8") end
  end
  if (start or ""):find("^\31\139") then file_error.raise("it is compressed; gunzip it") end
  local first = json.peek(file)
  if first == "" then file_error.raise("it is empty") end
  if first ~= "{" then
    file_error.raise("it is not a JSON object, as results are: it starts with '%s'", excerpt(file))
  end
end

local function read_root(file, path, is_strict)
  check_start(file)
  local source = {file = file, parts = 0, shapes = {}, memo = {}, is_strict = is_strict}
  source.read_samples = path and sample_files.reader(path)
  local root = read_value(source, layout.FILE)
  if json.peek(file) ~= "" then
    file_error.raise("other text follows its JSON, after %s: '%s'", position_in(file),
      excerpt(file))
  end
  return root
end

---Reads all but the states, which are skipped unparsed. A stray quote in one of them shows as an
---error further on, so after an error the file is read again, with every state parsed.
---@param file file*
---@param path? string The file's path, if its files of samples are wanted.
---@return table root Divided as layout.FILE says.
function decoder.read(file, path)
  return file_error.catch(read_root, file, path) or read_root(file, path, true) --[[@as table]]
end

return decoder
