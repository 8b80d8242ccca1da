-- NVBench's files of samples. The samples of a state of X.json are little-endian 32-bit floats in
-- X.json-bin/N.bin, and a summary of the state gives that name and their number.
local import = ...
local file_error = import "util/file_error"
local report_files = import "report_files"
local say = import "util/say"
local schema = import "nvbench/schema"
local values = import "nvbench/values"

local sample_files = {}

local SAMPLE_BYTES, SAMPLES_AT_ONCE = 4, 200
local MAX_SAMPLES_OF_A_FILE = 1 << 24

local function layout_of(count) return "<" .. ("f"):rep(count) end
local function folder_of(path) return path:match("^.*/") or "" end

-- The file is not replaced atomically, since a wait for the disk after each state would take long.
local function write(path, samples)
  local pieces = {}
  for first = 1, #samples, SAMPLES_AT_ONCE do
    local last = math.min(first + SAMPLES_AT_ONCE - 1, #samples)
    pieces[#pieces + 1] = layout_of(last - first + 1):pack(table.unpack(samples, first, last))
  end
  local file <close> = io.open(path, "wb")
  if file and file:write(table.concat(pieces)) and file:flush() then return end
  file_error.raise("%s", report_files.check(path) or ("cannot write " .. path))
end

---Returns a function that writes a measurement's samples to the next file, and gives the summary
---that names it.
---@param json_path string
---@return fun(time: gpush.Measurement): table
function sample_files.writer(json_path)
  local count = 0
  return function(time)
    local name = ("%s-bin/%d.bin"):format(json_path:match("[^/]*$"), count)
    local failure = count == 0 and report_files.check(folder_of(json_path) .. name)
    if failure then file_error.raise("%s", failure) end
    count = count + 1
    write(folder_of(json_path) .. name, time.samples)
    return {
      tag = schema.tag(schema.SAMPLE_FILE, time.mode == "wall"), name = "Sample Times File",
      hint = "file/sample_times", hide = "Hidden by default.",
      data = {
        values.write("filename", name, "string"), values.write("size", #time.samples, "int64"),
      },
    }
  end
end

-- Returns the samples, or nil and why they cannot be had. A pipe is not opened: that may block.
local function read(path, count)
  if count > MAX_SAMPLES_OF_A_FILE then return nil, "has more than 2^24 samples" end
  local file <close> = not report_files.is_stream(path) and io.open(path, "rb") or nil
  if not file then return nil, "cannot be opened" end
  local is_whole = file:seek("end") / SAMPLE_BYTES == count and file:seek("set")
  local bytes, samples = is_whole and file:read("a") or "", {}
  if #bytes / SAMPLE_BYTES ~= count then return nil, ("does not hold %d samples"):format(count) end
  for i = 1, count do
    samples[i] = ("<f"):unpack(bytes, (i - 1) * SAMPLE_BYTES + 1)
    if not (samples[i] >= 0 and samples[i] < math.huge) then return nil, "does not hold times" end
  end
  return samples
end

---Returns a function that reads the samples that a summary names. If it cannot, it gives nil, and
---the first time a note: the state still has its statistics.
---@param json_path string
---@return fun(name: string, count: integer): number[]?
function sample_files.reader(json_path)
  local has_failed = false
  return function(name, count)
    -- Older NVBench gives the path as it was from the working folder of the run.
    local path = folder_of(json_path) .. name:gsub("\\", "/"):gsub("^.*/([^/]*/)", "%1")
    local samples, why = read(path, count)
    if not (samples or has_failed) then
      say("note: %s %s, so states of %s lack their samples", path, why, json_path)
      has_failed = true
    end
    return samples
  end
end

return sample_files
