-- One-item iterators whose size grows with `n`, in each of the ways that gpush limits. Reading the
-- item shows what that size costs, or that it is refused.
local gpu = require "gpush"

local growth = {}

local function one() return gpu.buffer("i64", {1}) end

local function repeated(n, value, wrap)
  for i = 1, n do value = wrap(value, i) end
  return value
end

local function from_lines(n, line, globals)
  local lines = {"local x = ..."}
  for i = 1, n do lines[i + 1] = line:gsub("@", i) end
  local source = table.concat(lines, "\n") .. "\nreturn x"
  return one():transform(assert(load(source, "=f", "t", globals)))
end

function growth.depth(n)
  return repeated(n, one(), function(x) return x:transform("x + 1") end)
end

-- Shared parts make a tree of 2^n nodes from n objects.
function growth.shared_parts(n)
  return repeated(n, gpu.buffer("i64", 1), function(x) return x:permutation(x) end)
end

function growth.views(n)
  return repeated(n, one(), function(x)
    x:take(1):free()
    return x:take(1)
  end)
end

function growth.slices(n) return repeated(n, one():reverse(), function(x) return x:take(1) end) end

function growth.fields(n) return gpu.buffer("(" .. ("i8"):rep(n, ",") .. ")", 1):reverse() end

function growth.lines(n) return from_lines(n, "x = x * 3 ~ @") end
function growth.branches(n) return from_lines(n, "if x & 7 == 3 then x = x + @ end") end
function growth.loops(n) return from_lines(n, "for i = 1, x & 3 do x = x + i end") end

function growth.numbers(n)
  return from_lines(n, "x = x + k@", setmetatable({}, {__index = function() return 1 end}))
end

function growth.tables(n)
  return from_lines(n, "if t@ then x = x + 1 end", setmetatable({}, {__index = table.pack}))
end

function growth.calls(n)
  return one():transform(repeated(n, math.abs, function(f)
    return function(x) return f(x) + 1 end
  end))
end

local function doubled(f) return function(x) return f(f(x)) end end
local function itself(x) return x end

-- 2^n calls, of a function that computes something and of a function that does not.
function growth.doubled_calls(n) return one():transform(repeated(n, math.abs, doubled)) end
function growth.doubled_empty_calls(n) return one():transform(repeated(n, itself, doubled)) end

-- A function with a loop is translated twice, and so is all that it calls.
function growth.calls_in_loops(n)
  return one():transform(repeated(n, math.abs, function(f)
    return function(x)
      for _ = 1, x & 1 do x = f(x) end
      return x
    end
  end))
end

-- Every level has the same bytecode but a different helper, so that bytecode has n translations.
function growth.readers(n)
  return repeated(n, one(), function(input, level)
    local helper = load(("return ... + %d"):format(level))
    return gpu.counting():take(1):transform(function(i)
      local item = input[i]
      return helper(item)
    end)
  end)
end

function growth.doubled_readers(n)
  return repeated(n, one(), function(a)
    local b = a
    return gpu.counting():take(1):transform(function(i) return a[i] + b[i] end)
  end)
end

function growth.trips(n)
  return one():transform(function(x)
    for i = 1, n do x = x * 3 ~ i end
    return x
  end)
end

return growth
