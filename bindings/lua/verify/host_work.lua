-- Host work is a function of the host's own language, such as Python's. gpush sees none of the
-- memory that it uses, but for the tensors that it returns. The verifier gets copies of those.
local import = ...
local gpu = import "gpush"
local interrupt = import "util/interrupt"
local lists = import "util/lists"

---A tensor of the host's, with any strides.
---@class gpush.HostTensor
---@field span any A lent buffer that holds all its items.
---@field is_read_only boolean
---@field axes? integer[] Unless it is contiguous: each axis's size and stride, the last axis first.
---@field first? integer With `axes`: the position of its first item in `span`.

---@class gpush.HostOutput
---@field tensor gpush.HostTensor
---@field allocate? fun(): gpush.HostTensor Takes as much memory again from the same allocator.
---@field place integer Its position among the results.
---@field items any Its items in row-major order, as a buffer or an iterator.
---@field copy any
---@field low integer The first address of its span.
---@field high integer The last.
---@field is_kept? boolean Two runs in a row returned this memory, so the work does not allocate it.

---@class gpush.HostHooks
---@field run fun(): any Runs the work. Gives its result as one value, which closing lets go of.
---@field list fun(result: any): any[] Its numbers, and `tensor` and `allocate` for each tensor.
---@field tidy function Lets go of what earlier runs have lent to Lua.

---@class gpush.HostWork
---@field hooks gpush.HostHooks
---@field is_judged? boolean Something can say whether its results are right.
---@field outputs gpush.HostOutput[] Those of the latest run.
---@field original? any The latest run's result.
---@field gap? string Why gpush does not see its results.
local HostWork = {}
HostWork.__index = HostWork

local NO_TENSORS = "gpush cannot see what it writes; return the tensors, or list them in outputs"

local hooks_by_work = setmetatable({}, {__mode = "k"})

---@param work function Runs the host's function, and returns nothing.
---@param hooks gpush.HostHooks
function HostWork.register(work, hooks) hooks_by_work[work] = hooks end

---@param work function
---@return gpush.HostWork? host_work Nil for Lua's own functions.
function HostWork.of(work)
  return hooks_by_work[work] and setmetatable({hooks = hooks_by_work[work], outputs = {}}, HostWork)
end

local function items_of(tensor)
  if not tensor.axes then return tensor.span end
  local axes, last, first, count = gpu.buffer("i64", tensor.axes), #tensor.axes - 1, tensor.first, 1
  for i = 1, last, 2 do count = count * tensor.axes[i] end
  return gpu.permutation(tensor.span, gpu.counting():take(count):transform(function(rest)
    local position = first
    for i = 0, last, 2 do
      position = position + rest % axes[i] * axes[i + 1]
      rest = rest // axes[i]
    end
    return position
  end))
end

local function describe(output, place, earlier_outputs)
  local span = output.tensor.span
  output.place, output.low, output.high = place, span.ptr, span.ptr + span.bytes - 1
  output.items = items_of(output.tensor)
  output.copy = output.items:collect()
  for _, earlier in ipairs(earlier_outputs) do
    if earlier.low <= output.high and output.low <= earlier.high then
      earlier.is_kept, output.is_kept = true, true
    end
  end
end

-- A `check` can judge tensors that gpush cannot take, such as those on another device.
local function list_results(self, original, has_check)
  local ok, listed = pcall(self.hooks.list, original)
  if ok then
    self.gap = has_check and listed[1] == nil and NO_TENSORS or nil
    return listed
  end
  interrupt.pass_on(listed)
  if not has_check then error(listed, 0) end
  self.gap = ("only its first run is checked, since %s"):format(listed)
  return {}
end

---Lets go of the latest run's result, so that its allocator can use the memory again.
function HostWork:release()
  local _ <close> = self.original
  for _, output in ipairs(self.outputs) do
    if not output.is_kept then output.tensor.span:free() end
  end
  self.original = nil
  self.outputs = lists.filter(self.outputs, function(output) return output.is_kept end)
  self.hooks.tidy()
end

---Copies a run's tensors. The run before is held until now, so equal addresses mean equal tensors.
---@param original any From `hooks.run`.
---@param has_check boolean
---@return table results As from table.pack, and with `original` for `check`.
function HostWork:copy_results(original, has_check)
  local listed = self.is_judged and list_results(self, original, has_check) or {}
  local results, outputs = {n = #listed, original = original}, {}
  for place, entry in ipairs(listed) do
    results[place] = entry
    if type(entry) == "table" then
      describe(entry, place, self.outputs)
      results[place] = entry.copy
      if #entry.copy > 0 then outputs[#outputs + 1] = entry end
    end
  end
  self:release()
  self.original, self.outputs = original, outputs
  return results
end

return HostWork
