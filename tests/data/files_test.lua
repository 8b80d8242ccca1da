-- gpu.load and x:save with .npy and raw files, and what holds for every format. NumPy wrote the
-- sample files in tests/fixtures, by make.py there.
local command = require "command"
local files = require "array_files"
local gpu = require "gpush"
local t = require "check"

local read, write, holds, saved, loaded = files.read, files.write, files.holds, files.saved,
  files.loaded
local npy, header = files.npy, files.npy_header

local function sample(name) return files.sample(name .. ".npy") end

local function listing(folder) return command.run {"ls", "-A", folder.path}.out end
local function mode(path) return command.run {"stat", "-c", "%a", path}.out end

local records = {{-1, 1 << 40, 300}, {2, -5, -300}}
local floats = {-0.0, 1.5, math.huge, math.abs(0 / 0)}
local widest = {}
for i = 1, 32 do widest[i] = i % 2 == 1 and i - 1 or i - 1.0 end

-- The files that gpush must write byte for byte, each with its name, type and items.
local canonical = {
  {"i8", "i8", {-128, 7, 127}},
  {"i16", "i16", {-32768, 7, 32767}},
  {"i32", "i32", {-(1 << 31), 7, (1 << 31) - 1}},
  {"i64", "i64", {math.mininteger, 7, math.maxinteger}},
  {"u8", "u8", {0, 7, 255}},
  {"u16", "u16", {0, 7, 65535}},
  {"u32", "u32", {0, 7, (1 << 32) - 1}},
  {"u64", "u64", {0, 7, -1}},
  {"f16", "f16", {-0.0, 1.5, math.huge, 65504.0}},
  {"f32", "f32", floats},
  {"f64", "f64", floats},
  {"bool", "bool", {true, false, true}},
  {"empty", "f32", {}},
  {"aligned", "(i8,i64,i16)", records},
  {"one_field", "(u16)", {{1}, {2}}},
  {"widest", "(" .. ("u8,f64"):rep(16, ",") .. ")", {widest}},
}

for _, file in ipairs(canonical) do
  local name, type, items = table.unpack(file)
  t.case(name .. ".npy loads, and is saved byte for byte as NumPy saves it", function()
    holds(gpu.load(sample(name)), type, items)
    t.is(saved(gpu.buffer(type, items), "x.npy"), read(sample(name)))
  end)
end

t.case("big-endian items are turned round", function()
  for code, type in pairs {i2 = "i16", u4 = "u32", i8 = "i64"} do
    holds(gpu.load(sample("big_" .. code)), type, {1, 258, 32767})
  end
  holds(gpu.load(sample "big_f2"), "f16", {1.0, 258.0, 2^-24})
  holds(gpu.load(sample "big_f4"), "f32", {1.0, 258.0, 32767.0})
  holds(gpu.load(sample "big_f8"), "f64", {1.0, 258.0, 32767.0})
end)

t.case("versions 2 and 3 load, whatever the fields are called", function()
  holds(gpu.load(sample "version2"), "i32", {4, 5, 6})
  holds(gpu.load(sample "version3"), "(i32,f32)", {{1, 0.5}, {2, 1.5}})
end)

t.case("any number of axes is flattened", function()
  holds(gpu.load(sample "cube"), "i16", {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11})
  holds(gpu.load(sample "no_axes"), "f64", {2.5})
  holds(gpu.load(sample "empty_axis"), "i32", {})
end)

t.case("records are repacked to C layout", function()
  holds(gpu.load(sample "packed"), "(i8,i64,i16)", records)
  holds(gpu.load(sample "spread"), "(i8,i64,i16)", records)
  holds(gpu.load(sample "nested"), "(f32,f32,u16,bool,u16,bool)", {{0.5, 1.5, 1, true, 2, false}})
end)

t.case("headers load as other writers spell them", function()
  for _, text in ipairs {
    '{"shape":(2,),"fortran_order":False,"descr":"<u1"}',
    "{ 'descr' : 'u1' ,\n 'fortran_order' : False , 'shape' : ( 1L , 2L ) , }  \n",
    header("'=u1'", "(2,)"),
  } do
    holds(loaded(npy(text, "\1\2"), "x.npy"), "u8", {1, 2})
  end
end)

t.case("a complex number is a pair", function()
  local pairs = {{1.0, 2.0}, {-0.0, -0.5}}
  holds(gpu.load(sample "complex"), "(f32,f32)", pairs)
  holds(gpu.load(sample "big_c16"), "(f64,f64)", pairs)
  holds(gpu.load(sample "big_c16", {type = "(f16,f16)"}), "(f16,f16)", pairs)
  holds(gpu.load(sample "complex_field"), "(u8,f32,f32)", {{7, 1.0, 2.0}})
end)

