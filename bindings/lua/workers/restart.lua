-- --restart and --state-limit. The script runs in a child process, which says what state it has in
-- hand (measure/in_hand.lua). If that state hangs, crashes or faults the device, it is listed as
-- failed, and a new child resumes the run.
local import = ...
local Child = import "workers/child"
local format = import "util/format"
local in_hand = import "measure/in_hand"
local lists = import "util/lists"
local new_folder = import "workers/folder"
local processes = import "processes"
local say = import "util/say"
local settings = import "config/settings"
local timer = import "timer"

local restart = {}

local VARIABLE = "GPUSH_WATCHER"

-- A longer gap between two polls means that both processes were suspended, as by Ctrl-Z or Slurm.
local MAX_SECONDS_OF_A_POLL = 0.25

---In a child, starts to report to its parent. Call this once the settings are known.
function restart.join_parent()
  local folder = processes.take_variable(VARIABLE)
  if not folder then return end
  in_hand.report_to(folder)
  settings.spare_json = folder .. "/results.json"
end

local function first_line(path)
  local file <close> = io.open(path)
  return file and file:read() or ""
end

local function append(path, text)
  local file <close> = assert(io.open(path, "a"))
  assert(file:write(text))
end

-- Returns the line of the step that hung, if the child was killed for that.
local function watch(child, path, limit)
  local seen, seconds, polled, hung = "", 0, timer.now(), nil
  child:wait(function()
    local line, now = first_line(path), timer.now()
    seconds = line == seen and seconds + math.min(now - polled, MAX_SECONDS_OF_A_POLL) or 0
    seen, polled = line, now
    if line ~= "" and not hung and seconds > limit then
      hung = line
      child:stop(true)
    end
  end)
  return hung
end

-- Returns the child's status. If a state is to blame, also its token, its title and why.
local function run_once(words, folder, limit)
  local path = folder .. "/in_hand"
  os.remove(path)
  local child <close> = Child.start(words, nil, VARIABLE .. "=" .. folder)
  local hung = watch(child, path, limit)
  local step, token, title = (hung or first_line(path)):match("^(%S+) (%S+) (.*)")
  local reason = step == "fault" and "it faulted the GPU"
    or hung and ("it hung: one step took more than %s s"):format(format.value(limit))
    or child.signal and ("it ended the process (%s)"):format(child.signal)
  return child.status, reason and token, title, reason
end

local function is_own_flag(row) return row.name == "restart" or row.name == "state_limit" end

---@param line gpush.CommandLine
---@param script string[]
---@return integer status The last child's.
function restart.run(line, script)
  local flags, rest = Child.command(line, script, is_own_flag, {})
  local folder <close> = new_folder()
  local failures, has_failed = folder.path .. "/failures", {}
  append(failures, "")
  while true do
    local words = lists.flatten {flags, {next(has_failed) and "--resume" or nil}, rest}
    local status, token, title, reason =
      run_once(words, folder.path, line.values.state_limit or math.huge)
    if not token or has_failed[token] then return status end
    has_failed[token] = true
    append(failures, ("%s %s\n"):format(token, reason))
    say("%s failed: %s; going on in a new process", title, reason)
  end
end

return restart
