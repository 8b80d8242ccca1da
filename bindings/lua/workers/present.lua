-- Treats results that other processes measured as this run's own: prints them, counts their
-- failures for the exit status, and gives them to the result files.
local import = ...
local internals = import "internals"
local printing = import "sweep/printing"
local record = import "results/record"

---@param list gpush.ResultFile
---@param after? function Called once the main file has the results.
return function(list, after)
  record.adopt(list, after)
  for _, results in ipairs(list) do
    printing.show(results, printing.is_quiet())
    for _, row in ipairs(results.rows) do
      if row.error then internals.count_failed_state() end
    end
  end
end