t.case("a Fortran array of several chunks keeps every item", function()
  local rows, columns, layers = 701, 3, 257
  local stored = gpu.counting(0, 1, "i32"):take(rows * columns * layers)
  local shape = ("(%d, %d, %d)"):format(rows, columns, layers)
  local x = loaded(npy(header("'<i4'", shape, "True"), saved(stored, "x")), "x.npy")
  assert(gpu.equal(x, stored:transform(function(i)
    return i // (columns * layers) + i // layers % columns * rows + i % layers * rows * columns
  end)))
end)

t.case("Fortran order is flattened as ravel() does", function()
  holds(gpu.load(sample "fortran"), "i16", gpu.counting():take(12))
  holds(gpu.load(sample "fortran_axes"), "u16", gpu.counting():take(120))
  holds(gpu.load(sample "fortran", {type = "f64"}), "f64", gpu.counting(0, 1, "f64"):take(12))
  holds(gpu.load(sample "fortran_complex"), "(f32,f32)",
    {{1.0, 0.0}, {0.0, 2.0}, {3.0, 0.0}, {0.0, 4.0}, {5.0, 0.0}, {0.0, 6.0}})
  local many_axes = "(" .. ("2, "):rep(100) .. "0)"
  holds(loaded(npy(header("'|u1'", many_axes, "True")), "x.npy"), "u8", {})
  holds(loaded(npy(header("'|u1'", "(1, 2, 1)", "True"), "\1\2"), "x.npy"), "u8", {1, 2})
  holds(loaded(npy(header("'|u1'", "(2, 2, 0)", "True")), "x.npy"), "u8", {})
end)

t.case("an .npy file is known by its contents, and what follows its array is ignored", function()
  holds(loaded(read(sample "u8"), "x.bin", {type = "u8"}), "u8", {0, 7, 255})
  holds(loaded(read(sample "u8") .. read(sample "i8"), "two"), "u8", {0, 7, 255})
end)

t.case("a type converts an .npy file's items as a store does", function()
  holds(gpu.load(sample "big_u4", {type = "u8"}), "u8", {1, 2, 255})
  holds(gpu.load(sample "f64", {type = "i8"}), "i8", {0, 1, 127, 0})
  holds(gpu.load(sample "empty", {type = "i8"}), "i8", {})
  holds(gpu.load(sample "version3", {type = "(f64,i8)"}), "(f64,i8)", {{1.0, 0}, {2.0, 1}})
  holds(gpu.load(sample "one_field", {type = "u16"}), "u16", {1, 2})
  t.fails("of type i16, which cannot be converted to (i16,i16)", function()
    gpu.load(sample "cube", {type = "(i16,i16)"})
  end)
end)

t.case("an unsupported dtype is named", function()
  for name, cause in pairs {
    long_double = "'<c32' (long doubles)",
    bfloat16 = "'<V2' (opaque bytes, which is also how NumPy saves bfloat16)",
    strings = "'<U2' (strings)",
    dates = "'<M8[s]' (dates or times)",
    objects = "'|O' (Python objects)",
    string_field = "'|S3' (strings)",
    too_wide = "at most 32 fields",
  } do
    local message = t.fails(cause, function() gpu.load(sample(name)) end)
    assert(message:find(sample(name), 1, true), message)
  end
end)

t.case("a file that is cut anywhere is called truncated", function()
  local folder <close> = command.folder()
  for _, whole in ipairs {read(sample "packed"), read(sample "version2")} do
    for size = 0, #whole - 1 do
      local path = write(folder.path .. "/cut.npy", whole:sub(1, size))
      t.fails("truncated", function() gpu.load(path) end)
    end
  end
end)

