-- The checking of users' own code, of which gpush sees only the pointers. On a GPU the code is a
-- kernel of one thread. On the shim, whose memory is the host's, it is a native function.
local judging = require "judging"
local t = require "check"

local alone, race, has = judging.alone, judging.race, judging.has
local N = 256

local SOURCE = [=[
ONCE_PER_PROCESS int runs[64];

// `x` is the input, `out` the output, and `aux` scratch or state. `id` chooses a count of runs.
INLINE void step(int op, int id, int *x, int *out, int *aux, int n) {
  int run = ++runs[id];
  for (int i = 0; i < n; i++) switch (op) {
    case COPY: out[i] = x[i]; break;
    case HALF: if (i < n / 2) out[i] = x[i]; break;
    case ONCE: if (run == 1) out[i] = x[i]; break;
    case TICKET: if (aux[0] < n) out[aux[0]] = x[aux[0]], aux[0]++; break;
    case LATE: out[i] = x[i] + (run > 8); break;
    case SECOND: out[i] = x[i] + (run > 1); break;
    case SPOIL: out[i] = x[i], x[i] = 0; break;
    case SPARSE: if (x[i]) out[i] = x[i]; break;
    case ADD: out[i] += x[i]; break;
    case LEAST: if (x[i] < out[i]) out[i] = x[i]; break;
    case CLAMP: if (out[i] > 50) out[i] = 50; break;
    case GATHER: out[i] = x[aux[i] - 1000]; break;
    case SCRATCH: aux[i] = x[i] + run, out[i] = aux[i] - run; break;
    case TABLE: if (run == 1) aux[i] = 1000 + i; out[i] = x[aux[i] - 1000]; break;
    case ROTATE: out[(i + run) % n] = x[i]; break;
    case RANDOM: out[i] = aux[i] = aux[i] * 5 % 1009 + 1; break;
    case INSERT: if (i < n / 4) {
      int at = x[i] % n, probes = 0;
      while (out[at] != -1 && out[at] != x[i] && ++probes < n) at = (at + 1) % n;
      if (probes == n) aux[0] = 1; // The table is full, and a real kernel would hang.
      out[at] = x[i];
    }
  }
}

ENTRY void strict(int op, int id, const int *x, int *out, int *aux, int n) {
  step(op, id, const_cast<int *>(x), out, aux, n);
}
ENTRY void loose(int op, int id, int *x, int *out, int *aux, int n) {
  step(op, id, x, out, aux, n);
}
ENTRY void single(int op, int id, int *out, int n) { step(op, id, out, out, out, n); }
]=]

