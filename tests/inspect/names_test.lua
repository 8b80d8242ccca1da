-- The names of counters and of kernels. CUPTI knows each chip's counters without a GPU.
local import = require "import"
local t = require "check"

local cupti, lists, names = import "cupti", import "util/lists", import "counters/names"

-- The CUPTI of CUDA 12.6 does not know Blackwell.
local function needs_cupti(chip)
  if t.is_sanitized() then t.skip("AddressSanitizer refuses CUPTI's way of opening libraries") end
  local list, reason = cupti.names(chip:find("^GB") and "GB100" or "GH100")
  if not list then t.skip(reason) end
end

for _, chip in ipairs {"TU104", "GA100", "GA102", "AD102", "GH100", "GB100", "GB202"} do
  t.case(chip .. " has the standard counters, in few passes", function()
    needs_cupti(chip)
    local quantities = lists.sorted_keys(names.STANDARD)
    local missing = lists.filter(quantities,
      function(key) return not names.standard(chip, {key})[1] end)
    t.is(missing, chip == "TU104" and {"async_load_bytes"} or {})
    local all = names.standard(chip, quantities)
    names.check("inspect", chip, all)
    assert(cupti.passes(chip, all) <= 8)
    assert(cupti.passes(chip, names.standard(chip, import("counters/figures").QUANTITIES)) <= 2)
  end)
end

t.case("a name that the chip lacks", function()
  needs_cupti("GB202")
  local function check(chip, name) return function() names.check("inspect", chip, {name}) end end
  t.fails("inspect: this GPU (GH100) has no counter 'dram__bytes_red.sum'; did you mean " ..
    "'dram__bytes_read.sum'?", check("GH100", "dram__bytes_red.sum"))
  t.fails("(GB202) has no counter 'dram__bytes_read.sum'", check("GB202", "dram__bytes_read.sum"))
  t.fails("needs a suffix, as in 'dram__bytes_read.sum'", check("GH100", "dram__bytes_read"))
  t.fails("needs another suffix, as in 'lts__t_sector_hit_rate.pct'",
    check("GH100", "lts__t_sector_hit_rate.sum"))
  for _, name in ipairs {"", "occupancy", "%s.", "dram\0"} do
    t.fails("CUPTI's names are such as", check("GH100", name))
  end
  assert(select(2, cupti.names("ZZ100")):find("does not know the chip ZZ100"))
end)

t.case("kernels' names are demangled and shortened", function()
  local shorten = import "counters/kernel_name"
  for symbol, name in pairs {
    plain_c = "plain_c",
    _Zbroken = "_Zbroken",
    _Z4copyPK6float4PS_i = "copy",
    _Z5saxpyIfEvT_PKS0_PS0_i = "saxpy<float>",
    _ZN12_GLOBAL__N_14fillEPFviE = "fill",
    _ZN7cutlass7Kernel2I43cutlass_80_simt_sgemm_256x128_8x4_nn_align1EEvNT_6ParamsE =
      "Kernel2<cutlass_80_simt_sgemm_256x128_8x4_nn_align1>",
    ["_ZN3cub6detail4sortINS_6policyILi900EEE70" .. ("x"):rep(70) .. "EEvT_"] = "sort",
  } do
    t.is(shorten(cupti.demangle(symbol)), name)
  end
end)