t.case("a bad header is refused with its cause", function()
  for bytes, cause in pairs {
    [npy(header("'<f8'", "(1099511627776,)"))] = "promises 1099511627776 items, and it holds 0",
    [npy(header("'<f8'", "(4294967296, 4294967296)"))] = "more items than any file holds",
    [npy(header("'<f8'", "(99999999999999999999,)"))] = "more items than any file holds",
    [npy(header("'<f8'", "(-1,)"))] = "expected a length at character 52",
    [npy(header("'<f8'", "(1 2)"))] = "expected a comma",
    [npy(header("'<f8'", "(0,)", "0"))] = "expected True or False",
    [npy(header("''", "(0,)"))] = "dtype '' (unknown)",
    [npy(header("[]", "(0,)"))] = "no fields",
    [npy(header("[('a', '<i4', (0,))]", "(0,)"))] = "an empty array",
    [npy(header("[('a', '|V4')]", "(0,)"))] = "opaque bytes",
    [npy(header("[('', '|V99999999999')]", "(0,)"))] = "bytes each",
    [npy(header(("[('a', "):rep(1000), "(0,)"))] = "nested too deeply",
    [npy "{'descr': '<i4\\"] = "expected a closing quote",
    [npy "{'descr': '<i4'}"] = "lacks 'shape'",
    [npy "{'shape': (0,)}"] = "lacks 'descr'",
    [npy "{'size': 3}"] = "unknown key 'size'",
    [npy ""] = "expected {",
    ["\x93NUMPY\4\0\0\0\0\0"] = "version 4.0 is unsupported",
    ["\x93NUMPY\2\0\255\255\255\255"] = "header is too long",
    ["1,2,3\n4,5,6\n"] = "does not start with NumPy's magic string",
  } do
    t.fails(cause, function() loaded(bytes, "x.npy", {type = "u8"}) end)
  end
end)

t.case("what is no array file is refused with its cause", function()
  local folder <close> = command.folder()
  local pipe = folder.path .. "/pipe"
  t.fails("it is a folder", function() gpu.load(folder.path, {type = "u8"}) end)
  t.fails("missing.npy: No such file", function() gpu.load(folder.path .. "/missing.npy") end)
  command.prints(command.run {"mkfifo", pipe}, "")
  t.fails("a pipe or a device", function() gpu.load(pipe, {type = "u8"}) end)
  t.fails("load: the path must be a string, got nil", function() gpu.load() end)
  t.fails("equivalent is 'type'", function() gpu.load(sample "u8", {dtype = "u8"}) end)
end)

t.case("any other file is raw little-endian items", function()
  holds(loaded("\1\0\0\1", "x.bin", {type = "u16"}), "u16", {1, 256})
  holds(loaded("PK\3\4", "x", {type = "u8"}), "u8", {80, 75, 3, 4})
  holds(loaded("", "x", {type = "f64"}), "f64", {})
  holds(loaded("\1?\2\0", "x", {type = "(u8,u16)"}), "(u8,u16)", {{1, 2}})
  t.is(saved(gpu.buffer("i16", {1, -2}), "x.bin"), "\1\0\254\255")
  t.is(saved(gpu.buffer("i16", 0), "x.bin"), "")
  t.fails("raw items need a type", function() loaded("1234", "x.bin") end)
  t.fails("5 bytes are no whole number of i32", function() loaded("12345", "x", {type = "i32"}) end)
end)

t.case("raw items load under the name of an array file, with a warning", function()
  local folder <close> = command.folder()
  for _, name in ipairs {"x.npy", "x.npz", "x.safetensors"} do
    for _, items in ipairs {{1, 2, 3}, {8, 123, 125}, {100, ("<i2"):unpack('{"'), 0}} do
      holds(loaded(saved(gpu.buffer("i64", items), "x"), name, {type = "i64"}), "i64", items)
    end
    local path = write(folder.path .. "/" .. name, ("\1"):rep(16))
    local result = command.gpush {"-e", ("print(gpu.load(%q, {type = 'u8'})[0])"):format(path)}
    command.ends(result, 0, "err", "warning: ", name .. " does not start as", "read as raw items")
    t.is(result.out, "1\n")
    t.fails("is damaged, or holds raw items", function() gpu.load(path) end)
  end
  holds(loaded("PK\3\4", "x.safetensors", {type = "u8"}), "u8", {80, 75, 3, 4})
  holds(loaded("", "x.safetensors", {type = "u8"}), "u8", {})
  t.fails("truncated", function() loaded("", "x.npy", {type = "u8"}) end)
  holds(loaded("text", "x.safetensors", {type = "u16"}), "u16", {0x6574, 0x7478})
end)

t.case("only .npz and .safetensors files take an array's name", function()
  local options = {type = "u8", name = "x"}
  t.fails("its array has no name", function() gpu.load(sample "u8", options) end)
  t.fails("its array has no name", function() loaded("\1", "x.bin", options) end)
  for _, name in ipairs {"x.npy", "x.bin"} do
    t.fails("files have names", function() saved({1}, name, {name = "x"}) end)
  end
  t.fails("name must be a string, got 1", function() gpu.load(sample "u8", {name = 1}) end)
end)

