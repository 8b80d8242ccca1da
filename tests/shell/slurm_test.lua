-- --slurm, on a real cluster of one node. The file starts that, and then runs itself beside it.
local command = require "command"
local long_sweep = require "long_sweep"
local t = require "check"

local ends = command.ends

if not os.getenv("GPUSH_TEST_HAS_SLURM") then
  t.case("job arrays run on Slurm", function()
    local NEEDS = "command -v slurmctld && command -v slurmd && command -v sbatch && command -v ip"
    if command.run {"sh", "-c", NEEDS}.status ~= 0 then t.skip("needs Slurm") end
    if command.run {"unshare", "--net", "--uts", "true"}.status ~= 0 then t.skip("needs root") end
    ends(command.run {"bash", "tests/shell/slurm_node.sh", "env", "GPUSH_TEST_HAS_SLURM=1",
      command.program, "tests/run.lua", "tests/shell/slurm_test.lua"}, 0, "out", " 0 failed")
  end)
  t.case("a missing sbatch, or no --json, is bad usage", function()
    local long <close> = long_sweep ""
    ends(long:run {"--slurm", "2", before = {"PATH=/none"}}, 2, "err", "cannot run sbatch")
    ends(long:gpush {"s.lua", "--slurm", "2"}, 2, "err", "--slurm needs --json")
    ends(long:run {"--slurm", "0"}, 2, "err", "--slurm needs 1 or more")
  end)
  return
end

-- The state that AT names runs `line` in sh the first time, and then waits to be stopped.
local function sweep_that(line)
  return long_sweep(([[
    assert(... == nil or ... == "it's $HOME; %%a")
    bench("a", {{N = gpu.steps(1, 9)}}, {visit = function(p)
      io.open("setups", "a"):write(p.N, " "):close()
      if not (at(p) and os.execute "mkdir once 2>/dev/null") then return end
      os.execute %q
      while true do os.execute "sleep 0.1" end
    end})]]):format(line))
end

local function setups(long)
  local numbers = {}
  for number in io.lines(long:path("setups"), "n") do numbers[#numbers + 1] = number end
  table.sort(numbers)
  return table.concat(numbers, " ")
end

-- A cancelled task still writes its results. If its folder were gone, they would go to /tmp.
local function await_empty_queue()
  command.run {"sh", "-c", 'while [ "$(squeue -h)" ]; do sleep 0.1; done'}
end

local ALL = "a 1 2 3 4 5 6 7 8 9"

t.case("a task that is killed and requeued resumes", function()
  local long <close> = sweep_that "trap '' TERM; scontrol requeue $SLURM_JOB_ID; kill -9 $PPID"
  -- Slurm holds a requeued task back for two minutes. Its node refuses it if it is released within
  -- the second in which it was killed.
  local RELEASE = [[
    while sleep 0.3; do
      for task in $(squeue -h -t PD -o %i); do
        [ -d once ] && sleep 2 && scontrol update job=$task StartTime=now
      done
    done >/dev/null 2>&1 &
    "$@"; status=$?; kill $!; exit $status]]
  local result = long:run {"--slurm", "3", "--sbatch", "--time=5", "--", "it's $HOME; %a", at = "6",
    before = {"sh", "-c", RELEASE, "sh"}}
  ends(result, 0, "out", "## a")
  t.is({long:states(), setups(long)}, {ALL, "1 2 3 4 5 6 6 7 8 9"})
  t.is({long:results().finished, long:files()}, {true, "once out.json s.lua setups "})
end)

t.case("after a refusal or a lost task, --resume completes the run", function()
  local long <close> = sweep_that "scancel ${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID"
  ends(long:run {"--slurm", "2", "--sbatch", "--partition=none"}, 2, "err",
    "sbatch did not take the job", "nvalid partition")
  ends(long:run {"--slurm", "2", "--resume", at = "8"}, 1, "err",
    "shard 0/2 has not finished: its task was cancelled", "the same command with --resume")
  t.is(long:states(), "a 1 2 3 4 5 6 7")
  t.is(long:run {"--slurm", "2", "--resume"}.status, 0)
  t.is({long:states(), setups(long)}, {ALL, "1 2 3 4 5 6 7 8 8 9"})
end)

t.case("Ctrl-C cancels the job, and keeps what was finished", function()
  local long <close> = sweep_that "kill -INT $(cat pid)"
  local result = long:run {"--slurm", "1", at = "4",
    before = {"sh", "-c", 'echo $$ >pid; exec "$@"', "sh"}}
  ends(result, 130, "err", "cancelled job", "its task was cancelled")
  t.is(long:states(), "a 1 2 3")
  t.is(command.run {"squeue", "--noheader", "--states=RUNNING,PENDING"}.out, "")
  await_empty_queue()
end)

t.case("a job that has outlived its gpush is not disturbed by a second run", function()
  local long <close> = sweep_that "kill -9 $(cat pid)"
  t.is(long:run {"--slurm", "1", at = "4", before = {"sh", "-c", 'echo $$ >pid; exec "$@"', "sh"}}
    .status, 137)
  ends(long:run {"--slurm", "1"}, 2, "err", "is still writing the shards of out.json")
  command.run {"scancel", "--name=gpush"}
  await_empty_queue()
  t.is(long:run {"--slurm", "1", "--resume"}.status, 0)
  t.is({long:states(), setups(long)}, {ALL, "1 2 3 4 4 5 6 7 8 9"})
end)