local OPS = {}
for name in SOURCE:gmatch("case (%u+):") do OPS[#OPS + 1], OPS[name] = name, #OPS end

local built, last_id = {}, 0
local function build(name)
  local source = ("enum { %s };\n"):format(table.concat(OPS, ", ")) .. SOURCE
  if t.is_shim() then
    local defines = {ONCE_PER_PROCESS = "static", INLINE = "static", ENTRY = ""}
    -- The CUDA runtime cannot start on the shim.
    source = source .. 'extern "C" int __wrap_cudaGetLastError() { return 0; }'
    return gpu.native(source,
      {name = name, defines = defines, options = {"-Xlinker=--wrap=cudaGetLastError"}})
  end
  t.on_gpu()
  local defines = {ONCE_PER_PROCESS = "__device__", INLINE = "__device__", ENTRY = "__global__"}
  local kernel = gpu.kernel(source, {name = name, defines = defines})
  return function(...) kernel:launch({grid = 1, block = 1}, ...) end
end

local function input() return gpu.random("i32", N, {min = 1, max = 99, seed = 1}) end
local function output() return gpu.buffer("i32", N) end

-- `given` may have the buffers, `entry`, and `silent` for work that returns nothing.
local function work(op, given)
  given = given or {}
  local entry, id = given.entry or "strict", 0
  built[entry] = built[entry] or build(entry)
  if op == "ONCE" or op == "LATE" or op == "SECOND" or op == "TABLE" then
    last_id = last_id + 1
    id = last_id
  end
  local x, out, aux = given.x or input(), given.out or output(), given.aux or output()
  return function()
    if entry == "single" then
      built[entry](OPS[op], id, out, N)
    else
      built[entry](OPS[op], id, x, out, aux, N)
    end
    if not given.silent then return out end
  end
end

local function is_input(out) return out:equal(input()) end
local LONG = {timeout = 600, precision = math.huge}

for _, entry in ipairs {"strict", "loose"} do
  local function of(op, given)
    given = given or {}
    given.entry = entry
    return work(op, given)
  end
  local function case(name, body) t.case(("%s (%s pointers)"):format(name, entry), body) end

  case("a counter that is never reset", function()
    for _, op in ipairs {"ONCE", "TICKET"} do
      has(race {of "COPY", of(op)}, "ok", "differs from the baseline once its output is")
      has(alone(of(op), {check = is_input}), "fails its check once its output is overwritten")
      has(alone(of(op)), "only its first run writes the result")
      has(alone(of(op, {silent = true})), "suspect: only its first run writes its output")
    end
    local aux = output()
    has(alone(of("TICKET", {aux = aux}), {check = is_input, reset = function() aux:fill(0) end}),
      "ok")
    has(alone(of("ONCE", {out = gpu.random("i32", N)}), {check = is_input}),
      "suspect: only its first")
  end)

  case("half of a shared output", function()
    for _, compare in ipairs {"V", false} do
      local x, out = input(), output()
      local function shared(op) return of(op, {x = x, out = out, silent = true}) end
      has(race({shared "COPY", shared "HALF", shared "COPY"},
        {compare = compare, check = function() return out:equal(x) end}), "ok",
          "fails its check once", "ok")
      t.is({x, out}, {input(), input()})
    end
  end)

  case("a first pass that fills half of shared scratch", function()
    local scratch = output()
    local function two_passes(op)
      local first, second = of(op, {out = scratch}), work("COPY", {x = scratch})
      return function()
        first()
        return second()
      end
    end
    has(race {two_passes "COPY", two_passes "HALF", two_passes "COPY"},
      "ok", "relies on what V=1 left", "ok")
    t.is(scratch, input())
  end)

  case("zeros that only the baseline writes", function()
    local x = input():transform("x % 2"):copy(output())
    has(race {of("COPY", {x = x}), of("SPARSE", {x = x})}, "ok", "suspect: the baseline writes")
    has(race {of("SPARSE", {x = x}), of("SPARSE", {x = x}), of("COPY", {x = x})}, "ok", "ok", "ok")
  end)

  case("code that goes wrong later", function()
    has(race({of "COPY", of "LATE", of "SECOND"}, LONG), "ok", "after sampling",
      "in its second run")
    has(alone(of "SECOND", {check = is_input}), "fails its check in its second run")
    has(race({of "LATE"}, {compare = false, timeout = 600, precision = math.huge}),
      "unchecked: its results differ from run to run")
  end)

  case("code that spoils its input", function()
    has(race {of "COPY", of "SPOIL"}, "ok", "differs from the baseline in its second run")
    local x = input()
    local outcomes = race {of("COPY", {x = x}), of("SPOIL", {x = x}), of("COPY", {x = x})}
    has(outcomes, "unchecked: its input changes", "differs",
      entry == "loose" and "suspect: V=2 has overwritten its input" or "unchecked: it found other")
  end)

  case("code that accumulates", function()
    local out, runs = output(), 0
    local add = of("ADD", {out = out})
    has(alone(function() runs = runs + 1; return add() end), "ok")
    t.is(out[0], runs * input()[0])
    has(alone(of "ADD", {check = is_input}), "ok")
    has(race {of "ADD", of "ADD"}, "ok", "ok")
    has(race {of "COPY", of "ADD"}, "ok", "unchecked: it reads its own earlier output")
    has(race({of("ADD", {out = out}), of("ADD", {out = out})},
      {reset = function() out:fill(0) end}),
      "ok", "ok")
    has(race {of("ADD", {out = out}), of("ADD", {out = out})}, "ok",
      "unchecked: it found other data")
  end)

  case("an output that starts from a value of the user's", function()
    local out = output():fill(1000)
    has(race({of("LEAST", {out = out}), of("LEAST", {out = out})}, {check = is_input}), "ok", "ok")
    local table, full = output():fill(-1), output()
    local insert = of("INSERT", {out = table, aux = full})
    has(race {insert, insert}, "ok", "ok")
    t.is(full[0], 0)
  end)

  case("indices, tables and scratch are not poisoned", function()
    local scratch, indices = output(), gpu.counting(1000):take(N):copy(output())
    has(race({of("GATHER", {aux = indices}), of("SCRATCH", {aux = scratch}), of "TABLE",
      of("SCRATCH", {aux = scratch}), of("COPY", {aux = scratch})}, {check = is_input}),
      "ok", "ok", "ok", "ok", "ok")
    local gather = of("GATHER", {aux = indices})
    has(alone(function() return gather(), indices end), "ok")
  end)

  case("results that rightly differ from run to run", function()
    local sum = input():reduce()
    has(alone(of "ROTATE", {check = function(out) return out:reduce() == sum end}), "ok")
    has(alone(of "ROTATE"), "ok")
    has(alone(of "RANDOM", {check = function(out) return out[0] == 1 end}),
      "unchecked: its results change")
  end)
end

t.case("a shared input that a const pointer protects comes back", function()
  local x = input()
  has(race {work("COPY", {x = x}), work("SPOIL", {x = x, entry = "loose"}), work("COPY", {x = x})},
    "ok", "overwrites an input that V=1 reads", "ok")
  t.is(x, input())
end)

t.case("code that works in place keeps its data", function()
  local wanted = input():transform("math.min(x, 50)"):copy(output())
  local data = input()
  local clamp = work("CLAMP", {entry = "single", out = data})
  local function check() return data:equal(wanted) end
  for _ = 1, 2 do has(alone(clamp, {check = check}), "unchecked: gpush cannot tell whether") end
  t.is(data, wanted)
  has(alone(clamp, {check = check, reset = function() input():copy(data) end}), "ok")
end)

t.case("two unchanged buffers that are not const need outputs", function()
  local x, out = input(), input()
  local half = work("HALF", {entry = "loose", x = x, out = out, silent = true})
  local function check() return out:equal(x) end
  has(alone(half, {check = check}), "unchecked: gpush cannot tell which")
  has(alone(half, {check = check, outputs = {out}}), "suspect: it leaves part of the result")
end)
