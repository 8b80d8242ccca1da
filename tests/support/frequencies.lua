-- A chi-squared test of random items against the distribution that they should have.
local frequencies = {}

-- `below(v)` is the probability of an item under `v`, and the rising `edges` divide all items into
-- bins. The test is at five standard deviations. With a fixed seed it cannot fail by chance.
function frequencies.check(items, edges, below)
  local sum, items_before, share_before = 0, 0, 0
  for i = 1, #edges + 1 do
    local edge = edges[i]
    local count = edge and items:count(function(item) return item < edge end) or #items
    local share = edge and below(edge) or 1
    local expected = (share - share_before) * #items
    assert(expected >= 5, "a bin is too small for the test")
    sum = sum + (count - items_before - expected)^2 / expected
    items_before, share_before = count, share
  end
  assert(sum < #edges + 5 * math.sqrt(2 * #edges), ("chi-squared is %g"):format(sum))
end

function frequencies.normal(mean, stdev)
  return function(value) return (1 + gpu.erf((value - mean) / stdev / math.sqrt(2))) / 2 end
end

return frequencies
