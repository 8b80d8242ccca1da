-- gpu.load and x:save with .npz archives. NumPy wrote the sample files, by tests/fixtures/make.py.
local command = require "command"
local files = require "array_files"
local gpu = require "gpush"
local t = require "check"

local holds, saved, loaded, sample, zip = files.holds, files.saved, files.loaded, files.sample,
  files.zip

local function npy(length, items)
  return files.npy(files.npy_header("'|u1'", ("(%d,)"):format(length)), items)
end

local PAIR = npy(2, "\1\2")

for _, kind in ipairs {"stored", "deflated", "zip64", "piped"} do
  t.case("each array of " .. kind .. ".npz loads by its name", function()
    local path = sample(kind .. ".npz")
    local function load(name, type) return gpu.load(path, {name = name, type = type}) end
    holds(load "weights", "f16", {0.5, 1.5, 2.5, 3.5})
    holds(load("weights", "i8"), "i8", {0, 1, 2, 3})
    holds(load "layer/Δ.0", "i32", {1, 258})
    holds(load "fortran", "i16", gpu.counting():take(12))
    holds(load "records", "(i8,i64,i16)", {{-1, 1 << 40, 300}, {2, -5, -300}})
    holds(load "no_axes", "bool", {true})
    holds(load "empty", "f64", {})
    local message = t.fails("its dtype '<U2' (strings)", function() load "strings" end)
    assert(message:find("cannot read the array 'strings' of "), message)
  end)
end

t.case("an only array needs no name, and members that are no arrays do not count", function()
  holds(gpu.load(sample "archive.npz"), "i64", {0, 1, 2})
  holds(gpu.load(sample "archive.npz", {type = "u8"}), "u8", {0, 1, 2})
  local members = {{"a/", ""}, {"a/x.npy", PAIR}, {"__MACOSX/a/._x.npy", "?"}, {"notes.txt", "?"}}
  holds(loaded(zip(members), "x.npz"), "u8", {1, 2})
end)

t.case("a missing or wrong name lists the names", function()
  local names = "'weights', 'layer/Δ.0', 'fortran', 'records', 'no_axes', 'empty', 'strings'"
  t.fails("it has 7 arrays; choose one with {name = ...} from " .. names, function()
    gpu.load(sample "stored.npz")
  end)
  t.fails("no array named 'weight'; it has " .. names, function()
    gpu.load(sample "stored.npz", {name = "weight"})
  end)
  t.fails("no array named 'y'; it has 'x'", function()
    gpu.load(sample "archive.npz", {name = "y"})
  end)
  t.fails("it holds no arrays", function() gpu.load(sample "no_arrays.npz") end)
  t.fails("no member is named *.npy", function() loaded(zip {{"data.pkl", "?"}}, "model.pt") end)
end)

t.case("of two members with one name, the last loads, as in NumPy", function()
  local members = {{"x.npy", PAIR}, {"x.npy", npy(1, "\3")}, {"xy.npy", PAIR}}
  holds(loaded(zip(members), "x.npz", {name = "x"}), "u8", {3})
end)

t.case("an archive is known under any name, unless it is given only a type", function()
  local bytes = files.read(sample "archive.npz")
  holds(loaded(bytes, "x.zip"), "i64", {0, 1, 2})
  holds(loaded(bytes, "x.zip", {type = "u8", name = "x"}), "u8", {0, 1, 2})
  holds(loaded(bytes, "x.npy", {type = "u8"}), "u8", {0, 1, 2})
  holds(loaded(bytes, "x.zip", {type = "u8"}), "u8", {bytes:byte(1, -1)})
end)

t.case("an array of zeros is no bomb, though it inflates a thousandfold", function()
  assert(gpu.equal(gpu.load(sample "zeros.npz"), gpu.constant(0, "u8"):take(5 << 20)))
end)

t.case("an archive that is cut anywhere is called truncated", function()
  local folder <close> = command.folder()
  local whole = files.read(sample "archive.npz")
  for size = 0, #whole - 1 do
    local path = files.write(folder.path .. "/cut.npz", whole:sub(1, size))
    t.fails("truncated", function() gpu.load(path) end)
  end
  t.fails("truncated", function() loaded(whole:sub(1, 100), "x.npz", {type = "u8"}) end)
end)

