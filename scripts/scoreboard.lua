-- Compares gpush with CUB and with a plain copy, on the workloads that gpush is tuned for. Then
-- measures how long a user waits. docs/performance.md has the method. With an empty cache, nvcc
-- takes some minutes.
-- usage: gpush scripts/scoreboard.lua [PART ...]
--        select, compact, batched, sequence, fold, gather, cliffs, compositions, sort, sort_pairs,
--        sort_less, merge, top_k, search, segmented_sum, segmented_scan, keyed, argmin,
--        histogram, three_way, unique_by_key, segmented_sort, segmented_top_k or waiting
package.path = arg[0]:gsub("[^/]*$", "") .. "?.lua;" .. package.path
local families = require "scoreboard.families"
local score = require "scoreboard.score"

local on_gpu = gpu.device().backend == "cuda"

---@return table list
local function append(list, more) return table.move(more, 1, #more, #list + 1, list) end

append(families, (require "scoreboard.ordering"))
append(families, (require "scoreboard.segments"))
append(families, (require "scoreboard.binning"))
append(families, (require "scoreboard.segmented_ordering"))

---@return table<string, true> parts The parts named on the command line, or else all parts.
local function chosen_parts()
  local known, chosen = {waiting = true}, {}
  for _, family in ipairs(families) do known[family.name] = true end
  for _, name in ipairs(arg) do
    if not known[name] then
      io.stderr:write(("scoreboard: there is no part '%s'; the script's first lines list them\n")
        :format(name))
      os.exit(2)
    end
    chosen[name] = true
  end
  return #arg > 0 and chosen or known
end

---@param family scoreboard.Family
---@return table[] rows
local function measure(family)
  return gpu.bench {
    name = family.name,
    axes = append(append({}, family.axes), {{Impl = gpu.impls()}}),
    setup = family.setup,
    compare = "Impl",
    flush = "write",
    tolerance = family.tolerance,
    timeout = on_gpu and 0.1 or 0,
    batch = false,
    precompile = true,
    quiet = on_gpu,
  }.rows
end

local parts, verdicts = chosen_parts(), {}
for _, family in ipairs(families) do
  local rows = parts[family.name] and measure(family) or {}
  local cells = score.cells(family, rows)
  append(verdicts, score.lost_states(family, rows))
  if #cells > 0 then
    print(score.table(family, cells))
    append(verdicts, score.judge(family, cells))
  end
end

-- With --list or --profile the sweeps give no verdicts, and then the waits are not timed either.
if on_gpu and parts.waiting and (#verdicts > 0 or #arg > 0) then
  append(verdicts, require "scoreboard.waiting"())
end

if #verdicts > 0 then print(score.summary(verdicts)) end
if not on_gpu then print("These are CPU times of small inputs. The scoreboard needs a GPU.") end
