-- --slurm: submits the shards as a job array, and waits for it. Slurm may forget a finished task,
-- so the shards' files say what has been done, and squeue only whether to go on waiting.
local import = ...
local Child = import "workers/child"
local Shards = import "workers/shards"
local lists = import "util/lists"
local output = import "results/output"
local record = import "results/record"
local say = import "util/say"
local timer = import "timer"
local usage = import "util/usage"

local slurm = {}

-- The pause between two calls of squeue is this share of the time so far, within these bounds.
local PAUSE_SHARE, MIN_PAUSE_SECONDS, MAX_PAUSE_SECONDS = 0.1, 1, 30

local ENDINGS = {
  COMPLETED = "its task ended", FAILED = "its task failed", CANCELLED = "its task was cancelled",
  TIMEOUT = "its task reached the time limit", NODE_FAIL = "its node failed",
  OUT_OF_MEMORY = "its task ran out of memory", BOOT_FAIL = "its node did not start",
  DEADLINE = "its task missed the deadline", PREEMPTED = "its task was preempted",
}

---@class gpush.SlurmJob
---@field id string
---@field cluster string[] The flag that names its cluster, if sbatch gave one.
---@field states table<integer, string> The last that was seen of each task.
---@field has_warned? boolean

local function quoted(word) return "'" .. word:gsub("'", [['\'']]) .. "'" end
local function all_quoted(words) return table.concat(lists.map(words, quoted), " ") end

local function log_of(shards, index) return ("%s/%d.log"):format(shards.folder, index) end

-- A requeued task runs this again, and so resumes.
local SCRIPT = [[
#!/bin/sh
shard=%s/$SLURM_ARRAY_TASK_ID
exec %s --shard "$SLURM_ARRAY_TASK_ID/%d" --json="$shard.json" %s >>"$shard.log" 2>&1
]]

local function asks_for_gpus(word)
  return word:find("^%-%-gres") or word:find("^%-%-gpus") or word:find("^%-G")
end

local function with_gpu(sbatch_flags, backend)
  local lacks_gpu = backend == "cuda" and not lists.find(sbatch_flags, asks_for_gpus)
  return lists.join({lacks_gpu and "--gres=gpu:1" or nil}, sbatch_flags)
end

local function job_of(id, cluster)
  return {id = id, cluster = {cluster ~= "" and "--clusters=" .. cluster or nil}, states = {}}
end

local function job_file_in(folder) return folder .. "/job" end

local function submit(shards, flags, rest, sbatch_flags)
  local path = shards.folder .. "/task.sh"
  output.write_text(path, function(write)
    write(SCRIPT:format(quoted(shards.folder), all_quoted(flags), shards.count, all_quoted(rest)))
  end)
  local ok, text = Child.run(lists.flatten {
    {"sbatch", "--job-name=gpush", "--requeue", "--output=/dev/null"}, sbatch_flags,
    {"--parsable", ("--array=0-%d"):format(shards.count - 1), "--", path},
  })
  local id, cluster = ("\n" .. text):match("\n(%d+);?([^\n]*)$")
  if not (ok and id) then usage.raise("sbatch did not take the job: %s", text) end
  output.write_text(job_file_in(shards.folder), function(write) write(id .. ";" .. cluster) end)
  return job_of(id, cluster)
end

-- Returns how many tasks have not ended, and why one of them waits. Nil if Slurm does not answer.
local function ask_queue(job)
  local ok, text = Child.run(lists.join({"squeue", "--noheader", "--all", "--array", "--states=all",
    "--format=%K %T %r", "--jobs=" .. job.id}, job.cluster))
  if not ok and not text:find("Invalid job id") then
    if not job.has_warned then say("warning: squeue failed, and will be tried again: %s", text) end
    job.has_warned = true
    return nil
  end
  local active, remark = 0, nil
  for index, state, reason in ("\n" .. text):gmatch("\n(%d+) ([%u_]+) ([^\n]*)") do
    job.states[tonumber(index)], active = state, active + (ENDINGS[state] and 0 or 1)
    remark = remark or state == "PENDING" and "; pending: " .. reason or nil
  end
  return active, remark
end

-- A job outlives a gpush that is ended by kill -9, and its tasks go on writing the shards' files.
local function refuse_earlier_job(path)
  local file <close> = io.open(job_file_in(Shards.folder_of(path)))
  local id, cluster = (file and file:read("a") or ""):match("^(%d+);(.*)")
  if id and (ask_queue(job_of(id, cluster)) or 0) > 0 then
    usage.raise("job %s is still writing the shards of %s; wait for it or cancel it, and then " ..
      "use --resume", id, path)
  end
end

local function await(job, shards)
  local began = timer.now()
  repeat
    timer.pause(math.min(math.max(PAUSE_SHARE * (timer.now() - began), MIN_PAUSE_SECONDS),
      MAX_PAUSE_SECONDS))
    local active, remark = ask_queue(job)
    if active then shards:show_progress(shards.count - active, remark) end
  until active == 0
end

local function cancel(job)
  local ok, text = Child.run(lists.flatten {{"scancel"}, job.cluster, {job.id}})
  if not ok then return say("job %s could not be cancelled: %s", job.id, text) end
  say("cancelled job %s", job.id)
  for index in pairs(job.states) do
    job.states[index] = ENDINGS[job.states[index]] and job.states[index] or "CANCELLED"
  end
end

-- Passes on what a task printed, such as its failed states. Returns whether the task left a log.
local function show_log(path)
  local file <close> = io.open(path)
  if not file then return false end
  for line in file:lines() do say("%s: %s", path, (line:gsub("^gpush: ", ""))) end
  os.remove(path)
  return true
end

---@param line gpush.CommandLine
---@param script string[]
---@return boolean is_finished
function slurm.run(line, script)
  local flags, rest, backend = Shards.command(line, script)
  local main = record.claim()
    or usage.raise("--slurm needs --json FILE, in a folder that the cluster's nodes share")
  refuse_earlier_job(main.path)
  local shards = Shards.open(main.path, line.values.slurm)
  if not shards then return true end
  local job = submit(shards, flags, rest, with_gpu(line.values.sbatch or {}, backend))
  say("submitted job %s", job.id)
  local waited, raised = pcall(await, job, shards)
  shards.progress:clear()
  if not waited then cancel(job) end
  local has_log = {}
  for index = 0, shards.count - 1 do has_log[index] = show_log(log_of(shards, index)) end
  local is_finished = shards:gather(function(index)
    local state = job.states[index]
    local is_unseen = not has_log[index] and (state == "FAILED" or state == "COMPLETED")
    return (ENDINGS[state] or waited and "Slurm has lost its task" or ENDINGS.CANCELLED) ..
      (is_unseen and ", and left no log; do the nodes share this folder?" or "")
  end)
  if not waited then error(raised, 0) end
  return is_finished
end

return slurm
