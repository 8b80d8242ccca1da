-- Several CPU threads ask the GPU to square numbers: with one launch a request, or through
-- mailboxes in pinned memory that a persistent kernel watches.
local gpu = require "gpush"
if gpu.device().backend ~= "cuda" then return print("This example needs a GPU.") end

local source = {file = arg[0]:gsub("%.lua$", "") .. ".cu"}
local serve = gpu.kernel(source, {name = "serve"})
local run_clients = gpu.native(source, {name = "run_clients"})

local REQUESTS, MAILBOX_WORDS, STOP = 100, 32, -1
local SUM_OF_SQUARES = REQUESTS * (REQUESTS + 1) * (2 * REQUESTS + 1) // 6

-- Launches the persistent kernel, and returns a function that stops the kernel.
local function start_server(mailboxes, threads)
  local stream = gpu.stream()
  serve:launch({grid = threads, block = 1, stream = stream}, mailboxes)
  return function()
    for thread = 0, threads - 1 do mailboxes[thread * MAILBOX_WORDS] = STOP end
    stream:sync()
  end
end

gpu.bench {
  name = "requests",
  axes = {{Threads = {1, 4}}, {Server = {"launches", "persistent"}}},
  compare = "Server",
  interleave = false, -- A server that is left running would slow the other variant.
  timeout = 0.3,
  setup = function(p)
    local persistent = p.Server == "persistent"
    local mailboxes = gpu.buffer("i32", p.Threads * MAILBOX_WORDS, {memory = "pinned"})
    return function() return run_clients(mailboxes, p.Threads, REQUESTS, persistent) end, {
      check = function(sum) return sum == p.Threads * SUM_OF_SQUARES end,
      elements = p.Threads * REQUESTS,
      -- The persistent kernel's clients queue nothing, so only the host's clock can time them.
      uses_stream = not persistent,
      sync = not persistent,
      teardown = persistent and start_server(mailboxes, p.Threads) or nil,
    }
  end,
}
