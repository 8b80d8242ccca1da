-- Saves and loads array files through temporary folders, and builds such files byte by byte, so
-- that a test can damage any part of one.
local command = require "command"
local made_up = require "made_up"
local t = require "check"

local files = {sample = made_up.data, read = made_up.read}

function files.write(path, bytes)
  local file <close> = assert(io.open(path, "wb"))
  assert(file:write(bytes))
  return path
end

function files.holds(buffer, type, items)
  t.is(buffer.type, type)
  t.is(buffer, items)
end

-- The bytes of the file that gpu.save writes under this name.
function files.saved(input, name, options)
  local folder <close> = command.folder()
  gpu.save(input, folder.path .. "/" .. name, options)
  return files.read(folder.path .. "/" .. name)
end

-- The buffer that gpu.load gives for a file with these bytes and this name.
function files.loaded(bytes, name, options)
  local folder <close> = command.folder()
  return gpu.load(files.write(folder.path .. "/" .. name, bytes), options)
end

-- Runs a script that saves a file, where no file may have more than 4 KiB.
function files.fails_past_4_kib(script)
  local limited = [[trap '' XFSZ; ulimit -f 8; exec "$0" --backend host -e "$1"]]
  command.ends(command.run {"sh", "-c", limited, command.program, script}, 1, "err", "too large")
end

function files.npy_header(descr, shape, order)
  return ("{'descr': %s, 'fortran_order': %s, 'shape': %s}"):format(descr, order or "False", shape)
end

function files.npy(header, items)
  return "\x93NUMPY\1\0" .. ("<s2"):pack(header) .. (items or "")
end

function files.safetensors(header, items) return ("<s8"):pack(header) .. (items or "") end

local function crc32(bytes)
  local crc = 0xffffffff
  for i = 1, #bytes do
    crc = crc ~ bytes:byte(i)
    for _ = 1, 8 do crc = crc >> 1 ~ (crc & 1) * 0xedb88320 end
  end
  return crc ~ 0xffffffff
end

files.DEFLATE = 8

-- A ZIP archive with ZIP64 sizes. A member is {name, bytes}, with less than 64 KiB. Its fields
-- `method`, `flags`, `crc`, `size` and `packed_size` replace the usual or true values.
function files.zip(members)
  local body, directory = "", ""
  for _, member in ipairs(members) do
    local name, bytes = member[1], member[2]
    local packed = bytes
    if member.method == files.DEFLATE then -- One block that is stored as it is.
      packed = ("<BI2I2"):pack(1, #bytes, #bytes ~ 0xffff) .. bytes
    end
    local sizes = ("<I2I2i8i8"):pack(1, 16, member.size or #bytes, member.packed_size or #packed)
    local fields = ("<I2I2I2I4I4i4i4I2I2"):pack(45, member.flags or 0, member.method or 0, 0,
      member.crc or crc32(bytes), -1, -1, #name, #sizes)
    directory = directory .. "PK\1\2\45\0" .. fields .. ("<I2I2I2I4I4"):pack(0, 0, 0, 0, #body)
      .. name .. sizes
    body = body .. "PK\3\4" .. fields .. name .. sizes .. packed
  end
  return body .. directory .. "PK\5\6"
    .. ("<I4I2I2I4I4I2"):pack(0, #members, #members, #directory, #body, 0)
end

return files
