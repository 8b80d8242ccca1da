-- gpu.load on generated .npy, .npz and .safetensors files: sound ones give their items, and damaged
-- ones are loaded or refused with a clear message.
local files = require "array_files"
local fuzzing = require "fuzzing"
local made_up = require "made_up"
local t = require "check"

-- NumPy's code, gpush's type and string.pack's format.
local SCALARS = {
  {"i1", "i8", "i1"}, {"i2", "i16", "i2"}, {"i4", "i32", "i4"}, {"i8", "i64", "i8"},
  {"u1", "u8", "I1"}, {"u2", "u16", "I2"}, {"u4", "u32", "I4"}, {"u8", "u64", "I8"},
  {"f4", "f32", "f"}, {"f8", "f64", "d"}, {"b1", "bool", "B"},
  {"c8", "f32", "f", is_complex = true}, {"c16", "f64", "d", is_complex = true},
}

local WORDS = {
  "(", ")", "[", "]", "{", "}", ",", "'", '"', "\\", "L", "0", "-1", "32", "33", "4294967296",
  "9223372036854775807", "99999999999999999999", "True", "'descr'", "'shape'", "'|V0'",
  "('', '|V1048570'),", "('', '|V0', (9223372036854775807,)),",
  "('a', [], (4611686018427387904,)),", "('a', '<i8', (4, 8)),", "[('a', ", "(0,)",
}

local JSON_WORDS = {
  "[", "]", "{", "}", ",", ":", '"', "\\u0000", "0", "-1", "1.5", "null", "4294967296,",
  "9223372036854775807", "99999999999999999999", "__metadata__", "F8_E5M2", "C64", "BOOL",
  '"shape":[0,9223372036854775807,2],',
}

local function tuple_of(extents)
  return "(" .. table.concat(extents, ", ") .. (extents[1] and ",)" or ")")
end

-- Gives its text, and its leaves: {scalar, order}, or {padding = bytes}.
local function dtype_of(random, depth)
  if depth == 0 or random(3) == 1 then
    local scalar, order = random:pick(SCALARS), random:pick {"<", ">"}
    local leaf = {scalar = scalar, order = order}
    return ("'%s%s'"):format(order, scalar[1]), {leaf, scalar.is_complex and leaf or nil}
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

local function shape_of(random)
  local extents, length = {}, 1
  for i = 1, random(0, 4) do
    extents[i] = random:pick {0, 1, 1, 2, 2, 3, 3}
    length = length * extents[i]
  end
  return extents, length
end

-- Where item `i` of a file in Fortran order lies in C order. Both count from 0.
local function c_position(i, extents)
  local position = 0
  for _, extent in ipairs(extents) do position, i = position * extent + i % extent, i // extent end
  return position
end

-- Few arrays are in Fortran order, since each type of those compiles a kernel.
local function array_of(random)
  local is_fortran = random(8) == 1
  local descr, leaves = dtype_of(random, is_fortran and 0 or 2)
  local extents, length = shape_of(random)
  local is_tuple = descr:find("^%[") or #leaves > 1
  local items, bytes, _, type = {}, {}, item_of(random, leaves, {})
  for i = 1, length do
    local fields = item_of(random, leaves, bytes)
    local at = is_fortran and c_position(i - 1, extents) + 1 or i
    if is_tuple then items[at] = fields else items[at] = fields[1] end
  end
  return {
    header = files.npy_header(descr, tuple_of(extents), is_fortran and "True") .. "\n",
    bytes = table.concat(bytes), items = items, type = is_tuple and "(" .. type .. ")" or type,
  }
end

local function file_of(random, header, bytes)
  local version = random(3)
  return "\x93NUMPY" .. (version == 1 and "<BBs2" or "<BBs4"):pack(version, 0, header) .. bytes
end

local function damaged_npy(random)
  local array = array_of(random)
  if random(4) == 1 then
    return fuzzing.mutate(random, file_of(random, array.header, array.bytes))
  end
  return file_of(random, fuzzing.mutate(random, array.header, WORDS), array.bytes)
end

