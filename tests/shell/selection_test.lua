-- The flags that choose benchmarks and the values of axes: -b, -a and --list.
local t = require "check"
local command = require "command"
local run = require("sweep").run
local prints, ends = command.prints, command.ends

local TWO = [[
  bench("copy", {{N = {1, 2}}})
  bench("Big Scan", {{N = {3}}, {T = {"i8"}}})
]]
local JOINED = 'bench("a", {{Rows = {1, 2, 2}, Shape = {"tall", "wide", "flat"}}})'

-- The values, separated by spaces, that an axis X of `values` takes under a spec.
local function values_under(values, spec)
  local result = run(("bench('a', {{X = %s}})"):format(values), "-a", spec)
  ends(result, 0, "out")
  return (result.out:gsub("a X=", ""):gsub("\n$", ""):gsub("\n", " "))
end

t.case("-a takes a value, a list or a range", function()
  t.is(values_under("{1}", "X=7"), "7")
  t.is(values_under("{1}", "X=[3,-1,2]"), "3 -1 2")
  t.is(values_under("{1}", "X=3,4"), "3 4")
  t.is(values_under("{1}", "X=[2:4]"), "2 3 4")
  t.is(values_under("{1}", "X=[10:95:40]"), "10 50 90")
  t.is(values_under("{1}", "X=[3:1:-2,8]"), "3 1 8")
  t.is(values_under("{0.5}", "X=[0.5:1:0.25]"), "0.5 0.75 1.0")
  t.is(values_under("{1}", "X[pow2]=[2:6:2]"), "4 16 64")
  t.is(values_under("{1}", "X[pow2]=62"), tostring(1 << 62))
end)

t.case("spaces, letter case and the way a number is written are free", function()
  t.is(values_under("{1}", " x [ POW2 ] = [ 1 : 2 , 4 ] "), "2 4 16")
  t.is(values_under("{1}", "X=[1e6,2^20,0x10]"), "1000000 1048576 16")
  t.is(values_under("{1}", "X=[1e3:2e3:1e3]"), "1000 2000")
  t.is(values_under("{'i8', 'i32'}", "X=[I32, F64, (I8, i16)]"), "i32 f64 (i8,i16)")
  t.is(values_under("{'Fast', 'fast', 'Very Slow'}", "X=[fast,veryslow]"), "fast Very Slow")
end)

t.case("values may be quoted, and a comma is never a decimal mark", function()
  t.is(values_under("{'i8'}", [=[X=['I8', "u8"]]=]), "i8 u8")
  t.is(values_under("{1}", "X=[128,256]\r"), "128 256")
  t.is(values_under("{0.25}", "X=[0,5]"), "0.0 5.0")
  ends(run("bench('a', {{X = {0.25}}})", "-a", "X=0,5"), 2, "err", "write 0.5 for one value")
end)

t.case("values of any kind are chosen by the names that --list gives", function()
  local script = [[
    bench("a", {{F = {print, {}, 0 / 0, 1 / 0}, N = {1, 2, 3, 4}}}, {table = true})
  ]]
  ends(run(script, "--list"), 0, "out", "F=[function 1,table 2,nan,inf]")
  local result = run(script, "-a", "F=[table 2,NaN,inf]")
  ends(result, 0, "out", "| table 2 |  2 |", "| nan     |  3 |", "| inf     |  4 |")
  t.is(result.out:find("function"), nil)
end)

t.case("small powers of two are shown in full", function()
  local script = "bench('a', {{Few = {1, 2, 4}}, {Many = gpu.pow2(0, 20, 5)}})"
  ends(run(script, "--list"), 0, "out", "Few=[1,2,4]", "Many=[1,32,2^10,2^15,2^20]")
  ends(run(script, "--list", "-a", "Many=[1,2,4]"), 0, "out", "Many=[1,2,4]")
end)

t.case("a new value takes the type of the axis", function()
  t.is(values_under("{'cub'}", "X=[cub@/My/Dir,std::less]"), "cub@/My/Dir std::less")
  t.is(values_under("{true}", "X=[False,true]"), "false true")
  t.is(values_under("{false}", "X=false"), "false")
  t.is(values_under("{'auto', 1}", "X=[2,AUTO]"), "2 auto")
  local script = "bench('a', {{X = {'1'}}}, {visit = function(p) print(type(p.X)) end})"
  prints(run(script, "-a", "X=2"), "a X=2\nstring\n")
end)

t.case("a state keeps its name under -a", function()
  local script = "bench('a', {{Small = {256}}, {Large = gpu.pow2(10, 20, 10)}})"
  ends(run(script, "--list", "-a", "Small=2^20", "-a", "Large=1024"), 0, "out",
    "Small=[1048576]", "Large=[2^10]")
  ends(run(script, "--list", "-a", "Large=[1e3,2^10]"), 0, "out", "Large=[1000,1024]")
end)

t.case("-a filters joined axes", function()
  prints(run(JOINED, "-a", "Rows=2"), "a Rows=2 Shape=wide\na Rows=2 Shape=flat\n")
  prints(run(JOINED, "-a", "Rows=2", "-a", "shape=FLAT"), "a Rows=2 Shape=flat\n")
  ends(run(JOINED, "-a", "Rows=5"), 2, "err", "Rows is joined", "1, 2, 2", "'5'")
  ends(run(JOINED, "-a", "Rows=1", "-a", "Shape=flat"), 2, "err", "Shape is joined")
end)

