-- How the scoreboard judges the rows of a sweep.
package.path = "scripts/?.lua;" .. package.path
local score = require "scoreboard.score"
local t = require "check"

t.case("a state that failed or is suspect is a miss, and a skipped one is not", function()
  local family = {name = "sums", axes = {{T = {"i8", "i32"}}}}
  local verdicts = score.lost_states(family, {
    {params = {T = "i8", Impl = "cub"}, skipped = "needs CCCL 3.3"},
    {params = {T = "i8", Impl = "gpush"}, time = {}, suspect = "it is too fast"},
    {params = {T = "i32", Impl = "cub"}, time = {}},
    {params = {T = "i32", Impl = "gpush"}, error = "wrong result\nstack traceback:"},
  })
  t.is(score.summary(verdicts):match("|\n(| sums.*)"),
       "| sums, i8, gpush | it is too fast | a time | NO |\n" ..
       "| sums, i32, gpush | wrong result | a time | NO |\n")
end)
