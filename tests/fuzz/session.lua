-- One process of the API fuzzer: session.lua SEED CALLS [KERNELS], or sweep [PREFIX...].
-- With any PREFIX, only the functions whose text starts so are swept. It writes in the current
-- folder: the latest call, in case of a crash, and its findings.
local here = arg[0]:match("^(.*)/")
package.path = ("%s/?.lua;%s/../support/?.lua"):format(here, here)
local gpu = require "gpush"
local calls = require "calls"
local corpus = require "corpus"
local fuzzing = require "fuzzing"
local world = require "world"

local latest = assert(io.open("latest.txt", "w"))
local found = assert(io.open("found.txt", "w"))
local has_compiler = os.getenv("GPUSH_CXX") ~= "none"
local on_host = gpu.device().backend == "host"
local made, passed, reported = 0, 0, {}

-- An emptied cache would have every kernel compiled again; nvcc takes ten seconds a time.
local function is_costly(name, text)
  if name:find("^gpu%.clear_") then return has_compiler end
  return not on_host and (name == "gpu.native" or text:find("'cub'") or text:find("'nvcc'"))
end

-- Unchecked, a bad index would touch memory that is not the call's. A session keeps its back end.
local function is_allowed(call, text)
  local is_unchecked = text:find('["check_bounds"] = false', 1, true)
  local backend = text:match("%[\"backend\"%] = '(%a+)'")
  local switches = backend and backend ~= gpu.device().backend
  return not (is_costly(call[1], text) or is_unchecked and has_compiler or switches)
end

local function report(call, text, message)
  local complaint = calls.complaint(call, message)
  local key = complaint and call[1] .. tostring(message):gsub("'.*", ""):sub(1, 60)
  if not key or reported[key] then return end
  reported[key] = true
  found:write(("%s\n  %s: %s\n"):format(text, complaint, tostring(message):sub(1, 300))):flush()
end

local function directly(action) return action() end
local function in_coroutine(action) return coroutine.wrap(action)() end

local function in_finalizer(action)
  local outcome
  setmetatable({}, {__gc = function() outcome = action() end})
  repeat collectgarbage() until outcome
  return outcome
end

-- Gives the outcome, or nil if the call was not made or yielded.
local function try(call, context)
  local text = calls.text(call)
  if not is_allowed(call, text) then return nil end
  latest:seek("set")
  latest:write(text, "\n"):flush()
  local prepared = calls.prepare(call)
  pcall(gpu.sync)
  local outcome = prepared and (context or directly)(function() return calls.make(prepared) end)
  if call[1] == "gpu.configure" then world.restore_settings() end
  if not outcome then return nil end
  made, passed = made + 1, passed + (outcome[1] and 1 or 0)
  if not outcome[1] then report(call, text, outcome[2]) end
  return outcome
end

local function copy_of(call)
  if type(call) == "string" then return call end
  local copy = {}
  for key, value in pairs(call) do copy[key] = copy_of(value) end
  return copy
end