t.case("a malformed spec is refused before the script runs", function()
  for spec, complaint in pairs {
    ["N"] = "expected NAME=VALUE", ["=1"] = "expected NAME=VALUE", ["N="] = "a value is missing",
    ["N=[]"] = "a value is missing", ["N=[1,,2]"] = "a value is missing",
    ["N=[1,2"] = "a bracket is missing", ["N=1,2]"] = "a bracket is missing",
    ["N=[1:x]"] = "a range is", ["N=[1:2:3:4]"] = "a range is", ["N=[1:2:0]"] = "must not be 0",
    ["N=[2:1]"] = "no values", ["N=[0:1e9]"] = "more than 100000 values",
    ["N[pow3]=1"] = "only one is [pow2]", ["N[pow2]=63"] = "from 0 to 62",
    ["N[pow2]=1.5"] = "from 0 to 62", ["N%s=[%d"] = "a bracket is missing",
    ["N=1,000,000"] = "a comma separates values", ["N=[1,024]"] = "a comma separates values",
    ["N={1,2}"] = "square brackets", ["N=[1:6e4,1:6e4]"] = "more than 100000 values",
  } do
    local result = run(TWO, "-a", spec)
    ends(result, 2, "err", spec, complaint)
    t.is(result.out, "")
  end
end)

t.case("a value of the wrong type is bad usage, with no traceback", function()
  for _, word in ipairs {"many", "1e999"} do
    t.is(run(TWO, "-a", "N=" .. word), {status = 2, out = "",
      err = ("gpush: axis 'N=%s': N takes values like 1, 2; got '%s'\n"):format(word, word)})
  end
end)

t.case("-b chooses by name or by number", function()
  prints(run(TWO, "-b", "copy"), "copy N=1\ncopy N=2\n")
  prints(run(TWO, "--benchmark=bigscan"), "Big Scan N=3 T=i8\n")
  prints(run(TWO, "-b1", "-b", "copy"), "copy N=1\ncopy N=2\nBig Scan N=3 T=i8\n")
  ends(run(TWO, "-b", "copy", "-b", "0"), 2, "err", "'copy' is chosen twice")
end)

t.case("-a is for all benchmarks, or for the -b before it", function()
  prints(run(TWO, "-a", "N=9"), "copy N=9\nBig Scan N=9 T=i8\n")
  prints(run(TWO, "-a", "T=u8"), "copy N=1\ncopy N=2\nBig Scan N=3 T=u8\n")
  prints(run(TWO, "-a", "N=9", "-b0", "-a", "N=7", "-b1"), "copy N=7\nBig Scan N=9 T=i8\n")
  prints(run(TWO, "-a", "N=8", "-a", "N=9", "-b0"), "copy N=9\n")
end)

t.case("a -a or -b that matches nothing is bad usage, and the nearest name is given", function()
  ends(run(TWO, "-b", "cpy"), 2, "err", "no benchmark is named 'cpy'; did you mean 'copy'?")
  ends(run(TWO, "-a", "TT=i8"), 2, "err", "note: benchmark 'copy' has no axis 'TT'",
    "no benchmark has the axis 'TT'; did you mean 'T'?")
  ends(run(TWO, "-b", "copy", "-a", "T=i8"), 2, "err", "'copy' has no axis 'T'")
  ends(run("", "-b", "copy"), 2, "err", "no benchmark is named 'copy'\n")
  ends(run("os.exit(0)", "-b", "copy"), 2, "err", "no benchmark is named")
  ends(run("error 'early'", "-b", "copy"), 1, "err", "early")
end)

t.case("--list shows benchmarks and axes, and runs nothing", function()
  local script = TWO .. 'bench("c", {{A = {1, 2}, B = {3, 4}}}, {compare = "A"})'
  prints(run(script, "--list", "-b1", "-b2"), [[
[1] Big Scan: 1 state
    N=[3]
    T=[i8]

[2] c: 2 states
    A=[1,2] (joined to B; compared)
    B=[3,4] (joined to A; compared)

]])
end)

t.case("a benchmark that is left out has no rows, and its methods work", function()
  local folder <close> = command.folder()
  local script = ([[
    local plain, compared = bench("a", {{N = {1}}}), bench("b", {{N = {1, 2}}}, {compare = "N"})
    for _, ending in ipairs {"json", "csv", "md", "html"} do plain:save(%q .. ending) end
    assert(plain:plot {})
    print(#plain.rows, plain:best(), #compared:best(), type(tostring(plain)))
    bench("c", {})
  ]]):format(folder.path .. "/left_out.")
  ends(run(script, "--list"), 0, "out", "0\tnil\t0\tstring\n")
  prints(run(script, "-b", "c"), "0\tnil\t0\tstring\nc \n")
end)

t.case("gpu.configure takes the same choices", function()
  local configure = 'gpu.configure {axis = "N=5", benchmark = {"0", {name = "1", axis = "N=6"}}}'
  prints(run(configure .. TWO), "copy N=5\nBig Scan N=6 T=i8\n")
  ends(run "gpu.configure {axis = 1}", 1, "err", "configure: axis must be a string, or a list")
  ends(run "gpu.configure {axis = false}", 1, "err", "configure: axis must be a string, or a list")
  ends(run "gpu.configure {benchmark = {{name = 'a', axes = {}}}}", 1, "err", "did you mean 'axis'")
end)
