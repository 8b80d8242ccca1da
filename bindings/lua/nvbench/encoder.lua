-- Writes a result file's tables as JSON, a part to a line.
local import = ...
local json = import "json"
local layout = import "nvbench/layout"
local lists = import "util/lists"
local refusal = import "util/refusal"

local encoder = {}

local function demand(is_within, limit)
  if not is_within then refusal.raise("cannot write JSON: %s; save less, or as CSV", limit) end
end

local function put(sink, text)
  sink.bytes = sink.bytes + #text
  demand(sink.bytes <= layout.MAX_BYTES, layout.TOO_LARGE)
  sink.write(text)
end

local function put_part(sink, value)
  local text = json.encode(value)
  demand(#text <= layout.MAX_PART_BYTES, layout.PART_TOO_LARGE)
  put(sink, text)
end

-- The short keys go first, so that the head of a file says what it is.
local function keys_of(object, plan)
  local keys = lists.sorted_keys(object)
  return lists.append(lists.filter(keys, function(key) return not plan.keys[key] end),
    lists.filter(keys, function(key) return plan.keys[key] end))
end

local function put_value(sink, value, plan, indent)
  sink.parts = sink.parts + 1
  demand(sink.parts <= layout.MAX_PARTS, layout.TOO_MANY_PARTS)
  if not plan or plan.is_lazy then return put_part(sink, plan and value() or value) end
  local inner = indent .. "  "
  put(sink, plan.is_list and "[" or "{")
  for i, entry in ipairs(plan.is_list and value or keys_of(value, plan)) do
    put(sink, (i > 1 and ",\n" or "\n") .. inner .. (plan.is_list and "" or '"' .. entry .. '": '))
    if plan.is_list then
      put_value(sink, entry, plan.item, inner)
    else
      put_value(sink, value[entry], plan.keys[entry], inner)
    end
  end
  put(sink, (next(value) and "\n" .. indent or "") .. (plan.is_list and "]" or "}"))
end

---@param write fun(text: string)
---@param root table As layout.FILE has it.
function encoder.write(write, root)
  local sink = {write = write, bytes = 0, parts = 0}
  put_value(sink, root, layout.FILE, "")
  put(sink, "\n")
end

return encoder
