-- Reads and writes dates in the form of RFC 3339.
local dates = {}

-- The days since 1970. The year is counted from March, so that a leap day comes last.
local function days_of(year, month, day)
  if month < 3 then year, month = year - 1, month + 12 end
  return 365 * year + year // 4 - year // 100 + year // 400 + (153 * (month - 3) + 2) // 5 + day
    - 719469
end

---@param text? string Such as "2027-01-31T23:59:00+01:00". With no offset it is taken as UTC.
---@return integer? seconds Since 1970; nil if the text is no date.
function dates.seconds(text)
  local fields = {(text or ""):match("^(%d%d%d%d)%-(%d%d)%-(%d%d)[T ](%d%d):(%d%d):(%d%d)")}
  if not (text and fields[1]) then return nil end
  for i, digits in ipairs(fields) do fields[i] = tonumber(digits) end
  local sign, hours, minutes = text:match("([+-])(%d%d):?(%d%d)$")
  local offset = sign and tonumber(sign .. "60") * (60 * tonumber(hours) + tonumber(minutes)) or 0
  return 86400 * days_of(table.unpack(fields)) + 3600 * fields[4] + 60 * fields[5] + fields[6]
    - offset
end

---@param seconds? integer By default, now.
---@return string text In UTC.
function dates.text(seconds) return tostring(os.date("!%Y-%m-%dT%H:%M:%SZ", seconds)) end

return dates
