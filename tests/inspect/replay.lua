-- Stands in for CUPTI with what record.lua recorded on a GPU, so that the rest of an inspection
-- runs on the host back end.
local gpu = require "gpush"
local import = require "import"
local made_up = require "made_up"

local cupti, json, lists = import "cupti", import "json", import "util/lists"

local replay = {subjects = {}}

gpu.configure {backend = "host"}

do
  local file <close> = assert(io.open(made_up.data("counters.jsonl")))
  local function read_line() return select(2, assert(json.decode(file, 1 << 20, true))) end
  replay.header = read_line()
  while json.peek(file) ~= "" do
    local recording = read_line()
    replay.subjects[recording.name] = recording
  end
end

local function counters_of(values, wanted)
  local recorded, counters = {}, {}
  for i, name in ipairs(replay.header.names) do recorded[name] = values[i] end
  for _, name in ipairs(wanted) do counters[name] = recorded[name] end
  return counters
end

local function stand_ins(recording)
  local functions = {}
  function functions.chip() return replay.header.chip end
  function functions.trace(run, is_serial)
    run()
    return made_up.fields_of(is_serial and recording.serial or recording.concurrent)
  end
  function functions.count(_, wanted, room, prepare, run)
    prepare()
    run()
    return lists.map({table.unpack(recording.counts, 1, room)},
      function(values) return counters_of(values, wanted) end)
  end
  function functions.names(_, base)
    return lists.map(replay.header.names, function(name)
      local own, suffix = name:match("^([^.]*)(.*)")
      return not base and own or base == own and suffix or nil
    end)
  end
  return functions
end

---Until the result is closed, CUPTI answers from the recording, and the device has the GPU's sizes.
---@param recording string|table A subject's name, or a changed copy of its recording.
---@param changes? table Replaces functions of the module "cupti".
function replay.start(recording, changes)
  local real, real_device = lists.merge(cupti), gpu.device
  local device = lists.merge(replay.header.device, {backend = "host"})
  local functions = lists.merge(stand_ins(replay.subjects[recording] or recording), changes)
  for name, stand_in in pairs(functions) do cupti[name] = stand_in end
  function gpu.device() return device end
  return setmetatable({}, {__close = function()
    for name, original in pairs(real) do cupti[name] = original end
    gpu.device = real_device
  end})
end

function replay.inspect(recording, options, changes)
  local _ <close> = replay.start(recording, changes)
  return gpu.inspect(function() end, options)
end

return replay
