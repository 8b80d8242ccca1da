-- The help on item types, casts, and the type names that other entries use.
local import = ...

---@param classes? table<string, boolean> Classes of kernels/prelude/scalars.h, or WIDE; all if nil.
---@return string[]
local function scalar_names(classes)
  local names = {}
  for _, scalar in ipairs(import "scalars") do
    local class = scalar.name:find("128") and "WIDE" or scalar.class
    if not classes or classes[class] then names[#names + 1] = scalar.name end
  end
  return names
end

local topic = {
  title = "Types",
  page = "buffers.md",

  {
    alias = "Type",
    type = ('"%s"|string'):format(table.concat(scalar_names(), '"|"')),
    text = [[The type of an item: a scalar, an alias such as `"float"`, or a tuple such as
      `"(i64,u8)"`.]],
  },
  {
    alias = "Item",
    type = "number|boolean|(number|boolean|integer[])[]",
    text = [[One item as a Lua value. A tuple is a list of its fields, and a 128-bit integer is
      `{high, low}`.]],
  },
  {
    alias = "Count",
    type = "number",
    text = "A whole number. It may be written as a float: `2^28`, `1e6`.",
  },
  {
    alias = "Input",
    type = "Buffer|Iterator|Item[]",
    text = "Anything with items to read. A Lua list is uploaded again by each call that takes it.",
  },
  {
    alias = "Output",
    type = "Buffer|Iterator",
    text = "A buffer, or an iterator that can be written to.",
  },
  {
    alias = "Function",
    type = "function|string",
    page = "device-functions.md",
    text = [[A Lua function, which is compiled for the device. A string is short for
      `function(x, y, z) return <string> end`, and sees no locals. A tuple arrives as several
      arguments and leaves as several results.]],
  },
  {
    "gpu.sizeof(type: Type) -> integer",
    text = "The bytes of one item, padding included.",
    example = [[
      print(gpu.sizeof("f32"), gpu.sizeof("(i64,u8)"))   --> 4  16]],
  },
}

local function casts(title, result, types, text, example, parameters)
  local entry = {title = title, text = text, example = example}
  for i, name in ipairs(types) do
    entry[i] = ("gpu.%s(%s) -> %s"):format(name, parameters or "value: number|boolean", result)
  end
  table.insert(topic, entry)
end

casts("Integer casts", "integer", scalar_names {SIGNED = true, UNSIGNED = true},
  [[Casts to an integer type, in Lua and in device functions. An integer wraps. A float truncates
    and saturates, NaN giving 0. A boolean gives 0 or 1.]], [[
  print(gpu.u8(300), gpu.u8(300.0), gpu.i8(-1.9))   --> 44  255  -1
  print(gpu.transform({1, 2}, "gpu.u8(x)").type)    --> u8]])

casts("Wide casts", "integer[]", scalar_names {WIDE = true},
  [[Casts to a 128-bit integer, as the integer casts do, and gives `{high, low}`. With `low`, the
    value is the high half. A device function can return the result, or index it.]], [[
  print(gpu.i128(-2)[1], gpu.u128(1e20)[1])          --> -1  5
  print(gpu.transform({1}, "gpu.u128(x, 0)").type)   --> u128]],
  "value: number|boolean, low?: integer")

casts("Float casts", "number", scalar_names {FLOAT = true},
  [[Casts to a float type, in Lua and in device functions. On the device it also sets the precision
    of the arithmetic that follows, which is `f32` after `gpu.f16` and `gpu.bf16`.]], [[
  print(gpu.f16(2049), gpu.bf16(259))      --> 2048.0  260.0
  print(gpu.f32(0.1) == 0.1, gpu.f64(3))   --> false  3.0]])

casts(nil, "boolean", scalar_names {BOOLEAN = true},
  "Casts to a boolean, in Lua and in device functions: `true` unless the value is zero.", [[
  print(gpu.bool(0), gpu.bool(0.5))   --> false  true]])

return topic
