-- Writes a result file's tables as JSON, with each part (see layout.lua) on its own line.
local import = ...
local file_error = import "util/file_error"
local format = import "util/format"
local json = import "json"
local layout = import "nvbench/layout"
local lists = import "util/lists"

local encoder = {}

local function check_limit(is_within, limit)
  if not is_within then file_error.raise("cannot write JSON: %s; save less, or as CSV", limit) end
end

local function put(sink, text)
  sink.bytes = sink.bytes + #text
  check_limit(sink.bytes <= layout.MAX_BYTES, layout.TOO_LARGE)
  sink.write(text)
end

-- Jansson escapes only the control characters of ASCII.
local function put_part(sink, value)
  local text = json.encode(value)
  if utf8.len(text) ~= #text then text = format.escape_controls(text, "\\u%04X") end
  check_limit(#text <= layout.MAX_PART_BYTES, layout.PART_TOO_LARGE)
  put(sink, text)
end

-- Keys with short values go first, so that the start of a file shows what the file is.
local function keys_of(object, node)
  local keys = lists.sorted_keys(object)
  return lists.append(lists.filter(keys, function(key) return not node.keys[key] end),
    lists.filter(keys, function(key) return node.keys[key] end))
end

local function put_value(sink, value, node, indent)
  sink.parts = sink.parts + 1
  check_limit(sink.parts <= layout.MAX_PARTS, layout.TOO_MANY_PARTS)
  if not node or node.is_lazy then return put_part(sink, node and value() or value) end
  local inner = indent .. "  "
  put(sink, node.is_list and "[" or "{")
  for i, entry in ipairs(node.is_list and value or keys_of(value, node)) do
    put(sink, (i > 1 and ",\n" or "\n") .. inner .. (node.is_list and "" or '"' .. entry .. '": '))
    if node.is_list then
      put_value(sink, entry, node.item, inner)
    else
      put_value(sink, value[entry], node.keys[entry], inner)
    end
  end
  put(sink, (next(value) and "\n" .. indent or "") .. (node.is_list and "]" or "}"))
end

---@param write fun(text: string)
---@param root table
---@param node gpush.Layout How the root is divided.
function encoder.write(write, root, node)
  local sink = {write = write, bytes = 0, parts = 0}
  put_value(sink, root, node, "")
  put(sink, "\n")
end

return encoder