t.case("a damaged member is refused with its cause, and nothing is allocated", function()
  local DEFLATE, BZIP2, long, huge = files.DEFLATE, 12, npy(1000, "\1\2"), npy(1 << 60)
  collectgarbage()
  local before = gpu.memory().used
  for cause, member in pairs {
    ["do not match its CRC"] = {"x.npy", PAIR, crc = 1},
    ["claims 1000 bytes from"] = {"x.npy", PAIR, size = 1000},
    ["claims 1099511627776 bytes from"] = {"x.npy", PAIR, method = DEFLATE, size = 1 << 40},
    ["from 1000000 in a file of"] = {"x.npy", PAIR, size = 1000000, packed_size = 1000000},
    ["shorter than the"] = {"x.npy", long, method = DEFLATE, size = #long + 998},
    ["longer than the"] = {"x.npy", PAIR .. "\3", method = DEFLATE, size = #PAIR},
    ["promises 1000 items, and it holds 2"] = {"x.npy", long},
    ["promises 1152921504606846976 items"] = {"x.npy", huge},
    ["3 bytes follow its items"] = {"x.npy", PAIR .. "abc"},
    ["NumPy's magic string"] = {"x.npy", "some other file"},
    ["truncated within its .npy header"] = {"x.npy", PAIR:sub(1, 20)},
    ["it is encrypted"] = {"x.npy", PAIR, flags = 1},
    ["method not supported"] = {"x.npy", PAIR, method = 97},
    ["the array 'x' of"] = {"x.npy", PAIR, method = BZIP2},
  } do
    t.fails(cause, function() loaded(zip {member}, "x.npz") end)
    t.is(gpu.memory().used, before)
  end
  local zeros = files.read(sample "zeros.npz")
  local crc = zeros:find("PK\1\2", 1, true) + 16
  t.fails("CRC", function() loaded(zeros:sub(1, crc - 1) .. "0000" .. zeros:sub(crc + 4), "x") end)
  t.is(gpu.memory().used, before)
end)

t.case("an archive holds the .npy file under the given name, or as arr_0", function()
  local x = gpu.buffer("(i8,i64,i16)", {{-1, 1 << 40, 300}, {2, -5, -300}})
  local bytes = saved(x, "x.npz")
  assert(bytes:find(files.read(sample "aligned.npy"), 1, true))
  holds(loaded(bytes, "x.npz", {name = "arr_0"}), x.type, x)
  holds(loaded(saved(x, "X.NPZ", {name = "a/Δ.0"}), "x.npz", {name = "a/Δ.0"}), x.type, x)
  holds(loaded(saved(x:take(0), "x.npz"), "x.npz"), x.type, {})
  local long = gpu.counting():take((1 << 19) + 3)
  assert(gpu.equal(loaded(saved(long, "x.npz"), "x.npz"), long))
  for _, name in ipairs {"", "\255", ("a"):rep(1025)} do
    t.fails("UTF-8 of 1 to 1024 bytes", function() saved(x, "x.npz", {name = name}) end)
  end
end)

t.case("saving replaces an archive through a link, and keeps its permissions", function()
  local folder <close> = command.folder()
  local path, link = files.write(folder.path .. "/real", "old"), folder.path .. "/x.npz"
  command.prints(command.run {"chmod", "640", path}, "")
  command.prints(command.run {"ln", "-s", "real", link}, "")
  gpu.save({7}, link)
  t.is(gpu.load(path), {7})
  command.prints(command.run {"stat", "-c", "%a", path}, "640\n")
  command.prints(command.run {"ls", "-A", folder.path}, "real\nx.npz\n")
  command.prints(command.run {"ln", "-sf", "/dev/null", link}, "")
  t.fails("needs a file, not a pipe or a device", function() gpu.save({7}, link) end)
end)

t.case("a write that fails while packing leaves the old file", function()
  local folder <close> = command.folder()
  local path = files.write(folder.path .. "/x.npz", "old")
  -- The .npy file has exactly the 4 KiB that are allowed, and the archive is larger.
  local script = ("gpu.buffer('u8', 4096 - 128):save(%q)"):format(path)
  files.fails_past_4_kib(script)
  t.is(files.read(path), "old")
  command.prints(command.run {"ls", "-A", folder.path}, "x.npz\n")
end)
