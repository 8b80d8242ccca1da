-- --spread: runs a shard on each of some of this machine's GPUs.
local import = ...
local Child = import "workers/child"
local Shards = import "workers/shards"
local builds = import "builds"
local gpu = import "gpush"
local lists = import "util/lists"
local new_folder = import "workers/folder"
local record = import "results/record"
local timer = import "timer"
local usage = import "util/usage"

local spread = {}

local POLL_SECONDS, STATUS_BAD_USAGE = 0.1, 2

local function listed(text, present, backend)
  local chosen, is_chosen = {}, {}
  for word in (text:match("^%[(.*)%]$") or text):gmatch("[^,]*") do
    local device = word:find("^%s*%d+%s*$") and present[tonumber(word) + 1]
    if not device then
      usage.raise("--spread needs all, or a list of numbers from 0 to %d; got '%s'", #present - 1,
        text)
    end
    if is_chosen[device] and backend == "cuda" then
      usage.raise("--spread has GPU %d twice; two processes would spoil each other's times",
        device.index)
    end
    chosen[#chosen + 1], is_chosen[device] = device, true
  end
  return chosen
end

local function choose_devices(text, backend)
  local present = lists.filter(gpu.devices(), function(device) return device.backend == backend end)
  if #present == 0 then usage.raise("--spread finds no GPU") end
  local chosen = text == "all" and present or listed(text, present, backend)
  for _, device in ipairs(chosen) do
    if device.name ~= chosen[1].name then
      usage.raise("--spread needs GPUs of one kind, and %d is %s, while %d is %s", chosen[1].index,
        chosen[1].name, device.index, device.name)
    end
  end
  return chosen
end

local function run_children(children, shards, devices, flags, rest)
  local _ <close> = setmetatable(children, {__close = Child.stop_all})
  for i, device in ipairs(devices) do
    children[i] = Child.start(lists.flatten {flags, {"--device", tostring(device.index), "--shard",
      ("%d/%d"):format(i - 1, #devices), "--json=" .. shards:path(i - 1)}, rest})
  end
  repeat
    timer.pause(POLL_SECONDS)
    local ended = #lists.filter(children, Child.has_ended)
    shards:show_progress(ended)
  until ended == #children
end

---@param line gpush.CommandLine
---@param script string[]
---@return boolean is_finished
function spread.run(line, script)
  local flags, rest, backend = Shards.command(line, script)
  local devices = choose_devices(line.values.spread, backend)
  if not line.values.jobs then
    lists.append(flags, {"--jobs", tostring(builds.jobs_for_each(#devices))})
  end
  local main = record.claim()
  local spare <close> = not main and new_folder() or nil
  local path = spare and spare.path .. "/results.json" or assert(main).path
  local shards, children = Shards.open(path, #devices, devices[1].name), {}
  if not shards then return true end
  local ran, raised = pcall(run_children, children, shards, devices, flags, rest)
  local is_finished = shards:gather(function(index)
    local child = children[index + 1]
    return not child and "it was not started"
      or child.signal and ("its process was ended (%s)"):format(child.signal)
      or ("its process exited with status %d"):format(child.status)
  end)
  if not ran then error(raised, 0) end
  for _, child in ipairs(children) do
    if child.status == STATUS_BAD_USAGE then usage.raised = true end
  end
  return is_finished
end

return spread