t.case("each scalar type survives each format that has it, and the others say so", function()
  local bytes = gpu.counting(1, 1, "u8"):take(48):collect()
  for _, scalar in ipairs(require("import") "scalars") do
    local type = scalar.name
    local x = type == "bool" and gpu.buffer(type, {true, false}) or bytes:view(type)
    for _, ending in ipairs {".npy", ".npz", ".safetensors"} do
      if gpu.sizeof(type) > 8 or type == "bf16" and ending ~= ".safetensors" then
        t.fails(ending .. " files have no type for " .. type, function() saved(x, ending) end)
      else
        holds(loaded(saved(x, ending), ending), type, x)
      end
    end
    holds(loaded(saved(x, "x"), "x", {type = type}), type, x)
  end
  t.fails("save the items as .safetensors", function() saved(bytes:view "bf16", "x.npy") end)
end)

t.case("every 16-bit float keeps its bits in every format", function()
  local folder <close> = command.folder()
  local bits = gpu.counting(0, 1, "u16"):take(1 << 16):collect()
  local function has_every_value(x, type)
    t.is(x.type, type)
    assert(gpu.equal(x:view "u16", bits))
  end
  for _, name in ipairs {"f16.npy", "f16.npz", "f16.safetensors", "f16.bin", "bf16.safetensors",
    "bf16.bin"} do
    local type, path = name:match("%w+"), folder.path .. "/" .. name
    bits:view(type):save(path)
    has_every_value(gpu.load(path, {type = name:find("bin") and type or nil}), type)
  end
  has_every_value(gpu.load(files.sample "every_f16.npz"), "f16")
  -- NumPy and the safetensors library write the same files.
  local compared = command.run {"env", "-C", folder.path, "sha256sum", "--check",
    input = read(files.sample "every_float16.sha256")}
  command.prints(compared, "f16.npy: OK\nf16.safetensors: OK\nbf16.safetensors: OK\n")
end)

local function utf16(order, text)
  return order:pack(0xfeff) .. text:gsub(".", function(c) return order:pack(c:byte()) end)
end

t.case("a text file is refused as items wider than a byte", function()
  local texts = {
    "1,2\n3,4\n", "1,2,3", "[1, 2]", "1\t2\r\n3\t4\r\n", "\u{feff}a,b\r\n1,2\r\n", '["温度", 12]',
    "name;gr\246\223e\n1;2\n", utf16("<H", "1\t2\r\n"), utf16(">H", "\233t\233,a\n1,2\n"),
  }
  for i, text in ipairs(texts) do
    local name = ({"a.csv", "a.tsv", "A.TXT", "a.b.json"})[i % 4 + 1]
    t.fails("it is text", function() loaded(text, name) end)
    t.fails("it is text", function() loaded(text, name, {type = "i32"}) end)
    t.is(loaded(text, name, {type = "u8"}), {text:byte(1, -1)})
  end
  t.fails("it looks like text", function() loaded("1 2\n", "a.dat") end)
  t.is(loaded("1 2\n", "a.dat", {type = "u16"}), {0x2031, 0x0a32})
end)

