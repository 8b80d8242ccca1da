-- Types the manual's lines at the `gpush>` prompt, and compares the answers.
local examples = require "examples"
local project = require "project"

local transcript = {}

local PROMPT, CONTINUATION = "gpush> ", "^ *%.%.%.> ?(.*)"

-- Adds a block's exchanges to `typed`: {place, input, output}.
function transcript.read(block, typed)
  local exchange, number = nil, block.line
  for line in block.code:gmatch("([^\n]*)\n?") do
    if line:sub(1, #PROMPT) == PROMPT then
      exchange = {place = block.place .. ":" .. number, input = line:sub(#PROMPT + 1), output = ""}
      table.insert(typed, exchange)
    elseif exchange and line:find(CONTINUATION) then
      exchange.input = exchange.input .. "\n" .. line:match(CONTINUATION)
    elseif exchange then
      exchange.output = exchange.output .. line .. "\n"
    end
    number = number + 1
  end
  return typed
end

local function squeezed(text) return (text:gsub("%s+", " "):match("^ ?(.-) ?$")) end

local function answers_to(input, backend)
  local folder <close> = project.command.folder()
  local result, answers = examples.gpush(folder.path, backend, {"-i", input = input}), {}
  for answer in result.out:gsub(PROMPT, "\0"):gmatch("\0([^\0]*)") do
    answers[#answers + 1] = answer:gsub(" *%.%.%.> ", "")
  end
  return answers
end

-- A last line of "..." stands for the rest.
local function matches(answer, output)
  local start = output:match("^(.*\n)%s*%.%.%.%s*$")
  if not start then return squeezed(answer) == squeezed(output) end
  return squeezed(answer):find(squeezed(start), 1, true) == 1
end

-- Returns whether something was unsupported. An answer that holds a time, or follows an entry whose
-- size was shrunk, is only checked for errors.
local function check_on(backend, typed)
  local inputs, first_shrunk, unsupported = {}, math.huge, false
  for i, exchange in ipairs(typed) do
    inputs[i] = examples.shrunk(exchange.input)
    if inputs[i] ~= exchange.input then first_shrunk = math.min(first_shrunk, i) end
  end
  local answers = answers_to(table.concat(inputs, "\n") .. "\n", backend)
  for i, exchange in ipairs(typed) do
    local answer = assert(answers[i], exchange.place .. ": the shell has ended")
    local varies = i >= first_shrunk or exchange.output:find("%d [mun]?s ")
    if answer:find("unsupported:") then
      unsupported = true
    elseif not (matches(answer, exchange.output) or varies and not answer:find("stdin:%d")) then
      error(("%s: want\n%sgot\n%s"):format(exchange.place, exchange.output, answer), 0)
    end
  end
  return unsupported
end

function transcript.check(typed)
  examples.on_each_backend(function(backend) return check_on(backend, typed) end)
end

return transcript
