-- Starts and stops the processes that do a run's work, and makes their command lines.
local import = ...
local lists = import "util/lists"
local processes = import "processes"
local report_files = import "report_files"
local timer = import "timer"
local usage = import "util/usage"

local POLL_SECONDS = 0.02

-- A terminal's Ctrl-C also reaches the children. A signal straight after it would count as a second
-- press, so they get this long to take the first.
local CONTROL_C_SECONDS = 0.1

local DONE_BY_PARENT = {clear_cache = true, devices = true}

---A child process. Closing one that still runs asks it to stop, and waits until it has saved its
---results.
---@class gpush.Child
---@field id integer
---@field status? integer Once it has ended.
---@field signal? string The name of the signal that ended it.
local Child = {}
Child.__index = Child

---The words that run the same script in another gpush.
---@param line gpush.CommandLine
---@param script string[] The script and its arguments.
---@param drops fun(row: gpush.Definition): any Whether a flag is left out.
---@param more string[] Flags to add.
---@return string[] flags The program and its flags.
---@return string[] rest The words that must come after any further flags.
function Child.command(line, script, drops, more)
  local is_read_once = script[1] and (script[1] == "-" or report_files.is_stream(script[1]))
  if is_read_once or line.values.interactive or not (script[1] or line.values.execute) then
    usage.raise("a run in several processes needs a script file or -e, and cannot be interactive")
  end
  local words = {processes.program()}
  for _, flag in ipairs(line.flags) do
    if not (DONE_BY_PARENT[flag.row.name] or drops(flag.row)) then
      lists.append(words, flag.words)
    end
  end
  return lists.append(words, more), lists.join({"--"}, script)
end

---@param words string[]
---@param output? file*
---@param variable? string "NAME=VALUE", to add to its environment.
---@return gpush.Child
function Child.start(words, output, variable)
  return setmetatable({id = processes.start(words, output, variable)}, Child)
end

---@return boolean
function Child:has_ended()
  if not self.status then self.status, self.signal = processes.poll(self.id) end
  return self.status ~= nil
end

---@param on_poll? function
function Child:wait(on_poll)
  while not self:has_ended() do
    if on_poll then on_poll() end
    timer.pause(POLL_SECONDS)
  end
end

---@param at_once? boolean Kills it, where it would otherwise get to save its results.
function Child:stop(at_once)
  if not self:has_ended() then processes.stop(self.id, at_once) end
end

---Asks any children that still run to stop, and waits for them.
---@param children gpush.Child[]
function Child.stop_all(children)
  if lists.all(children, Child.has_ended) then return end
  timer.pause(CONTROL_C_SECONDS)
  for _, child in ipairs(children) do child:stop() end
  for _, child in ipairs(children) do child:wait() end
end

function Child:__close() Child.stop_all {self} end

---Runs a program to its end.
---@param words string[]
---@return boolean succeeded
---@return string output
function Child.run(words)
  local output <close> = assert(io.tmpfile())
  local child <close> = Child.start(words, output)
  child:wait()
  output:seek("set")
  return child.status == 0, output:read("a"):match("^(.-)%s*$")
end

return Child
