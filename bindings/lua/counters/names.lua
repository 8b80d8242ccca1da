-- The names of hardware counters: those that gpush's own figures come from, and the check of those
-- that a user asks for. A name is a base and a suffix, such as "dram__bytes_read" and ".sum".
local import = ...
local arguments = import "util/arguments"
local cupti = import "cupti"
local internals = import "internals"
local lists = import "util/lists"

local names = {}

local OF_PEAK = ".avg.pct_of_peak_sustained_elapsed"

---For each quantity, its counter. Where chips differ, each chip has one of several.
---@type table<string, string[]>
names.STANDARD = {
  dram_read = {"dram__bytes_read.sum", "dram__bytes_op_read.sum"},
  dram_written = {"dram__bytes_write.sum", "dram__bytes_op_write.sum"},
  l2_sectors = {"lts__t_sectors.sum"},
  l2_hits = {"lts__t_sectors_lookup_hit.sum"},
  occupancy = {"sm__warps_active.avg.pct_of_peak_sustained_active"},
  loads = {"l1tex__t_requests_pipe_lsu_mem_global_op_ld.sum"},
  load_sectors = {"l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum"},
  load_bytes = {"smsp__sass_data_bytes_mem_global_op_ld.sum"},
  async_load_bytes = {"smsp__sass_data_bytes_mem_global_op_ldgsts.sum"},
  stores = {"l1tex__t_requests_pipe_lsu_mem_global_op_st.sum"},
  store_sectors = {"l1tex__t_sectors_pipe_lsu_mem_global_op_st.sum"},
  store_bytes = {"smsp__sass_data_bytes_mem_global_op_st.sum"},
  atomics = {"l1tex__t_requests_pipe_lsu_mem_global_op_atom.sum"},
  reductions = {"l1tex__t_requests_pipe_lsu_mem_global_op_red.sum"},
  host_sectors = {"lts__t_sectors_aperture_sysmem.sum", "syslts__t_sectors_aperture_sysmem.sum"},
  local_load_sectors = {"l1tex__t_sectors_pipe_lsu_mem_local_op_ld.sum"},
  local_store_sectors = {"l1tex__t_sectors_pipe_lsu_mem_local_op_st.sum"},
  shared_cycles = {"l1tex__data_pipe_lsu_wavefronts_mem_shared.sum"},
  bank_conflicts = {"l1tex__data_bank_conflicts_pipe_lsu_mem_shared.sum"},
  sm_cycles = {"sm__cycles_elapsed.sum"},
  warp_cycles = {"smsp__warps_active.sum"},
  load_wait_cycles = {"smsp__warps_issue_stalled_long_scoreboard.sum"},
  issue_busy = {"sm__issue_active" .. OF_PEAK},
  tensor_busy = {"sm__pipe_tensor_cycles_active" .. OF_PEAK},
  fp64_busy = {"sm__pipe_fp64_cycles_active" .. OF_PEAK},
  alu_busy = {"sm__pipe_alu_cycles_active" .. OF_PEAK},
  special_busy = {"sm__inst_executed_pipe_xu" .. OF_PEAK},
  l1_busy = {"l1tex__data_pipe_lsu_wavefronts" .. OF_PEAK},
  l2_busy = {"lts__t_tag_requests" .. OF_PEAK},
  atomic_busy = {"lts__d_atomic_input_cycles_active.max.pct_of_peak_sustained_elapsed"},
}

local bases_by_chip = {}

-- Returns the chip's bases as a set, or nil and a reason.
local function bases_of(chip)
  if bases_by_chip[chip] then return bases_by_chip[chip] end
  local list, reason = cupti.names(chip)
  bases_by_chip[chip] = list and lists.set(list)
  return bases_by_chip[chip], reason
end

-- Some bases have dots of their own. Returns nil if the name starts with none of the bases.
local function base_of(name, bases)
  while name and not bases[name] do name = name:match("^(.*)%.") end
  return name
end

---The counters that a chip has for these quantities.
---@param chip string
---@param quantities string[] Keys of names.STANDARD.
---@return string[]? names
---@return string? reason Why CUPTI cannot tell.
function names.standard(chip, quantities)
  local bases, reason = bases_of(chip)
  if not bases then return nil, reason end
  return lists.map(quantities, function(quantity)
    return lists.find(names.STANDARD[quantity], function(name) return base_of(name, bases) end)
  end)
end

local function check_name(caller, chip, bases, name)
  local base = base_of(name, bases)
  if not base then
    local stem, suffix = name:match("^([^.]*)(.*)")
    local known = lists.map(lists.sorted_keys(bases), function(other) return other .. suffix end)
    arguments.raise(caller, "this GPU (%s) has no counter '%s'%s", chip, name,
      stem:find("__") and internals.suggestion("counter", name, known)
      or "; CUPTI's names are such as 'dram__bytes_read.sum'")
  end
  local known = lists.map(cupti.names(chip, base), function(suffix) return base .. suffix end)
  local is_known = lists.set(known)
  if is_known[name] then return end
  local example = lists.find({base .. ".sum", base .. ".pct", base .. OF_PEAK, known[1]},
    function(usual) return is_known[usual] end)
  arguments.raise(caller, "the counter '%s' needs %s suffix, as in '%s'", name,
    name == base and "a" or "another", example)
end

---Raises an error for a name that the chip does not have.
---@param caller string The API function's name.
---@param chip string
---@param list string[]
function names.check(caller, chip, list)
  local bases = bases_of(chip)
  for _, name in ipairs(bases and list or {}) do check_name(caller, chip, bases, name) end
end

return names
