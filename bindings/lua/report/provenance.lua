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

---What is known of the origin, as pairs of a title and a text.
---@param origin gpush.Origin
---@return string[][]
function provenance.facts(origin)
  return lists.filter({
    {"Date", origin.date}, {"Tags", provenance.tags(origin.tags)}, {"Host", origin.host},
    {"GPU", origin.gpu_uuid}, {"Driver", driver_of(origin)}, {"Toolkit", origin.toolkit},
    {"CCCL", origin.cccl}, {"gpush", origin.version}, {"Command", table.concat(origin.argv, " ")},
  }, function(fact) return (fact[2] or "") ~= "" end)
end

return provenance
