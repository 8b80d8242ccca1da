-- measurement:histogram: draws a measurement's samples as text for a terminal.
local import = ...
local arguments = import "util/arguments"
local format = import "util/format"
local glyphs = import "plot/glyphs"
local lists = import "util/lists"

local histogram = {}

local WIDTH, MAX_BINS = 50, 16
local RULES = {bins = arguments.whole(1, 1000), ascii = arguments.boolean}

-- The number of samples that are not outliers. An outlier is beyond both Tukey's outer fence and
-- the 95th percentile. Outliers share a last bin, since one very slow sample would otherwise push
-- all the others into the first.
local function inlier_count(sorted)
  local count = #sorted
  local q1, q3 = sorted[(count + 3) // 4], sorted[(3 * count + 3) // 4]
  local fence = math.max(q3 + 3 * (q3 - q1), sorted[math.ceil(0.95 * count)])
  while sorted[count] > fence do count = count - 1 end
  return count
end

-- There are at most as many bins as distinct values, or a coarse timer would leave false gaps.
local function default_bins(sorted, count)
  local distinct = 1
  for i = 2, count do
    if sorted[i] > sorted[i - 1] then distinct = distinct + 1 end
  end
  return math.min(distinct, math.ceil(math.sqrt(count)), MAX_BINS)
end

local function bins_of(sorted, wanted)
  local count = inlier_count(sorted)
  local low, range, bins = sorted[1], sorted[count] - sorted[1], {}
  wanted = range > 0 and (wanted or default_bins(sorted, count)) or 1
  for i = 1, wanted do
    bins[i] = {label = format.time(low + (i - 1) * range / wanted), count = 0}
  end
  for i = 1, count do
    local place = range > 0 and math.floor((sorted[i] - low) / range * wanted) or 0
    local bin = bins[math.min(place + 1, #bins)]
    bin.count = bin.count + 1
  end
  if count < #sorted then
    bins[#bins + 1] = {label = ">" .. format.time(sorted[count]), count = #sorted - count}
  end
  return bins
end

---Each line is a bin, labelled with the bin's lower edge.
---@param samples number[] Seconds.
---@param options? {bins?: integer, ascii?: boolean}
---@return string
function histogram.text(samples, options, ...)
  arguments.check_options("histogram", options, RULES)
  arguments.check_no_more("histogram", 2, ...)
  if #samples == 0 then arguments.raise("histogram", "this measurement has no samples") end
  options = options or {}
  local sorted = lists.copy(samples)
  table.sort(sorted)
  local set, bins, fullest = glyphs.choose(options.ascii), bins_of(sorted, options.bins), 0
  for _, bin in ipairs(bins) do fullest = math.max(fullest, bin.count) end
  local lines = {}
  for i, bin in ipairs(bins) do
    local bar = glyphs.bar(set, bin.count / fullest, WIDTH)
    lines[i] = ("%9s %s%s %d"):format(bin.label, set.y_tick, bar, bin.count)
  end
  return table.concat(lines, "\n")
end

return histogram
