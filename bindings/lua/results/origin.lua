-- The origin of results: when, where and with what they were measured. A JSON file holds it in
-- `meta.gpush`, under the same keys.
local import = ...
local arguments = import "util/arguments"
local dates = import "util/dates"
local fields = import "nvbench/fields"
local format = import "util/format"
local gpu = import "gpush"
local lists = import "util/lists"
local machine = import "machine"
local settings = import "config/settings"
local versions = import "util/versions"

local origin = {}

---Any field of an origin but `argv` may be missing: older files and other tools' files hold fewer,
---and the host back end has no GPU.
---@class gpush.Origin
---@field argv string[]
---@field version? string gpush's.
---@field lua? string
---@field date? string In UTC, such as "2027-01-31T23:59:00Z".
---@field host? string
---@field gpu_uuid? string As nvidia-smi spells it.
---@field driver? string Such as "580.65.06".
---@field driver_cuda? string The latest CUDA that the driver supports.
---@field toolkit? string
---@field cccl? string
---@field tags? table<string, string> Nil if there are none.

local TEXT_KEYS = {
  "version", "lua", "date", "host", "gpu_uuid", "driver", "driver_cuda", "toolkit", "cccl",
}

local function command_line()
  local given, words, first = rawget(_G, "arg"), {}, 0
  if type(given) ~= "table" then return words end
  while given[first - 1] do first = first - 1 end
  for i = first, #given do words[#words + 1] = given[i] and format.exact(given[i]) end
  return words
end

local function uuid_text(bytes)
  local digits = ("%02x"):rep(#bytes):format(bytes:byte(1, -1))
  return ("GPU-%s-%s-%s-%s-%s"):format(digits:match("(........)(....)(....)(....)(.*)"))
end

local function gpu_facts()
  local facts = machine.gpu()
  return facts and {
    gpu_uuid = uuid_text(facts.uuid), driver_cuda = versions.cuda(machine.driver()),
    driver = versions.driver(), toolkit = versions.cuda((machine.toolkit() or {}).version),
    cccl = versions.cccl(machine.cccl().version),
  }
end

-- Of two tags with one key, the later counts.
local function given_tags()
  local tags = {}
  for _, text in ipairs(settings.given.tag or {}) do
    local key, value = format.utf8(text):match("^(.-)=(.*)")
    tags[key] = value
  end
  return next(tags) and tags or nil
end

---The origin of what this process has measured. It opens no device.
---@return gpush.Origin
function origin.current()
  local host = machine.host_name()
  return lists.merge(gpu_facts(), {
    version = gpu.version, lua = _VERSION, argv = command_line(), tags = given_tags(),
    date = dates.text(), host = host and format.utf8(host),
  })
end

---Results that were read from a file keep that file's origin. Others have the current one.
---@param list gpush.Results[]
---@return gpush.Origin
function origin.of(list) return list[1] and list[1].origin or origin.current() end

---Raises a file error for a field of the wrong type.
---@param record table An origin as a file holds it. Other keys are ignored.
---@param where string Names the record, for errors.
---@return gpush.Origin
function origin.read(record, where)
  local read, tags = {}, fields.object(record, "tags", where)
  for _, key in ipairs(TEXT_KEYS) do
    read[key] = fields.optional(record, key, arguments.string, where)
  end
  read.argv = lists.map(fields.object(record, "argv", where), format.exact)
  if next(tags) then read.tags = fields.required(record, "tags", arguments.named, where) end
  for key in pairs(tags) do fields.required(tags, key, arguments.string, "the tags") end
  return read
end

return origin
