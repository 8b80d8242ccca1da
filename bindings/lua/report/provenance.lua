-- Describes the origin of results in words.
local import = ...
local lists = import "util/lists"

local provenance = {}

---The tags as "KEY=VALUE KEY=VALUE", in the order of their keys.
---@param tags? table<string, string>
---@return string
function provenance.tags(tags)
  return table.concat(lists.map(lists.sorted_keys(tags or {}), function(key)
    return key .. "=" .. (tags or {})[key]
  end), " ")
end

local function driver_of(origin)
  local cuda = origin.driver_cuda and "for CUDA " .. origin.driver_cuda
  return origin.driver and cuda and origin.driver .. ", " .. cuda or origin.driver or cuda
end

local function field(title, key)
  return {title = title, text = function(origin) return origin[key] end}
end

---The facts about the machine and its software.
---@type {title: string, text: fun(origin: gpush.Origin): string?}[]
provenance.MACHINE_FACTS = {
  field("Host", "host"), field("GPU", "gpu_uuid"), {title = "Driver", text = driver_of},
  field("Toolkit", "toolkit"), field("CCCL", "cccl"), field("gpush", "version"),
}

---What is known of the origin, as pairs of a title and a text.
---@param origin gpush.Origin
---@return string[][]
function provenance.facts(origin)
  local facts = {{"Date", origin.date}, {"Tags", provenance.tags(origin.tags)}}
  for _, fact in ipairs(provenance.MACHINE_FACTS) do
    facts[#facts + 1] = {fact.title, fact.text(origin)}
  end
  facts[#facts + 1] = {"Command", table.concat(origin.argv, " ")}
  return lists.filter(facts, function(fact) return (fact[2] or "") ~= "" end)
end

---How the machine or its software differs between two origins, as far as both say.
---@param before gpush.Origin
---@param after gpush.Origin
---@return string[]
function provenance.changes(before, after)
  return lists.map(provenance.MACHINE_FACTS, function(fact)
    local old, new = fact.text(before), fact.text(after)
    return old and new and old ~= new and ("%s from %s to %s"):format(fact.title, old, new) or nil
  end)
end

return provenance
