-- Command lines of flags from gpush's own table, with sound, odd and damaged values. Each runs, or
-- is refused with a clear message.
local command = require "command"
local definitions = require "import" "config/definitions"
local each_seed = require "each_seed"
local files = require "array_files"
local fuzzing = require "fuzzing"
local t = require "check"

command.program = command.absolute_program()

local SCRIPT = [[
gpu.bench {name = "a", axes = {{N = {1, 2}}}, timeout = 0, setup = function() return os.time end}
]]

-- Sound values, by the word that stands for the value in `--help`.
local SOUND = {
  N = {"1", "2"}, SECONDS = {"100"}, PERCENT = {"5"}, FILE = {"out"}, DIR = {"."},
  NAME = {"a", "host"}, SPEC = {"N=[1,3]"}, HOW = {"none"}, ARG = {"--time=1"},
  GPUS = {"0,0", "all"}, ["I/N"] = {"1/2"}, ["KEY=VALUE"] = {"k=v"},
  ["[NAMES]"] = {"dram__bytes.sum,a__b"},
}

-- No value is a path that leaves the current folder.
local ODD = {
  "", " ", "-", "--", "0", "-1", "0.5", "1e-320", "1e999", "inf", "nan", "0x10",
  "9223372036854775807", "99999999999999999999", "=", ",", "[]", "[0", "0/0", "0/999999", "%s%",
  "\255\n", ("9"):rep(5000), "stdout", "old.json", "s.lua/x",
}

-- -e and -l run the value as code.
local ROWS = {}
for _, row in ipairs(definitions.flags) do
  if row.name ~= "execute" and row.name ~= "require" then ROWS[#ROWS + 1] = row end
end

local function new_folder()
  local folder = command.folder()
  files.write(folder.path .. "/s.lua", SCRIPT)
  files.write(folder.path .. "/old.json", files.read(files.sample("format1_killed.json")))
  return folder
end

-- With no PATH there is no sbatch, so no job is submitted. Any sampling is cut short.
local function try(folder, words)
  words.env = {"-C", folder.path, "GPUSH_BACKEND=host", "GPUSH_CACHE_DIR=cache", "TMPDIR=.",
    "PATH=" .. folder.path}
  local result = command.gpush(words)
  local problem = result.status > 2 and "status " .. result.status or fuzzing.unclear(result.err)
    or result.status ~= 0 and result.err .. result.out == "" and "no message"
  if problem then
    error(("%s: %s\n%s"):format(table.concat(words, " "):sub(1, 300), problem, result.err), 0)
  end
  return result
end

local function sound_values(row)
  return assert(SOUND[row.placeholder], "SOUND needs a value for " .. row.flag)
end

-- Sampling would really take that long.
local function is_slow(row, value)
  return (row.name == "timeout" or row.name == "min_samples") and (tonumber(value) or 1 / 0) > 2
end

-- Any eight seeds in a row try every pair between them.
local function try_odd_values(seed)
  local folder <close> = new_folder()
  for i, row in ipairs(ROWS) do
    for j, value in ipairs(row.placeholder and sound_values(row) and ODD or {}) do
      if (i + j + seed) % 8 == 0 then
        try(folder, {"s.lua", "--json=new.json", row.long .. "=" .. value,
          is_slow(row, value) and "--list" or nil})
      end
    end
  end
end

t.case("odd values of each flag", function()
  for seed in fuzzing.seeds(1) do try_odd_values(seed) end
end)

local function add_flag(random, words, row)
  words[#words + 1] = random:pick {row.long or row.short, row.short or row.long}
  if not row.placeholder then return end
  local value = random:pick(sound_values(row))
  if random(3) == 1 then value = fuzzing.mutate(random, value, ODD):gsub("%z", "") end
  if row.type == "file" then value = value:gsub("/", "") end
  words[#words + 1] = is_slow(row, value) and (row.name == "timeout" and "0" or "1") or value
end

t.case("flags together", function()
  local tried, passed = 0, 0
  each_seed(50, function(random)
    local folder <close> = new_folder()
    local words, operands = {}, {"s.lua"}
    for _ = 1, random(4) do
      local row = random:pick(ROWS)
      add_flag(random, words, row)
      if row.command then operands = {"old.json", random:pick {"old.json", false} or nil} end
    end
    table.move(operands, 1, #operands, #words + 1, words)
    tried, passed = tried + 1, passed + (try(folder, words).status == 0 and 1 or 0)
  end)
  assert(tried < 25 or passed > tried / 5 and passed < tried, "too few lines reach one of the ends")
end)
