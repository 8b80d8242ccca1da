-- The Lua half of the gpush program: acts on the command line, and writes the result files at the
-- end. The C code in shell/ calls these functions. It runs the user's code itself, so that
-- tracebacks show none of this file.
local import = ...
local builds = import "builds"
local command_line = import "config/command_line"
local configure = import "configure"
local format = import "util/format"
local gpu = import "gpush"
local lists = import "util/lists"
local missing = import "help/missing"
local record = import "results/record"
local restart = import "workers/restart"
local say = import "util/say"
local selection = import "sweep/selection"
local settings = import "config/settings"
local usage = import "util/usage"

local shell = {}

---What shell/main.c is to do, in the order of these fields.
---@class gpush.Invocation
---@field arg string[] For the global `arg`.
---@field reserves_stdout boolean Whether a result file goes to standard output.
---@field has_command boolean Whether shell.run_command replaces all the steps below.
---@field prints_version boolean
---@field chunks {execute: string?, require: string?}[] Each -e and -l, in the order given.
---@field script? string A path, or "-" for standard input.
---@field arguments string[] The script's `...`.
---@field interactive boolean Whether the prompt follows.

---@type gpush.CommandLine
local line
-- The script and its arguments; or for a command, its files.
---@type string[]
local operands
-- What runs in place of the script, if anything does: a key of `commands`.
---@type string?
local command

-- As in `lua`, the script is at 0 and the words before it are at negative positions. gpush's flags
-- after the script are left out.
local function arg_table(argv)
  if not line.script then return argv end
  local words = table.move(argv, 0, line.script, -line.script, {})
  return table.move(line.arguments, 1, #line.arguments, 1, words)
end

local function chunk_of(flag)
  local name = flag.row.name
  return (name == "execute" or name == "require") and {[name] = flag.value} or nil
end

local function is_action(flag) return flag.row.action end

-- Gives results/identity.lua what the command line says of the code that will run.
local function note_script(interactive)
  local chunks = lists.flatten(lists.map(line.flags, function(flag)
    return chunk_of(flag) and flag.words or nil
  end))
  local is_inline = line.values.execute and not (line.script or interactive)
  settings[is_inline and "script" or "arguments"] =
    table.concat(lists.join(chunks, line.arguments), " ")
end

-- Some flags have the script run in other processes. Each shard then restarts by itself.
local function command_of()
  local values = line.values
  if line.command or line.settings.list then return line.command and line.command.name end
  return values.slurm and "slurm" or values.spread and "spread"
    or (values.restart or values.state_limit) and "restart" or nil
end

local function writes_results()
  return command ~= "restart" and (not line.command or line.command.command.writes_results)
end

---Parses the command line and applies its settings. Any error is bad usage. `--help` exits here.
---@param argv string[] With the program's name at 0.
---@param stdin_is_terminal boolean
---@return gpush.Invocation
function shell.start(argv, stdin_is_terminal)
  line = command_line.parse(argv)
  if line.values.help then
    io.stdout:write(command_line.help())
    os.exit(true, true)
  end
  gpu.configure(line.settings)
  configure.pin()
  restart.join_parent()
  missing.watch()
  command = command_of()
  operands = lists.append({argv[line.script]}, line.arguments)
  -- With nothing else to do, a terminal gets the prompt, and other input is run as a script.
  local is_idle = not line.script and not lists.find(line.flags, is_action)
  local interactive = line.values.interactive or is_idle and stdin_is_terminal
  note_script(interactive)
  return {
    arg = arg_table(argv), reserves_stdout = writes_results() and record.takes_stdout(),
    has_command = command ~= nil, prints_version = interactive or line.values.version,
    chunks = lists.map(line.flags, chunk_of),
    script = operands[1] or is_idle and not stdin_is_terminal and "-" or nil,
    arguments = line.arguments, interactive = interactive,
  }
end

---An error's message as the shell shows it. It may quote any name, so control characters are
---escaped.
---@param message string
---@return string
function shell.error_text(message) return format.visible(missing.advise(message)) end

---Carries out the flags that act before any of the user's code runs.
function shell.run_actions()
  if line.values.clear_cache then say("cleared the cache in %s", gpu.clear_disk_cache()) end
  for _, device in ipairs(line.values.devices and gpu.devices() or {}) do
    io.stdout:write(("%s %d  %s, %.1f GiB\n")
      :format(device.backend, device.index, device.name, device.memory / 2^30))
  end
end

-- Each command gets the operands, and returns true to exit with 1.
local commands = {}

function commands.compare(files) return import("compare").command(files[1], files[2]) end

function commands.doctor() return import("doctor")() end

function commands.history(files) import("history/command")(files) end

function commands.merge(files)
  local list, failure = import("results/merge").read("merge", files)
  if not list then usage.raise("cannot merge: %s", failure) end
  import("workers/present")(list)
  return not list.finished
end

function commands.spread(script) return not import("workers/spread").run(line, script) end
function commands.slurm(script) return not import("workers/slurm").run(line, script) end

function commands.restart(script)
  record.take_files() -- The child writes them.
  os.exit(restart.run(line, script), true)
end

---@return boolean failed
function shell.run_command()
  shell.run_actions()
  return commands[command](operands)
end

---Writes the result files, and reports each -a and -b that matched nothing. Most commands have
---done both themselves.
---@param complete boolean Whether the script ran to its end, so that all its benchmarks are known.
---@return boolean written
---@return boolean bad_usage
function shell.finish(complete)
  builds.stop() -- A setup may call os.exit in its extra run.
  if not writes_results() then return true, false end
  local written = record.finish(complete)
  local complaints = complete and not command and selection.unmatched() or {}
  for _, complaint in ipairs(complaints) do say("%s", complaint) end
  return written, usage.raised or #complaints > 0
end

return shell