t.case("raw items load under the name of a text file", function()
  local function loads(type, items)
    local x = gpu.buffer(type, items)
    t.is(loaded(saved(x, "x.bin"), "a.csv", {type = type}), x)
  end
  loads("i32", {1, 2, 3})
  loads("i32", {})
  loads("f32", {0.1, 0.1, 3.14})
  loads("f32", {0.01, 0.01}) -- Its first byte is a line feed.
  loads("f64", {0.1})
  loads("i16", {-257, -300, 10, 400}) -- It starts like UTF-16.
  t.is(#loaded(("1,2\n"):rep(1 << 16) .. "\0\0\0\0", "a.csv", {type = "i32"}), (1 << 16) + 1)
  t.is(loaded(saved({1, 2}, "x.npy"), "a.txt"), {1, 2})
end)

t.case("saving under the name of a text file warns", function()
  local folder <close> = command.folder()
  local function save(name)
    return command.gpush {"-e", ("gpu.buffer('i16', {1}):save(%q)"):format(folder.path .. name)}
  end
  command.ends(save "/a.csv", 0, "err", "warning: (command line):1: save: ", "a.csv now holds raw")
  t.is(read(folder.path .. "/a.csv"), "\1\0")
  assert(not save "/a.csv.bin".err:find("warning"))
end)

t.case("padding is saved as zeros, and a bool as 0 or 1", function()
  local bytes = gpu.buffer("u8", {9, 9, 9, 9})
  t.is(saved(bytes:view "(u8,u16)", "x"), "\9\0\9\9")
  t.is(saved(bytes:view "bool", "x"), "\1\1\1\1")
end)

t.case("any bounded input can be saved", function()
  local x = gpu.buffer("u8", {9, 0, 7, 255})
  t.is(saved(x:slice(1), "X.NPY"), read(sample "u8"))
  t.is(saved(x:select("x ~= 9"), "x.npy"), read(sample "u8"))
  t.is(saved(x:reverse(), "x"), "\255\7\0\9")
  t.is(saved({1, 2}, "x"), ("<i8i8"):pack(1, 2))
  t.is(saved(gpu.counting(0, 1, "f32"):take(0), "x.npy"), read(sample "empty"))
  t.fails(":take(n)", function() saved(gpu.counting(), "x") end)
  t.fails("must be readable", function() saved(gpu.discard():take(1), "x") end)
  x:free()
  t.fails("freed", function() saved(x, "x") end)
end)

t.case("files of several chunks keep every item", function()
  local folder <close> = command.folder()
  local path, length = folder.path .. "/with space.npy", (1 << 18) + 3
  local zipped = gpu.zip(gpu.counting(0, 1, "u8"), gpu.counting():take(length))
  zipped:save(path)
  local whole = read(path)
  t.is(whole:sub(-16), ("<!8Bi8"):pack(2, length - 1))
  assert(gpu.equal(gpu.load(path), zipped))
  assert(gpu.equal(gpu.load(path, {type = "(i32,i32)"}), zipped))
  assert(saved(gpu.load(path), "x.npy") == whole)
end)

t.case("loading and saving leave no memory in use", function()
  local x = gpu.buffer("u8", {1, 2, 3})
  collectgarbage()
  local before = gpu.memory().used
  saved(x:reverse(), "x")
  gpu.load(sample "big_u4", {type = "u8"}):free()
  gpu.load(sample "fortran"):free()
  t.is(gpu.memory().used, before)
end)

t.case("a fault is raised, and the old file stays", function()
  local folder <close> = command.folder()
  local path, x = write(folder.path .. "/x.npy", "old"), gpu.buffer("i64", {1, 2})
  local faulty = x:permutation {0, 5}
  t.fails("position 5 is out of range", function() faulty:save(path) end)
  for _, length in ipairs {0, 2} do
    t.fails("position 5 is out of range", function() faulty:collect():take(length):save(path) end)
  end
  t.is(read(path), "old")
  t.is(listing(folder), "x.npy\n")
end)

t.case("a write that fails halfway leaves the old file", function()
  local folder <close> = command.folder()
  local path = write(folder.path .. "/x.npy", "old")
  local script = ("gpu.buffer('u8', 2^20):save(%q)"):format(path)
  files.fails_past_4_kib(script)
  t.is(read(path), "old")
  t.is(listing(folder), "x.npy\n")
end)

t.case("a new file has the usual permissions, and a replaced one keeps its own", function()
  local folder <close> = command.folder()
  local path, x = folder.path .. "/x", gpu.buffer("u8", {65})
  x:save(path)
  t.is(mode(path), mode(write(folder.path .. "/usual", "")))
  command.prints(command.run {"chmod", "640", write(path, "longer than the new")}, "")
  x:save(path)
  t.is({read(path), mode(path)}, {"A", "640\n"})
end)

t.case("saving goes through a link, and into a pipe", function()
  local folder <close> = command.folder()
  command.prints(command.run {"ln", "-s", "real", folder.path .. "/link"}, "")
  for _, letter in ipairs {"A", "B"} do
    gpu.buffer("u8", {letter:byte()}):save(folder.path .. "/link")
    t.is(read(folder.path .. "/real"), letter)
  end
  command.prints(command.gpush {"-e", "gpu.buffer('u8', {104, 105}):save('/dev/stdout')"}, "hi")
end)

t.case("a save that cannot work says why", function()
  local folder <close> = command.folder()
  local x = gpu.buffer("u8", 1)
  t.fails("no/x.npy: No such file", function() x:save(folder.path .. "/no/x.npy") end)
  t.fails("Is a directory", function() x:save(folder.path) end)
  t.fails("more than any file holds", function()
    gpu.counting():take(1 << 62):save(folder.path .. "/x.safetensors")
  end)
  t.fails("the path must be the name of a file", function() x:save("") end)
  t.is(listing(folder), "")
end)
