-- gpu.load and x:save with .safetensors files. The safetensors library wrote the sample files, by
-- tests/fixtures/make.py.
local command = require "command"
local files = require "array_files"
local gpu = require "gpush"
local t = require "check"

local holds, saved, sample, file = files.holds, files.saved, files.sample, files.safetensors

local function model(name, type)
  return gpu.load(sample "model.safetensors", {name = name, type = type})
end

local function loaded(bytes, options) return files.loaded(bytes, "x.safetensors", options) end

local function entry(name, shape, offsets, dtype)
  return ('"%s":{"dtype":"%s","shape":%s,"data_offsets":%s}')
    :format(name, dtype or "U8", shape, offsets)
end

local function header(...) return "{" .. table.concat({...}, ",") .. "}" end

t.case("every dtype that gpush has loads", function()
  for _, bits in ipairs {8, 16, 32, 64} do
    holds(model("int" .. bits), "i" .. bits, {0, 1, 100})
    holds(model("uint" .. bits), "u" .. bits, {0, 1, 100})
  end
  for name, type in pairs {float16 = "f16", bfloat16 = "bf16", float32 = "f32", float64 = "f64"} do
    holds(model(name), type, {0.0, 1.0, 100.0})
  end
  holds(model "bool", "bool", {false, true, true})
  holds(model "complex64", "(f32,f32)", {{1.0, 2.0}})
  holds(model("bfloat16", "i32"), "i32", {0, 1, 100})
  local message = t.fails("its dtype 'F8_E4M3' is unsupported", function() model "float8" end)
  assert(message:find("cannot read the array 'float8' of "), message)
end)

t.case("any number of axes is flattened", function()
  holds(model "cube", "i16", gpu.counting():take(12))
  holds(model "no_axes", "f64", {2.5})
  holds(model "empty", "f32", {})
end)

t.case("an only array needs no name, and the metadata is no array", function()
  holds(gpu.load(sample "single.safetensors"), "bf16", {1.5, -2.0})
  local text = header('\n "__metadata__": {"a": "\\u0000"}', entry("x", "[1]", "[0, 1]"))
  holds(loaded(file(text, "\7")), "u8", {7})
  t.fails("it has 18 arrays; choose one", function() model() end)
  t.fails("no array named '__metadata__'; it has 'uint64', ", function() model "__metadata__" end)
  t.fails("it holds no arrays", function() loaded(file "{}") end)
end)

t.case("a long list of names is cut, and a part of a name narrows it", function()
  local entries = {}
  for i = 1, 200 do entries[i] = entry("layer." .. i .. ".w", "[0]", "[0,0]") end
  local bytes = file(header(table.unpack(entries)))
  t.fails("'layer.50.w' and 150 more", function() loaded(bytes) end)
  t.fails("'layer.50.w' and 150 more", function() loaded(bytes, {name = "bias"}) end)
  t.fails("contain this are 'layer.77.w', 'layer.177.w'", function()
    loaded(bytes, {name = "77"})
  end)
  local odd = file(header(entry("\\u001b" .. ("é"):rep(500), "[0]", "[0,0]")))
  t.fails("it has '?" .. ("é"):rep(97) .. "...'", function() loaded(odd, {name = "x"}) end)
end)

t.case("the file is known under any name, unless it is given only a type", function()
  local bytes = files.read(sample "single.safetensors")
  holds(files.loaded(bytes, "x.bin"), "bf16", {1.5, -2.0})
  holds(files.loaded(bytes, "x.bin", {type = "u8"}), "u8", {bytes:byte(1, -1)})
  holds(loaded(bytes, {type = "f32"}), "f32", {1.5, -2.0})
  t.fails("it is text", function() files.loaded('{"data":{"a": 1}}', "x.json") end)
end)

t.case("a file that is cut anywhere is called truncated", function()
  local folder <close> = command.folder()
  local whole = files.read(sample "single.safetensors")
  for size = 0, #whole - 1 do
    local path = files.write(folder.path .. "/cut.safetensors", whole:sub(1, size))
    t.fails("truncated", function() gpu.load(path) end)
  end
end)

t.case("a bad header is refused with its cause", function()
  local x = entry("x", "[2]", "[0,2]")
  local function pair(...) return file(header(...), "\1\2") end
  for bytes, cause in pairs {
    [("<i8"):pack(1 << 40) .. header(x)] = "claims 1099511627776 bytes, and may have 32 MiB",
    [("<i8"):pack(-1) .. header(x)] = "claims 18446744073709551615 bytes",
    [file('{"x":' .. ("[],"):rep(1 << 20))] = "more than 1048576 values",
    [file('{"x":' .. ("["):rep(10000))] = "maximum parsing depth",
    [file('{"x":1,}')] = "malformed at character 8",
    [file('{"\255":1}')] = "malformed at character",
    [pair(x, x)] = "duplicate object key",
    [pair '"x":1'] = "'x' needs a dtype, a shape and two ascending data_offsets",
    [pair(entry("x", "2", "[0,2]"))] = "'x' needs",
    [pair(entry("x", "[2]", "[2,0]"))] = "'x' needs",
    [pair(entry("x", "[2]", "[-2,0]"))] = "'x' needs",
    [pair(entry("x", "[2]", "[0,2,2]"))] = "'x' needs",
    [pair(entry("x", "[-2,-1]", "[0,2]"))] = "not a list of lengths",
    [pair(entry("x", "[2.0]", "[0,2]"))] = "not a list of lengths",
    [pair(entry("x", "[3]", "[0,2]"))] = "its shape of U8 items does not match its 2 bytes",
    [pair(entry("x", "[0]", "[0,2]", "F32"))] = "does not match",
    [pair(entry("x", "[4294967296,4294967296]", "[0,2]"))] = "does not match",
    [pair(entry("x", "[2]", "[0,2]", "I128"))] = "dtype 'I128' is unsupported",
    [pair(x, entry("y", "[99999999998]", "[2,100000000000]"))] = "promises 100000000000 bytes",
    [pair(x) .. "\n"] = "2 bytes in all, but 3 follow its header",
    [pair(entry("x", "[1]", "[0,1]"), entry("y", "[1]", "[0,1]"))] = "it overlaps 'y'",
    ["version https://git-lfs.github.com/spec/v1\n"] = "it is text, as a Git LFS pointer",
  } do
    t.fails(cause, function() loaded(bytes, {name = "x"}) end)
  end
end)

t.case("a file is saved byte for byte as the safetensors library saves it", function()
  t.is(saved(gpu.buffer("bf16", {1.5, -2}), "x.safetensors", {name = 'Δ "w"'}),
    files.read(sample "single.safetensors"))
  holds(loaded(saved(gpu.buffer("f16", 0), "X.SafeTensors"), {name = "arr_0"}), "f16", {})
  t.fails("is reserved", function() saved({1}, "x.safetensors", {name = "__metadata__"}) end)
end)

t.case("the only tuple that can be saved is the complex pair", function()
  holds(loaded(saved(model "complex64", "x.safetensors")), "(f32,f32)", {{1.0, 2.0}})
  t.fails("no type for (i8,u8); save the items as .npy or .npz", function()
    saved(gpu.buffer("(i8,u8)", 1), "x.safetensors")
  end)
end)
