-- The files that a long run leaves, with one of them damaged: shards, journals, files of samples
-- and folders of runs. Each is used or refused with a clear message, by whole processes too.
local command = require "command"
local damaged = require "damaged_json"
local each_seed = require "each_seed"
local files = require "array_files"
local fuzzing = require "fuzzing"
local made_up = require "made_up"
local t = require "check"
local use = require "use_results"

command.program = command.absolute_program()

-- The process is killed at the setup that DIE_AT counts, which leaves a journal.
local SCRIPT = [[
local count = 0
local function setup()
  count = count + 1
  if tostring(count) == os.getenv("DIE_AT") then os.execute "kill -9 $PPID" end
  return function() end
end
gpu.bench {name = "a", axes = {{N = {1, 2, 3}}, {V = {"x", "y"}}}, compare = "V", setup = setup}
if not ... then return end
gpu.tune {name = "b", axes = {{N = {1, 2}}, {V = {"x", "y z"}}}, setup = setup}
]]

local function run(folder, words)
  local die_at = words.die_at or 0
  words.env = {"-C", folder.path, "GPUSH_BACKEND=host", "TMPDIR=.", "DIE_AT=" .. die_at}
  return command.gpush(words)
end

local function run_script(folder, words)
  files.write(folder.path .. "/s.lua", SCRIPT)
  return run(folder, {die_at = words.die_at, "s.lua", "--timeout=0", table.unpack(words)})
end

local function read_files(folder, names)
  local texts = {}
  for i, name in ipairs(names) do texts[i] = files.read(folder.path .. "/" .. name) end
  return texts
end

-- Writes the files, of which one is damaged. Returns their paths.
local function write_files(random, folder, names, texts)
  local paths, chosen = {}, random(#names)
  for i, name in ipairs(names) do
    local damage = name:find("%.bin$") and fuzzing.mutate or damaged
    paths[i] =
      files.write(folder.path .. "/" .. name, i == chosen and damage(random, texts[i]) or texts[i])
  end
  return paths
end

local function ends_clearly(result)
  local problem = result.status > 2 and "status " .. result.status or fuzzing.unclear(result.err)
    or result.err:match("stack traceback")
  if problem then error(problem .. ": " .. result.err) end
end

local function use_or_refuse(random, name, argument)
  local ok, results = pcall(gpu[name], argument)
  if ok then return use(random, results, results) end
  made_up.has(tostring(results), name .. ": ")
  t.is({fuzzing.unclear(tostring(results)) and results}, {})
end

local KILLED = {"out.json", "out.json.journal"}

-- The 4th setup is within the sweep, the 9th within the search, and the 12th within its final.
for _, die_at in ipairs {4, 9, 12} do
  t.case(("a run that was killed at setup %d is read and resumed"):format(die_at), function()
    local folder <close> = command.folder()
    t.is(run_script(folder, {"--json=out.json", "tune", die_at = die_at}).status, 128 + 9)
    local texts = read_files(folder, KILLED)
    each_seed(8, function(random)
      use_or_refuse(random, "results", write_files(random, folder, KILLED, texts)[1])
      ends_clearly(run_script(folder, {"--json=out.json", "tune", "--resume", "--html=out.html"}))
    end)
  end)
end

t.case("a run that finished is resumed", function()
  local folder <close> = command.folder()
  command.ends(run_script(folder, {"--json=out.json", "tune"}), 0, "out")
  local texts = read_files(folder, {"out.json"})
  each_seed(8, function(random)
    write_files(random, folder, {"out.json"}, texts)
    ends_clearly(run_script(folder, {"--json=out.json", "tune", "--resume"}))
  end)
end)

local SHARDS = {"0.json", "1.json"}

t.case("shards are merged, and shown as a history", function()
  local folder <close> = command.folder()
  for i, name in ipairs(SHARDS) do
    command.ends(run_script(folder, {"--json", name, "--shard", i - 1 .. "/2"}), 0, "out")
  end
  local texts = read_files(folder, SHARDS)
  each_seed(12, function(random)
    use_or_refuse(random, "merge_results", write_files(random, folder, SHARDS, texts))
    ends_clearly(run(folder, {"--merge", "--jsonbin=out/all.json", table.unpack(SHARDS)}))
    ends_clearly(run(folder, {"--history", ".", "--html=out/history.html"}))
  end)
end)

t.case("files of samples are read", function()
  local folder <close> = command.folder()
  local names = {"out.json", "out.json-bin/0.bin"}
  made_up.single(1e-3):save(folder.path .. "/out.json", {jsonbin = true})
  local texts = read_files(folder, names)
  texts[1] = texts[1]:gsub('"[%d.]+ [%d. ]+"', '""') -- NVBench's JSON has no samples itself.
  local sound = gpu.results(files.write(folder.path .. "/out.json", texts[1]))
  t.is(sound.rows[1].time.samples[3], gpu.f32(1e-3))
  each_seed(20, function(random)
    use_or_refuse(random, "results", write_files(random, folder, names, texts)[1])
  end)
end)