-- Every place in a call that holds an argument or a part of one, as {table, key}.
local function places_in(holder, places)
  for _, key in ipairs(calls.sorted_keys(holder)) do
    if places or key ~= 1 then places = places or {} end
    if places then places[#places + 1] = {holder, key} end
    if type(holder[key]) == "table" then places_in(holder[key], places) end
  end
  return places or {}
end

local function options_of(call)
  for i = #call, 2, -1 do
    if type(call[i]) == "table" and not call[i][1] then return call[i] end
  end
end

-- Whether the call passed all the checks that the fuzzer can reach.
local function is_accepted(outcome)
  if not outcome or outcome[1] then return outcome ~= nil end
  local message = tostring(outcome[2])
  return message:find("GPUSH_CXX") or message:find("^unsupported: ")
    or message:find("the SIMT shim does not support")
end

-- Returns whether any value was accepted.
local function sweep_place(call, holder, key, values)
  local usual, has_accepted = holder[key], false
  for _, value in ipairs(values) do
    holder[key] = value
    has_accepted = is_accepted(try(call)) and value ~= "nil" or has_accepted
  end
  holder[key] = usual
  return has_accepted
end

-- Each value in each place of a call, one at a time. Marks in `reached` what has been accepted.
local function sweep_call(call, reached)
  local name, options, works = call[1], options_of(call), is_accepted(try(call))
  if #call > 1 and calls.prepare(call) then reached[calls.text(call)] = works or false end
  for _, place in ipairs(places_in(call)) do
    sweep_place(call, place[1], place[2], corpus.values)
  end
  sweep_place(call, call, #call + 1, corpus.values)
  for _, option in ipairs(options and calls.prepare(call) and corpus.options[name] or {}) do
    local title, is_given = ("the option %s of %s"):format(option.name, name), options[option.name]
    local takes_choice = sweep_place(call, options, option.name, option.choices)
    local takes_value = not is_given and sweep_place(call, options, option.name, corpus.values)
    reached[title] = reached[title] or takes_choice or takes_value or is_given and works or false
  end
end

-- Bad values prove little about a call that fails anyway, or an option that no value suits. No
-- value is a folder of CCCL, since that choice would outlast the call.
local function sweep(known, prefixes)
  local reached = {}
  for _, prefix in ipairs(prefixes) do
    for _, call in ipairs(known) do
      if call[1]:sub(1, #prefix) == prefix then sweep_call(call, reached) end
    end
  end
  reached["the option cccl of gpu.configure"] = nil
  for _, title in ipairs(calls.sorted_keys(reached)) do
    if not reached[title] then found:write(title, "\n  was never accepted; see corpus.lua\n") end
  end
  found:flush()
end

local function mutated(random, call, values)
  call = copy_of(call)
  for _ = 1, random:pick {1, 1, 1, 2, 3} do
    local options, known = options_of(call), corpus.options[call[1]] or {}
    local places = places_in(call)
    places[#places + 1] = {call, #call + 1}
    if options and known[1] and random(3) == 1 then
      local option = random:pick(known)
      options[option.name] = random:pick(option.choices[1] and option.choices or values)
    else
      local holder, key = table.unpack(random:pick(places))
      holder[key] = random:pick(values)
    end
  end
  return call
end

local function length_of(value) return #value end

-- gpu.wrap takes any address on trust, so nothing may look at what it returns.
local function is_reusable(call, value)
  if type(value) ~= "userdata" or call[1] == "gpu.wrap" then return false end
  local is_bounded, length = pcall(length_of, value)
  return not is_bounded or length <= 4096 or length > 1 << 47
end

local function kernels_loaded()
  local stats = gpu.cache_stats()
  return stats.compiles + stats.disk_hits
end

-- Makes random calls. A call that works is mutated further, and its result becomes an argument.
local function explore(known, random, most_calls, most_kernels)
  local values = table.move(corpus.values, 1, #corpus.values, 1, {})
  while made < most_calls and kernels_loaded() < most_kernels do
    local call = mutated(random, random:pick(known), values)
    local context = random(50) == 1 and in_finalizer or random:pick {directly, in_coroutine}
    local outcome, text = try(call, context), calls.text(call)
    if outcome and outcome[1] and #text < 200 and is_reusable(call, outcome[2]) then
      known[#known + 1], values[#values + 1] = call, "(" .. text .. ")"
      try {"getmetatable(ints()).__tostring", values[#values]}
    end
  end
end

world.restore_settings()
local known = copy_of(corpus.calls)
local functions = calls.discover(corpus.values)
for _, name in ipairs(functions) do known[#known + 1] = {name} end
if arg[1] == "sweep" then
  sweep(known, {arg[2] or "", table.unpack(arg, 3)})
else
  local random = fuzzing.random(tonumber(arg[1]))
  explore(known, random, tonumber(arg[2]), arg[3] and tonumber(arg[3]) or math.huge)
end
assert(io.open("counts.txt", "w")):write(("%d, %d, %d"):format(#functions, made, passed)):close()
