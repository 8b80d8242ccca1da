-- Finds the variant that relies on what another one left in memory that they share, as a second
-- pass does if the first fills only part of their scratch. It runs once with that memory blank.
local import = ...
local Poison = import "verify/poison"
local targets = import "verify/targets"
local wrong = import "verify/wrong"

local RELIES = "relies on what %s left in a buffer that they share, and %s"
local READS = "it reads a buffer that %s overwrites"
local OVERWRITES = "it overwrites a buffer that %s reads"

---Memory that a variant's first run changed without reading it first.
---Its blank is fair if it held that before the run, and so was not the user's data.
---@class gpush.Product: gpush.Target
---@field maker gpush.Subject

---@class gpush.SharedScratch
---@field products gpush.Product[]
local SharedScratch = {}
SharedScratch.__index = SharedScratch

---@return gpush.SharedScratch
function SharedScratch.new() return setmetatable({products = {}}, SharedScratch) end

---@param subject gpush.Subject One whose first runs were right.
function SharedScratch:add(subject)
  local first = subject.first
  for _, region in ipairs(first.accesses) do
    local is_made = first.changed:overlaps(region) and first.accesses.writable:covers(region)
    local is_data = first.accesses.inputs:overlaps(region) or
      first.resetting.writable:overlaps(region)
    if is_made and not is_data then
      local blank = first.uniform:covers(region) and first.blanks[region.serial]
      table.insert(self.products,
        {region = region, maker = subject, blank = blank or 0, is_fair = blank and true or false})
    end
  end
end

-- Memory that only goes to pointers that are not const may be a counter, and is left alone.
local function may_rely_on(first, region)
  local accesses = first.accesses
  if first.outputs:overlaps(region) or first.resetting.writable:overlaps(region) then
    return false
  end
  return accesses.inputs:overlaps(region) or
    accesses.passed:overlaps(region) and accesses.reads:overlaps(region)
end

-- Returns what is wrong with a run on blanks.
local function try_blanks(subject, products)
  local poison <close> = Poison.new(products, {}, subject.budget)
  if not poison then return subject:doubt(READS:format(products[1].maker.trial.title)) end
  local run, is_same = poison:run(subject, false)
  if is_same and not subject.first.is_guess then return nil end
  return subject:problem(run, "without it")
end

---Raises an error if the subject needs a product of an earlier variant.
---@param subject gpush.Subject
function SharedScratch:verify(subject)
  local first, suspects = subject.first, {}
  if first.blind_reason or subject.trial.shares_device then return end
  for _, product in ipairs(self.products) do
    local region, maker = product.region, product.maker
    if may_rely_on(first, region) then
      suspects[#suspects + 1] = product
      -- The buffer had data and this variant only reads it, so it may be a spoiled input.
      if not (product.is_fair or first.accesses.writable:overlaps(region)) then
        maker:doubt(OVERWRITES:format(subject.trial.title))
        return subject:doubt(READS:format(maker.trial.title))
      end
    end
  end
  if not suspects[1] or subject.is_released or not subject:has_judge() then return end
  local problem = try_blanks(subject, suspects)
  if not problem then return end
  local title = suspects[1].maker.trial.title
  if targets.are_fair(suspects) then wrong.raise(RELIES, title, problem) end
  subject:doubt(READS:format(title))
  subject:run_again():release()
end

return SharedScratch
