-- The findings, on counters that were recorded on a GPU.
local made_up = require "made_up"
local replay = require "replay"
local t = require "check"

local function expect(findings, parts)
  assert(#findings == #parts, table.concat(findings, "\n"))
  for i, part in ipairs(parts) do made_up.has(findings[i], part) end
end

-- A recording of the subjects' launches, one after another. `change` may change each record.
local function joined(names, change)
  local records, counts, now = {}, {}, 0
  for _, name in ipairs(names) do
    local recording = made_up.fields_of(replay.subjects[name])
    table.sort(recording.serial, function(a, b) return a.call < b.call end)
    for _, record in ipairs(recording.serial) do
      record.call, record.began, record.ended = #records, now, now + record.ended - record.began
      if change then change(record) end
      records[#records + 1], now = record, record.ended
    end
    table.move(recording.counts, 1, #recording.counts, #counts + 1, counts)
  end
  return {concurrent = records, serial = records, counts = counts}
end

for _, subject in ipairs(require "subjects") do
  t.case(subject.name, function()
    local inspection = replay.inspect(subject.name)
    t.is(inspection.note, nil)
    expect(inspection.findings, subject.findings)
  end)
end

t.case("the recording has today's standard counters", function()
  local recorded = " " .. table.concat(replay.header.names, " ") .. " "
  for _, choices in pairs(require "import" "counters/names".STANDARD) do
    made_up.has(recorded, " " .. choices[1] .. " ")
  end
end)

t.case("without counters, only the shapes and times of launches are judged", function()
  local function findings(name) return replay.inspect(name, {counters = false}).findings end
  expect(findings "few blocks", {"The grid is too small"})
  expect(findings "tiny launches", {"Many tiny launches"})
  expect(findings "registers", {"warps fit. Counters would show whether that matters."})
  for _, name in ipairs {"copy", "stride 8", "spills", "gpush sort", "cuBLAS bf16"} do
    expect(findings(name), {})
  end
end)

t.case("each of several kernels is named, and a short one is not judged", function()
  expect(replay.inspect(joined {"spills", "stride 8", "bank conflicts"}).findings,
    {"spilling: Registers spill", "banks: Bound by L1", "banks: Shared memory has bank conflicts"})
  expect(replay.inspect(joined {"copy", "few blocks"}).findings,
    {"copy (65536 x 256): Bound by memory", "copy (8 x 256): The grid is too small"})
  expect(replay.inspect(joined {"tiny launches", "spills"}).findings, {"spilling: Registers spill"})
end)

t.case("a kernel's short launches of several shapes count together", function()
  local recording = joined({"spills", "stride 8", "stride 8"},
    function(record) record.grid[1] = record.grid[1] + record.call end)
  expect(replay.inspect(recording).findings,
    {"Registers spill", "Bound by memory", "not coalesced"})
end)

t.case("a GPU that waits for the host", function()
  local _ <close> = replay.start("copy")
  local timer = require "import" "timer"
  expect(gpu.inspect(function() timer.pause(0.005) end).findings,
    {"The GPU is idle for", "Bound by memory"})
end)

t.case("like launches share a row, and only the first have counters", function()
  local inspection = replay.inspect(joined {"tiny launches", "tiny launches"})
  t.is(#inspection.launches, 40)
  assert(inspection.launches[32].counters and not inspection.launches[33].counters)
  made_up.has(tostring(inspection), "| 32 x copy |", "| 8 x copy  |", "Only the first 32 kernels")
  local all_different = joined({"tiny launches"},
    function(record) record.grid[1] = record.call + 1 end)
  made_up.has(tostring(replay.inspect(all_different)), "4 more launches are in .launches.")
end)
