-- Records what CUPTI says of each of subjects.lua, so that findings_test.lua needs no GPU. Run it
-- on a GPU after changing the subjects or the standard counters:
--   gpush tests/inspect/record.lua tests/fixtures/counters.jsonl
local here = arg[0]:match("^(.*)/") or "."
package.path = ("%s/?.lua;%s/../support/?.lua;%s"):format(here, here, package.path)
local gpu = require "gpush"
local import = require "import"

local cupti, json = import "cupti", import "json"
local lists, names = import "util/lists", import "counters/names"
local file <close> = assert(io.open(assert(arg[1], "name the file to write"), "w"))

local latest = {}
for _, name in ipairs {"trace", "count"} do
  local call = cupti[name]
  cupti[name] = function(...)
    local result = assert(call(...))
    table.insert(latest[name], result)
    return result
  end
end

-- The names are long, so the first line has them, and each kernel has only a list of values.
local chip = assert(cupti.chip())
local wanted = names.standard(chip, lists.sorted_keys(names.STANDARD))
local function values_of(counters)
  return lists.map(wanted, function(name) return counters[name] end)
end

file:write(json.encode {device = gpu.device(), chip = chip, names = wanted}, "\n")
for _, subject in ipairs(require "subjects") do
  latest = {trace = {}, count = {}}
  local inspection = gpu.inspect(subject.make())
  print(("## %s\n%s\n"):format(subject.name, inspection))
  assert(not inspection.note, inspection.note)
  local traces, counts = latest.trace, latest.count[1]
  table.remove(counts, 1) -- The eviction.
  file:write(json.encode {name = subject.name, concurrent = traces[2], serial = traces[#traces],
    counts = lists.map(counts, values_of)}, "\n")
  collectgarbage()
end
