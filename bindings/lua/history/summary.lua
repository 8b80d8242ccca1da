-- The sentences that sum up a history: at which runs times stepped, and what else changed there.
local import = ...
local content = import "history/content"
local format = import "util/format"
local lists = import "util/lists"
local provenance = import "report/provenance"
local states = import "report/states"
local steps = import "history/steps"

local counted = format.counted

local MAX_STATES_IN_A_SENTENCE = 3
local HEADLINE = "%s of %s stepped in %s. A step counts from %s%%, with %d runs on each side."

-- The steps between two runs, largest first, and what else differs between those runs.
local function step_sentence(list)
  list = lists.sorted(list, function(step) return -math.abs(math.log(step.ratio)) end)
  local texts, run, previous = {}, list[1].run, list[1].previous
  for i = 1, math.min(#list, MAX_STATES_IN_A_SENTENCE) do
    texts[i] = ("%s %s"):format(list[i].title, content.change_text(list[i].ratio))
  end
  if #list > #texts then texts[#texts + 1] = ("and %d more"):format(#list - #texts) end
  local changes = table.concat(provenance.changes(previous.origin, run.origin), "; ")
  return ("At %s, after %s: %s.%s"):format(content.run_text(run), content.run_text(previous),
    table.concat(texts, ", "), changes == "" and "" or (" Also changed: %s."):format(changes))
end

local function all_steps(history)
  local all, count, stepped, odd = {}, 0, 0, 0
  for _, set in ipairs(history.sets) do
    for _, track in ipairs(set.rows) do
      for _, step in ipairs(content.steps(track)) do
        all[#all + 1] = lists.merge(step, {
          title = states.title(set --[[@as gpush.Results]], track --[[@as gpush.Row]])})
      end
      count, stepped = count + 1, stepped + (track.levels[2] and 1 or 0)
      odd = odd + (content.latest_change(track, set) and 1 or 0)
    end
  end
  return all, count, stepped, odd
end

---@param history gpush.History
---@return string[]
return function(history)
  local all, count, stepped, odd = all_steps(history)
  local sentences = {HEADLINE:format(stepped > 0 and stepped or "None", counted(count, "state"),
    counted(#history.runs, "run"), format.value(history.threshold), steps.MIN_RUNS)}
  local function order_of(step) return step.run.number * #history.runs + step.previous.number end
  local groups = lists.group(lists.sorted(all, order_of), order_of)
  lists.append(sentences, lists.map(groups, step_sentence))
  if odd > 0 then
    sentences[#sentences + 1] = ("The latest time of %s is unusual: an outlier, or a step that " ..
      "is too new to tell."):format(counted(odd, "state"))
  end
  for _, warning in ipairs(history.warnings) do table.insert(sentences, "Warning: " .. warning) end
  return sentences
end