-- An archive with this .npy file as the array "x", among up to two others.
local function npz_of(random, npy)
  local members = {}
  for i = 1, random(0, 2) do members[i] = {i .. ".npy", npy} end
  local method = random:pick {0, files.DEFLATE}
  table.insert(members, random(#members + 1), {"x.npy", npy, method = method})
  return files.zip(members)
end

-- Gives the header, the bytes after it, and the last array, which is named "x".
local function safetensors_of(random)
  local entries, bytes, array = {random(2) == 1 and '"__metadata__":{"a":"b"}' or nil}, "", nil
  for i = random(0, 2), 0, -1 do
    local scalar = SCALARS[random(#SCALARS - 2)] -- Not a complex one.
    local extents, length = shape_of(random)
    local leaves, own = {{scalar = scalar, order = "<"}}, {}
    array = {type = scalar[2], items = {}}
    for at = 1, length do array.items[at] = item_of(random, leaves, own)[1] end
    local first = #bytes
    bytes = bytes .. table.concat(own)
    table.insert(entries, random(#entries + 1),
      ('"%s":{"dtype":"%s","shape":[%s],"data_offsets":[%d,%d]}')
        :format(i == 0 and "x" or i, array.type:upper(), table.concat(extents, ","), first, #bytes))
  end
  return "{" .. table.concat(entries, ",") .. "}", bytes, array
end

local function load(bytes, name)
  local file <close> = made_up.file(bytes)
  return gpu.load(file.path, {name = name})
end

t.case("sound files", function()
  for seed, random in fuzzing.seeds(500) do
    local function gives(array, bytes, name)
      local buffer <close> = load(bytes, name)
      t.is({seed, buffer.type, buffer}, {seed, array.type, array.items})
    end
    local array = array_of(random)
    local npy = file_of(random, array.header, array.bytes)
    gives(array, npy)
    gives(array, npz_of(random, npy), "x")
    local header, bytes, tensor = safetensors_of(random)
    gives(tensor, files.safetensors(header, bytes), "x")
  end
end)

-- Overwrites bytes in place. After an edit that moves the ZIP directory, nothing else is read.
local function overwritten(random, bytes)
  for _ = 1, random(3) do
    local piece = random:pick {string.char(random(0, 255)), "\0", "\255", "\255\255\255\255"}
    local at = random(#bytes - #piece + 1)
    bytes = bytes:sub(1, at - 1) .. piece .. bytes:sub(at + #piece)
  end
  return bytes
end

-- Gives the buffer, or nil if the file is refused with a clear message.
local function try_load(seed, bytes, name)
  local ok, result = pcall(load, bytes, name)
  if ok then return result end
  t.is({seed, result:match("load: cannot read") or result, fuzzing.unclear(result)},
    {seed, "load: cannot read"})
  return nil
end

-- Each gives a file, and the name of the array to load.
local DAMAGED = {
  {".npy files", damaged_npy},
  {".npy files in archives", function(random) return npz_of(random, damaged_npy(random)), "x" end},
  {".safetensors files", function(random)
    local header, bytes = safetensors_of(random)
    if random(4) == 1 then return fuzzing.mutate(random, files.safetensors(header, bytes)), "x" end
    return files.safetensors(fuzzing.mutate(random, header, JSON_WORDS), bytes),
      random(4) > 1 and "x" or nil
  end},
}

for _, kind in ipairs(DAMAGED) do
  t.case("damaged " .. kind[1], function()
    local copy <close> = made_up.file("")
    for seed, random in fuzzing.seeds(1200) do
      local result = try_load(seed, kind[2](random))
      if result then
        result:save(copy.path)
        t.is({seed, gpu.load(copy.path, {type = result.type})}, {seed, result})
        assert(tostring(result))
      end
    end
  end)
end

t.case("a damaged archive gives the right items or none", function()
  for seed, random in fuzzing.seeds(2000) do
    local path = files.sample(random:pick {"stored", "deflated", "zip64", "piped"} .. ".npz")
    local name = random:pick {"weights", "fortran", "records", "empty"}
    local damage = random(4) == 1 and fuzzing.mutate or overwritten
    local result = try_load(seed, damage(random, files.read(path)), name)
    if result then t.is({seed, result}, {seed, gpu.load(path, {name = name})}) end
  end
end)
