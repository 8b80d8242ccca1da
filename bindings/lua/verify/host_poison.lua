-- Runs host work on poisoned outputs, to see whether each run really writes them.
--
-- A tensor that the work keeps from run to run is poisoned in place, and restored. A tensor that
-- each run allocates can hold a right answer too: a caching allocator hands out the block that the
-- last run has just returned. Memory that gpush has let go of may belong to anyone. So gpush takes
-- blocks from that allocator itself, poisons them, and returns them just before the run.
local import = ...
local Accesses = import "verify/accesses"
local Poison = import "verify/poison"
local Region = import "verify/region"
local gpu = import "gpush"
local interrupt = import "util/interrupt"
local lists = import "util/lists"
local poisoned_runs = import "verify/poisoned_runs"
local wrong = import "verify/wrong"

local host_poison = {}

-- Large and finite in every float type. A bool must be 0 or 1.
local JUNK, TRUE = 0x7b7b7b7b7b7b7b7b, 0x0101010101010101

-- A round takes one block for each output. Rounds beyond the least are limited by their bytes.
local MIN_ROUNDS, MAX_ROUNDS, MAX_BYTES, MAX_TRIES = 4, 64, 1 << 30, 3

local WHEN = "once its output is overwritten"
local LEAVES = "leaves %d items of %s unwritten, and so %s"
local IN_PLACE = poisoned_runs.IN_PLACE
local DEPENDENT = "its result depends on what its output held before the run; set that in reset"
local ELSEWHERE = "gpush could not overwrite the memory that it allocates for its result, which " ..
  "may still hold an earlier answer"

local function region_of(buffer) return Accesses.behind(buffer)[1] end

local function blanks_in(buffer, blank)
  local summary = region_of(buffer):summarize(blank)
  Region.fetch()
  return summary.blanks
end

---What a run left blank of one output.
---@class gpush.HostGap
---@field label string
---@field place integer
---@field lanes integer
---@field is_all boolean

-- Notes how many more lanes of each output are blank than after a plain run. Returns the first gap.
local function note_gaps(subject, run, outputs, blank_of)
  local first = nil
  for _, output in ipairs(outputs) do
    local entry, blank = run.values[output.place], blank_of(output)
    local is_alike = entry and type(entry.value) == "userdata" and #entry.value == #output.copy
    local blanks = is_alike and blanks_in(entry.value, blank) or 0
    local lanes = math.max(0, blanks - blanks_in(output.copy, blank))
    subject.blank_lanes[output.place] = lanes
    first = first or lanes > 0 and {
      label = entry.label, place = output.place, lanes = lanes,
      is_all = blanks == region_of(output.copy):lanes(),
    } or nil
  end
  return first
end

local function problem_of(subject, run, is_same)
  return not is_same and subject:has_judge() and subject:problem(run, WHEN) or nil
end

-- Tensors that the work keeps.

local function zero() return 0 end

local function restore(guard)
  for _, output in ipairs(guard) do output.copy:copy(output.items) end
  gpu.sync()
end

-- An output that `reset` changes is left alone, since the work may read it. Zeros, and a few marks
-- among integers, are the least likely to make a right kernel fault or hang if it does read them.
local function run_on_blanks(subject, outputs, with_marks)
  return subject:run_again {after_reset = function()
    for _, output in ipairs(outputs) do
      if not subject.trial.options.reset or gpu.equal(output.items, output.copy) then
        local blanks <close> = output.copy:collect()
        local is_float = blanks.type:find("f") ~= nil
        region_of(blanks):poison(with_marks and is_float and JUNK or 0,
          with_marks and not is_float and Poison.SPARSE_MARK_STEP or 0)
        blanks:copy(output.items)
      end
    end
    gpu.sync()
  end}
end

-- Right work may leave a border as it is, but then its baseline does too.
local function judge_kept(subject, gap, problem)
  local baseline = subject:steady_baseline()
  local allowed = baseline and gap and (baseline.blank_lanes[gap.place] or 0)
  if not allowed or gap.is_all and gap.lanes <= allowed then
    subject:doubt(DEPENDENT)
  elseif gap.is_all then
    subject:suspect(("its later runs do not write %s%s"):format(gap.label, IN_PLACE))
  elseif gap.lanes > allowed then
    wrong.raise(LEAVES .. IN_PLACE, gap.lanes, gap.label, problem)
  end
