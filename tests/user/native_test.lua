-- gpu.native. Each build takes seconds, so one function serves for most cases.
local gpu = require "gpush"
local t = require "check"

local SOURCE = [[
#include <stdexcept>
enum Action { COUNT, ADD, ADD_AND_WAIT, BAD_LAUNCH, THROW, THROW_OTHER };
__global__ void add(int *x, int value) { *x += value; }

double act(Action action, int *x, short value, cudaStream_t stream) {
  static int calls;
  if (action == COUNT) return ++calls;
  if (action == THROW) throw std::range_error("too far");
  if (action == THROW_OTHER) throw 1;
  add<<<1, action == BAD_LAUNCH ? 2048 : 1, 0, stream>>>(x, value);
  if (action == ADD_AND_WAIT) cudaStreamSynchronize(stream);
  return value / 2.0;
}]]
local COUNT, ADD, ADD_AND_WAIT, BAD_LAUNCH, THROW, THROW_OTHER = 0, 1, 2, 3, 4, 5

local function make_act()
  t.on_gpu()
  return gpu.native(SOURCE, {name = "act"}), gpu.buffer("i32", {10})
end

t.case("links are checked on any back end", function()
  t.fails("native: cannot open the file './missing.a'", function()
    gpu.native("", {name = "f", links = {"./missing.a"}})
  end)
end)

t.case("a call gets the stream, and returns its result", function()
  local act, x = make_act()
  t.is(act(ADD, x, -3), -1.5)
  t.is(x, {7})
  t.fails("act(u32, i32 *, i16) takes 3 arguments, got 4", function() act(ADD, x, 1, 0) end)
end)

t.case("statics persist", function()
  local act, x = make_act()
  local first = act(COUNT, x, 0)
  t.is(make_act()(COUNT, x, 0), first + 1)
end)

t.case("exceptions and failed launches are raised, once", function()
  local act, x = make_act()
  t.fails("act failed: an exception was thrown: too far", function() act(THROW, x, 0) end)
  t.fails("no std::exception", function() act(THROW_OTHER, x, 0) end)
  t.fails("act failed: cudaErrorInvalid", function() act(BAD_LAUNCH, x, 0) end)
  act(ADD, x, 1)
  t.is(x, {11})
end)

t.case("a returned cudaError_t is raised, and libraries are linked", function()
  local library = (":libnvrtc.so.%d"):format(t.cuda_version() // 1)
  local give = gpu.native([[
    #include <nvrtc.h>
    cudaError_t give(int code) {
      int major, minor;
      return nvrtcVersion(&major, &minor) ? cudaErrorUnknown : cudaError_t(code);
    }]], {name = "give", links = {library}})
  t.is(select("#", give(0)), 0)
  t.fails("give failed: cudaErrorMemoryAllocation: out of memory", function() give(2) end)
end)

t.case("a compile error has the user's line", function()
  t.on_gpu()
  t.fails("source(2): error", function() gpu.native("void f() {\n oops; }", {name = "f"}) end)
end)

t.case("the timer finds out whether a function waits", function()
  local act, x = make_act()
  local function mode_of(action)
    return gpu.timeit(function() act(action, x, 0) end, {timeout = 0.05}).mode
  end
  t.is({mode_of(ADD), mode_of(ADD_AND_WAIT)}, {"gated", "sync"})
end)

t.case("a function outlives the cache", function()
  local act, x = make_act()
  gpu.clear_all_caches {disk = false}
  act(ADD, x, 5)
  t.is(x, {15})
end)
