-- gpu.load on generated .npy files: sound ones give their items, and damaged ones are loaded or
-- refused with a clear message.
local fuzzing = require "fuzzing"
local made_up = require "made_up"
local t = require "check"

-- NumPy's code, gpush's type and string.pack's format.
local SCALARS = {
  {"i1", "i8", "i1"}, {"i2", "i16", "i2"}, {"i4", "i32", "i4"}, {"i8", "i64", "i8"},
  {"u1", "u8", "I1"}, {"u2", "u16", "I2"}, {"u4", "u32", "I4"}, {"u8", "u64", "I8"},
  {"f4", "f32", "f"}, {"f8", "f64", "d"}, {"b1", "bool", "B"},
}

local WORDS = {
  "(", ")", "[", "]", "{", "}", ",", "'", '"', "\\", "L", "0", "-1", "32", "33", "4294967296",
  "9223372036854775807", "99999999999999999999", "True", "'descr'", "'shape'", "'|V0'",
  "('', '|V1048570'),", "('', '|V0', (9223372036854775807,)),",
  "('a', [], (4611686018427387904,)),", "('a', '<i8', (4, 8)),", "[('a', ", "(0,)",
}

local function tuple_of(extents)
  return "(" .. table.concat(extents, ", ") .. (extents[1] and ",)" or ")")
end

-- Gives its text, and its leaves: {scalar, order}, or {padding = bytes}.
local function dtype_of(random, depth)
  if depth == 0 or random(3) == 1 then
    local scalar, order = random:pick(SCALARS), random:pick {"<", ">"}
    return ("'%s%s'"):format(order, scalar[1]), {{scalar = scalar, order = order}}
  end
  local fields, leaves = {}, {}
  for i = 1, random(2) do
    local text, inner = dtype_of(random, depth - 1)
    local copies, padding = random(2), random(0, 3)
    fields[i] = ("('f%d', %s%s)"):format(i, text, copies > 1 and ", " .. tuple_of {copies} or "")
    for _ = 1, copies do table.move(inner, 1, #inner, #leaves + 1, leaves) end
    if padding > 0 then
      fields[i] = fields[i] .. (", ('', '|V%d')"):format(padding)
      leaves[#leaves + 1] = {padding = padding}
    end
  end
  return "[" .. table.concat(fields, ", ") .. "]", leaves
end

local function item_of(random, leaves, bytes)
  local fields, types = {}, {}
  for _, leaf in ipairs(leaves) do
    local number, type = random(0, 127), leaf.scalar and leaf.scalar[2]
    bytes[#bytes + 1] = type and (leaf.order .. leaf.scalar[3]):pack(number)
      or ("?"):rep(leaf.padding)
    if type == "bool" then number = number ~= 0 end
    if type then
      fields[#fields + 1], types[#types + 1] = type:find("^f") and number + 0.0 or number, type
    end
  end
  return fields, table.concat(types, ",")
end

local function array_of(random)
  local descr, leaves = dtype_of(random, 2)
  local extents, length, is_tuple = {}, 1, descr:find("^%[")
  for i = 1, random(0, 3) do
    extents[i] = random(0, 3)
    length = length * extents[i]
  end
  local items, bytes, _, type = {}, {}, item_of(random, leaves, {})
  for i = 1, length do
    local fields = item_of(random, leaves, bytes)
    if is_tuple then items[i] = fields else items[i] = fields[1] end
  end
  return {
    header = ("{'descr': %s, 'fortran_order': False, 'shape': %s}\n")
      :format(descr, tuple_of(extents)),
    bytes = table.concat(bytes), items = items, type = is_tuple and "(" .. type .. ")" or type,
  }
end

local function file_of(random, header, bytes)
  local version = random(3)
  return "\x93NUMPY" .. (version == 1 and "<BBs2" or "<BBs4"):pack(version, 0, header) .. bytes
end

local function load(bytes)
  local file <close> = made_up.file(bytes)
  return gpu.load(file.path)
end

t.case("sound files", function()
  for seed, random in fuzzing.seeds(500) do
    local array = array_of(random)
    local buffer <close> = load(file_of(random, array.header, array.bytes))
    t.is({seed, buffer.type, buffer}, {seed, array.type, array.items})
  end
end)

local function damaged(random)
  local array = array_of(random)
  if random(4) == 1 then
    return fuzzing.mutate(random, file_of(random, array.header, array.bytes))
  end
  return file_of(random, fuzzing.mutate(random, array.header, WORDS), array.bytes)
end

t.case("damaged files", function()
  local copy <close> = made_up.file("")
  for seed, random in fuzzing.seeds(1200) do
    local ok, result = pcall(load, damaged(random))
    if ok then
      result:save(copy.path)
      t.is({seed, gpu.load(copy.path, {type = result.type})}, {seed, result})
      assert(tostring(result))
    else
      t.is({seed, result:match("load: cannot read"), fuzzing.unclear(result)},
        {seed, "load: cannot read"})
    end
  end
end)