end

-- A lane whose right value is zero looks written even if it is not. Marks show the difference.
local function try_marks(subject, outputs)
  local run, is_same = run_on_blanks(subject, outputs, true)
  local baseline = subject:steady_baseline()
  subject.rewrites_marks = is_same or not subject:difference(run)
  if baseline and baseline.rewrites_marks and problem_of(subject, run, is_same) then
    subject:suspect(poisoned_runs.SKIPS_BLANKS)
  end
end

local function verify_kept(subject, outputs)
  local _ <close> = setmetatable(outputs, {__close = restore})
  local run, is_same = run_on_blanks(subject, outputs, false)
  local gap = not is_same and note_gaps(subject, run, outputs, zero) or nil
  local problem = problem_of(subject, run, is_same)
  if problem then
    judge_kept(subject, gap, problem)
  elseif subject.wants_marks and not gap then
    try_marks(subject, outputs)
  end
end

-- Tensors that each run allocates.

local function junk_for(output) return output.copy.type == "bool" and TRUE or JUNK end

local function are_within(outputs, blocks)
  local function has(address)
    return lists.find(blocks, function(block)
      return block.low <= address and address <= block.high
    end)
  end
  return lists.all(outputs, function(output) return has(output.low) and has(output.high) end)
end

local function return_blocks(blocks)
  for i = #blocks, 1, -1 do blocks[i].span:free() end
end

-- Takes blocks until it has those that the outputs were in, or memory runs out. It takes two
-- rounds at least, since the work may first allocate a temporary of the same size.
local function poison_free_blocks(outputs)
  local blocks <close>, bytes = setmetatable({}, {__close = return_blocks}), 0
  for round = 1, MAX_ROUNDS do
    for _, output in ipairs(outputs) do
      local ok, tensor = pcall(output.allocate)
      interrupt.pass_on(tensor)
      if not ok then return blocks end
      local span = tensor.span
      blocks[#blocks + 1] = {span = span, low = span.ptr, high = span.ptr + span.bytes - 1}
      bytes = bytes + span.bytes
      span:fill(junk_for(output) & 0xff)
    end
    local is_enough = round >= MIN_ROUNDS and bytes >= MAX_BYTES
    if is_enough or round > 1 and are_within(outputs, blocks) then break end
  end
  return blocks
end

local function new_outputs(host_work)
  return lists.filter(host_work.outputs, function(output) return not output.is_kept end)
end

-- Returns whether the run's outputs were in poisoned blocks.
local function try_free_blocks(subject, host_work)
  local outputs, blocks = new_outputs(host_work), {}
  host_work:release()
  local run, is_same = subject:run_again {after_reset = function()
    blocks = poison_free_blocks(lists.filter(outputs, function(one) return one.allocate end))
  end}
  local gap = not is_same and note_gaps(subject, run, outputs, junk_for) or nil
  local problem = problem_of(subject, run, is_same)
  if problem and gap then wrong.raise(LEAVES, gap.lanes, gap.label, problem) end
  if problem then wrong.raise("%s", problem) end
  subject.rewrites_marks = subject.rewrites_marks ~= false and not gap
  -- A result that gpush's own algorithms allocate and write comes from no host's allocator.
  return run.accesses.uses_new or are_within(new_outputs(host_work), blocks)
end

local function verify_new(subject, host_work)
  for _ = 1, MAX_TRIES do
    if try_free_blocks(subject, host_work) then return end
  end
  subject:doubt(ELSEWHERE)
end

local function doubt_baseline(subject, baseline)
  for place, lanes in pairs(baseline.blank_lanes) do
    if lanes > 0 and (subject.blank_lanes[place] or 0) == 0 then
      baseline:doubt("it leaves items of its output unwritten, and another variant does not")
    end
  end
end

---Runs the work on poisoned outputs. Call this just after a plain run. Afterwards the kept outputs
---hold what that run left there.
---@param subject gpush.Subject
---@param host_work gpush.HostWork
function host_poison.verify(subject, host_work)
  local kept = lists.filter(host_work.outputs, function(output)
    return output.is_kept and not output.tensor.is_read_only
  end)
  if kept[1] then verify_kept(subject, kept) end
  if new_outputs(host_work)[1] then verify_new(subject, host_work) end
  if subject.baseline then doubt_baseline(subject, subject.baseline) end
end

return host_poison
