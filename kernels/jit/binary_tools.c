#include "kernels/jit/binary_tools.h"

#include "kernels/jit/build_folder.h"
#include "kernels/jit/cubin.h"
#include "kernels/jit/toolkit.h"
#include "kernels/support/process.h"

#include <stdint.h>
#include <stdlib.h>

Error *binary_tool_find(const char *name, const char *purpose, Path *tool) {
  Path relative;
  TRY(path_format(&relative, "bin/%s", name));
  if (toolkit_find(relative.text, tool) || process_find(name, tool)) return NULL;
  return error_of_kind(ERROR_UNSUPPORTED,
                       "%s needs %s, which is neither in the CUDA Toolkit nor on PATH; install the "
                       "package cuda-%s, from NVIDIA's repository or conda-forge",
                       purpose, name, name);
}

/* Runs a tool on `input`, which the command calls "code". */
static Error *run_on(const BuildFolder *folder, const Text *input, const char *const *command,
                     Text *output) {
  TRY(build_folder_write(folder, "code", input->data, input->length));
  return build_folder_run(folder, command, output);
}

static Error *run_in_new_folder(const Text *input, const char *const *command, Text *output) {
  BuildFolder folder;
  TRY(build_folder_open(&folder));
  Error *error = run_on(&folder, input, command, output);
  build_folder_close(&folder);
  return error;
}

/* nvdisasm starts each function's section with a ruled line that has its name. */
static void keep_section(const char *listing, const char *symbol, Text *sass) {
  static const char rule[] = "//--------------------- ", prefix[] = ".text.";
  for (const char *start = strstr(listing, rule), *end = NULL; start; start = end) {
    const char *name = start + strlen(rule);
    end = strstr(name, rule);
    if (!text_starts_with(name, prefix)) continue;
    name += strlen(prefix);
    if (!symbol || (text_starts_with(name, symbol) && name[strlen(symbol)] == ' '))
      text_append(sass, start, end ? (size_t)(end - start) : strlen(start));
  }
}

Error *disassemble_cubin(const Text *cubin, const char *symbol, Text *sass) {
  Path tool;
  TRY(binary_tool_find("nvdisasm", "SASS", &tool));
  Text listing = {0};
  Error *error = run_in_new_folder(
      cubin, (const char *[]){tool.text, "--print-code", "--print-line-info", "code", NULL},
      &listing);
  keep_section(text_string(&listing), symbol, sass);
  text_free(&listing);
  return error ? error : text_status(sass);
}

/* cuobjdump runs nvdisasm. */
Error *disassemble_object(const Text *object, Text *sass) {
  Path tool;
  TRY(binary_tool_find("nvdisasm", "SASS", &tool));
  TRY(binary_tool_find("cuobjdump", "the SASS of what nvcc built", &tool));
  return run_in_new_folder(object, (const char *[]){tool.text, "--dump-sass", "code", NULL}, sass);
}

typedef struct FatbinHeader {
  uint32_t magic;
  uint16_t version, header_bytes;
  uint64_t body_bytes;
} FatbinHeader;

bool is_fatbin(const Text *bytes) {
  return text_starts_with(text_string(bytes), "\x50\xed\x55\xba");
}

static bool is_whole_fatbin(const Text *fatbin) {
  FatbinHeader header;
  if (fatbin->length < sizeof header) return false;
  memcpy(&header, fatbin->data, sizeof header);
  return header.header_bytes <= fatbin->length &&
         header.body_bytes <= fatbin->length - header.header_bytes;
}

/* One of the files that cuobjdump extracts, with a name such as "code.2.sm_90a.cubin". */
typedef struct Member {
  Path name;
  int architecture;
} Member;

/* Chooses among the files in cuobjdump's output, and appends a description of each to `all`. */
static Error *choose_members(const char *output, int architecture, Member *cubin, Member *ptx,
                             Text *all) {
  for (const char *name = output; (name = strstr(name, ": code.")); name++) {
    Member member;
    TRY(path_format(&member.name, "%.*s", (int)strcspn(name + 2, " \n"), name + 2));
    char *target = strstr(member.name.text, "sm_"), *suffix = NULL;
    if (!target) continue;
    member.architecture = (int)strtol(target + strlen("sm_"), &suffix, 10);
    bool is_ptx = strstr(suffix, ".ptx");
    bool runs = is_ptx && *suffix == '.'
                    ? member.architecture <= architecture
                    : architecture_runs(architecture, member.architecture, *suffix == 'a');
    Member *best = is_ptx ? ptx : cubin;
    if (runs && member.architecture + (*suffix == 'a') > best->architecture) *best = member;
    text_format(all, "%s%s for %.*s", all->length ? ", " : "", is_ptx ? "PTX" : "a CUBIN",
                (int)strcspn(target, "."), target);
  }
  return NULL;
}

static Error *extract(const BuildFolder *folder, const Text *fatbin, const char *name,
                      int architecture, GpuCode *code, Text *output, Text *all) {
  Path tool;
  Member cubin = {0}, ptx = {0};
  TRY(binary_tool_find("cuobjdump", "a fatbin", &tool));
  Error *failure =
      run_on(folder, fatbin,
             (const char *[]){tool.text, "-xelf", "all", "-xptx", "all", "code", NULL}, output);
  if (failure && failure->kind != ERROR_GENERAL) return failure;
  error_free(failure);
  TRY(choose_members(text_string(output), architecture, &cubin, &ptx, all));
  if (failure || all->length == 0)
    return error_new("%s is damaged, or holds no CUBIN or PTX; cuobjdump says:\n%s", name,
                     text_string(output));
  if (!cubin.architecture && !ptx.architecture)
    return error_new("%s has no code for this GPU, which is sm_%d; it has %s", name, architecture,
                     text_string(all));
  if (cubin.architecture) TRY(build_folder_read(folder, cubin.name.text, &code->cubin));
  return ptx.architecture ? build_folder_read(folder, ptx.name.text, &code->ptx) : NULL;
}

/* A fatbin's members may be compressed, in ways that change between toolkits. */
Error *fatbin_extract(const Text *fatbin, const char *name, int architecture, GpuCode *code) {
  if (!is_whole_fatbin(fatbin))
    return error_new("%s is truncated: its header gives more than its %zu bytes", name,
                     fatbin->length);
  BuildFolder folder;
  Text output = {0}, all = {0};
  TRY(build_folder_open(&folder));
  Error *error = extract(&folder, fatbin, name, architecture, code, &output, &all);
  build_folder_close(&folder);
  text_free(&output);
  text_free(&all);
  return error;
}
