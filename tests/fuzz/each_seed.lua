-- Returns a function that calls `body` with the generator of each seed, and names one that fails.
-- gpush's notes and warnings about damaged input are dropped.
local fuzzing = require "fuzzing"

-- luacheck: ignore 122
return function(full_count, body)
  local stderr = io.stderr
  local nowhere <close> = assert(io.open("/dev/null", "w"))
  for seed, random in fuzzing.seeds(full_count) do
    io.stderr = nowhere
    local ok, raised = xpcall(body, debug.traceback, random)
    io.stderr = stderr
    if not ok then error(("seed %d: %s"):format(seed, raised), 0) end
  end
end
