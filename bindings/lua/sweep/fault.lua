-- Ends a sweep after the GPU has faulted, since this process can no longer use it.
local import = ...
local arguments = import "util/arguments"
local record = import "results/record"
local settings = import "config/settings"

---Raises an error, or under --restart exits. The next process then prints the table, and writes to
---any pipes.
---@param sweep gpush.Sweep
---@param template string
return function(sweep, template, ...)
  if settings.spare_json then
    record.drop_streams()
    os.exit(false)
  end
  arguments.raise(sweep.strategy.caller, template, ...)
end
