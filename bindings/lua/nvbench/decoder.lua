-- Reads the JSON of a result file into tables, a part at a time.
local import = ...
local format = import "util/format"
local json = import "json"
local layout = import "nvbench/layout"
local refusal = import "util/refusal"

local decoder = {}

local CHUNK_BYTES = 1 << 16
local BYTE_ORDER_MARK = "\239\187\191"

local function demand(ok, why)
  if not ok then refusal.raise("%s", (why:gsub("^.*: ", ""))) end
  return ok
end

local function demand_size(bytes)
  if bytes > layout.MAX_BYTES then refusal.raise("it is too large: %s", layout.TOO_LARGE) end
end

-- What cannot be read twice is copied.
local function copy_of(pipe)
  local copy = demand(io.tmpfile())
  for chunk in pipe:lines(CHUNK_BYTES) do
    demand(copy:write(chunk))
    local size = demand(copy:seek())
    demand_size(size)
    if size <= CHUNK_BYTES and chunk:find("^[ \t\r\n]*[^ \t\r\n{\239]") then break end
  end
  return copy
end

---@param path string
---@return file* file The caller closes it, once it has no more use for the states.
function decoder.open(path)
  local file = demand(io.open(path, "rb"))
  if file:seek() then return file end
  local pipe <close> = file
  return copy_of(pipe)
end

-- Leaves the file where it was.
local function place_in(file)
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

local function refuse_syntax(file, why)
  local place = place_in(file)
  if json.peek(file) == "" then refusal.raise("it is truncated: it breaks off at %s", place) end
  refusal.raise("it is not valid JSON: %s: %s", place, format.line(why))
end

local function read_part(file, is_wanted)
  local is_read, value = json.decode(file, layout.MAX_PART_BYTES, is_wanted)
  if is_read then return value end
  if value then refuse_syntax(file, value) end
  refusal.raise("it is too large: %s", layout.PART_TOO_LARGE)
end

-- The syntax is checked now, since that is the only way to find the part's end.
local function pass_part(file)
  local start = file:seek()
  read_part(file, false)
  return function()
    file:seek("set", start)
    return read_part(file, true)
  end
end

local function take(file, mark) return json.peek(file) == mark and file:read(1) end

local function expect(file, mark, expected)
  if not take(file, mark) then refuse_syntax(file, expected .. " expected") end
end

local read_value

local function read_field(source, object, plan)
  local file = source.file
  if json.peek(file) ~= '"' then refuse_syntax(file, "a key in double quotes expected") end
  local key = read_part(file, true)
  if object[key] ~= nil then refuse_syntax(file, ("duplicate object key '%s'"):format(key)) end
  expect(file, ":", "':'")
  object[key] = read_value(source, plan.keys[key])
end

-- A null item becomes false, so that the list has no holes.
local function read_item(source, list, plan)
  list[#list + 1] = read_value(source, plan.item) or false
end

local function read_entries(source, plan, read_entry, closer)
  local file, entries = source.file, {}
  if take(file, closer) then return entries end
  repeat read_entry(source, entries, plan) until not take(file, ",")
  expect(file, closer, ("',' or '%s'"):format(closer))
  return entries
end

-- A value of another kind than its plan's is read whole, for the caller to refuse.
function read_value(source, plan)
  local file = source.file
  source.parts = source.parts + 1
  if source.parts > layout.MAX_PARTS then
    refusal.raise("it is too large: %s", layout.TOO_MANY_PARTS)
  end
  if not plan then return read_part(file, true) end
  if plan.is_list and take(file, "[") then return read_entries(source, plan, read_item, "]") end
  if plan.keys and take(file, "{") then return read_entries(source, plan, read_field, "}") end
  return plan.is_lazy and pass_part(file) or read_part(file, true)
end

-- Leaves the file at its opening brace.
local function check_start(file)
  demand(file:seek("set"))
  local start, why = file:read(#BYTE_ORDER_MARK)
  demand(not why, why)
  demand_size(file:seek("end") or 0)
  file:seek("set", start == BYTE_ORDER_MARK and #start or 0)
  for _, mark in ipairs {"^\255\254", "^\254\255", "^{\0", "^\0{"} do
    if (start or ""):find(mark) then refusal.raise("it is in UTF-16; save it as UTF-8") end
  end
  if (start or ""):find("^\31\139") then refusal.raise("it is compressed; gunzip it") end
  local first = json.peek(file)
  if first == "" then refusal.raise("it is empty") end
  if first ~= "{" then
    refusal.raise("it is not a JSON object, as results are: it starts with '%s'", excerpt(file))
  end
end

---@param file file*
---@return table root As layout.FILE has it.
function decoder.read(file)
  check_start(file)
  local root = read_value({file = file, parts = 0}, layout.FILE)
  if json.peek(file) ~= "" then
    refusal.raise("other text follows its JSON, after %s: '%s'", place_in(file), excerpt(file))
  end
  return root --[[@as table]]
end

return decoder
