/* nvcc, for host code that launches kernels: CUB's and Thrust's algorithms, and users' own.
 * Also for users' kernels that NVRTC cannot build. */
#include "kernels/jit/build_folder.h"
#include "kernels/jit/cccl.h"
#include "kernels/jit/command.h"
#include "kernels/jit/compiler.h"
#include "kernels/jit/cubin.h"
#include "kernels/jit/header_folders.h"
#include "kernels/jit/identity.h"
#include "kernels/jit/nvcc_paths.h"
#include "kernels/jit/ptx.h"
#include "kernels/jit/toolkit.h"
#include "kernels/jit/wrappers.h"
#include "kernels/support/process.h"

#include <stdio.h>
#include <stdlib.h>

/* -O3 applies to host code, which nvcc does not optimize by default. */
static const char *const common_options[] = {
    "-O3", "-shared",    "-Xcompiler=-fPIC", "-Xlinker=--version-script=exports.map",
    "-o",  "program.so", "program.cu",       NULL};

/* For gpush's own code. Lua fuses no multiply-add, so this code must not either. */
static const char *const own_options[] = {"-std=c++17", "-w", "--fmad=false",
                                          "-Xcompiler=-ffp-contract=off", NULL};

/* The environment variables that affect nvcc: those in its manual, and those that nvcc.profile
 * appends to. */
static const char *const variables[] = {
    "NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS", "NVCC_CCBIN",      "CUDAFE_FLAGS", "NVVM_FLAGS",
    "PTXAS_FLAGS",        "INCLUDES",          "SYSTEM_INCLUDES", "LIBRARIES",    NULL};

/* These files are identified separately, because package managers update them separately. */
static const char *const toolkit_parts[] = {"bin/nvcc.profile", "bin/ptxas", "nvvm/bin/cicc",
                                            "include/cuda_runtime_api.h"};

/* Whether the options choose the C++ compiler that nvcc runs. */
static bool names_cxx(const char *options) {
  return options && (strstr(options, "-ccbin") || strstr(options, "--compiler-bindir"));
}

static bool options_name_cxx(const Text *options) {
  FOR_EACH_STRING(option, options) {
    if (names_cxx(option)) return true;
  }
  return false;
}

static bool flags_name_cxx(const UserBuild *user) {
  if (user && options_name_cxx(user->options)) return true;
  return names_cxx(getenv("NVCC_PREPEND_FLAGS")) || names_cxx(getenv("NVCC_APPEND_FLAGS"));
}

/* The nvcc of CUDA 12.4 ignores NVCC_CCBIN, so that variable becomes an option. */
static void add_cxx(const UserBuild *user, Text *words) {
  const char *cxx = process_variable("NVCC_CCBIN");
  if (cxx && !flags_name_cxx(user)) text_format(words, "-ccbin=%s%c", cxx, '\0');
}

static Error *no_nvcc(const char *what) {
  Toolkit toolkit;
  Error *reason = toolkit_choose(&toolkit);
  if (!reason)
    reason = error_new("the CUDA Toolkit in %s lacks it; install its package cuda-nvcc, or set "
                       "CUDA_HOME to another",
                       toolkit.root.text);
  Error *error = error_of_kind(ERROR_UNSUPPORTED, "%s needs nvcc: %s", what, reason->message);
  error_free(reason);
  return error;
}

static Error *find_nvcc(const UserBuild *user, Path *path) {
  const char *what = !user ? "CUB" : user->builder ? "this kernel" : "host C++";
  Path cxx;
  if (!toolkit_find("bin/nvcc", path)) return no_nvcc(what);
  if (process_variable("NVCC_CCBIN") || flags_name_cxx(user) || process_find("g++", &cxx))
    return NULL;
  return error_of_kind(ERROR_UNSUPPORTED,
                       "%s needs a C++ compiler for nvcc; install g++, or set NVCC_CCBIN to one",
                       what);
}

Error *compiler_check_nvcc(Path *nvcc) {
  return find_nvcc(&(UserBuild){.options = &(Text){0}}, nvcc);
}

Error *compiler_check_cub(const char *cccl) {
  Path nvcc;
  TRY(find_nvcc(NULL, &nvcc));
  return cccl_check_for_cub(cccl);
}

void nvcc_announce(const Listener *listener, const char *what) {
  Text message = {0};
  text_format(&message, "compiling %s with nvcc, which takes some seconds", what);
  listener_notify(listener, &message);
}

static Error *identify_cxx(Text *identity) {
  const char *chosen = process_variable("NVCC_CCBIN");
  Path cxx;
  Text folders = {0};
  identify_cxx_variables(identity);
  header_folders_in_variables(&folders);
  identity->failed |= folders.failed;
  Error *error = cccl_identify_among(&folders, identity);
  text_free(&folders);
  if (error || !process_find(chosen ? chosen : "gcc", &cxx)) return error;
  return identify_compiler(cxx.text, identity);
}

static Error *identify(const Build *build, Text *identity) {
  Path nvcc;
  TRY(find_nvcc(build->user, &nvcc));
  if (!build->user) TRY(cccl_check_for_cub(build->cccl));
  TRY(identify_compiler(nvcc.text, identity));
  TRY(identify_cxx(identity));
  for (int i = 0; i < COUNT_OF(toolkit_parts); i++) toolkit_identify(toolkit_parts[i], identity);
  identify_variables(variables, identity);
  identify_options(common_options, identity);
  if (!build->user) identify_options(own_options, identity);
  text_format(identity, "sm_%d%s\n", build->architecture, architecture_suffix(build));
  return cccl_identify(build->cccl, identity);
}

/* For -arch=sm_90a, nvcc also assembles PTX for plain sm_90, which refuses instructions such as
 * wgmma. So such an option becomes a -gencode. If its value is the list's next word, `option` moves
 * on to that word. Returns false for any other option. */
static bool add_specific_architecture(const char **option, const Text *options, Text *words) {
  const char *name = text_starts_with(*option, "-arch") ? "-arch" : "--gpu-architecture";
  if (!text_starts_with(*option, name)) return false;
  const char *separator = *option + strlen(name), *value = separator + 1;
  if ((*separator && *separator != '=') || value >= options->data + options->length) return false;
  if (!text_starts_with(value, "sm_") || value[strlen(value) - 1] != 'a') return false;
  text_format(words, "-gencode=arch=compute_%s,code=%s%c", value + strlen("sm_"), value, '\0');
  if (!*separator) *option = value;
  return true;
}

/* The nvcc of pip's wheels looks for its runtime in a folder lib64, which they do not have. */
static Error *add_libraries(const BuildFolder *folder, int number, Text *words) {
  Path libraries, option;
  if (!toolkit_find_libraries(&libraries)) return NULL;
  TRY(path_format(&option, "-L%s", libraries.text));
  return nvcc_add_option(folder, option.text, number, words);
}

/* Collects the options that may contain paths: the user's, and those for CCCL and the toolkit. */
static Error *gather_options(const Build *build, const BuildFolder *folder, Text *words) {
  CcclOptions cccl = {0};
  int count = 0;
  if (build->cccl) TRY(cccl_options(build->cccl, &cccl));
  add_cxx(build->user, words);
  TRY(wrappers_for_nvcc(build, folder, words));
  const Text *user_options = build->user ? build->user->options : &(Text){0};
  const char *own_folder = build->user ? build->user->own_folder : NULL;
  FOR_EACH_STRING(option, user_options) {
    if (add_specific_architecture(&option, user_options, words)) continue;
    bool is_own = own_folder && strcmp(option, own_folder) == 0;
    TRY((is_own ? nvcc_add_own_folder : nvcc_add_option)(folder, option, count++, words));
    if (is_own) own_folder = NULL;
  }
  for (int i = 0; i < cccl.count; i++)
    TRY(nvcc_add_option(folder, cccl.options[i].text, count++, words));
  return add_libraries(folder, count, words);
}

/* Returns a copy of `failure` in which real paths replace the aliases of nvcc_paths.h. */
static Error *with_real_paths(const BuildFolder *folder, const Error *failure) {
  Text message = {0};
  nvcc_restore_paths(folder, failure->message, &message);
  Error *error =
      error_of_kind(failure->kind, "%s", message.failed ? failure->message : text_string(&message));
  text_free(&message);
  return error;
}

/* The runs of nvcc for one build, in a folder of their own. */
typedef struct Nvcc {
  const Build *build;
  BuildFolder folder;
  Path path;
  Text options, log;
  char arch_option[64];
  bool is_for_device; /* Whether the user has left the architecture to gpush. */
} Nvcc;

static Command command_for(Nvcc *nvcc, const char *const *words) {
  Command command = {1, {nvcc->path.text}};
  command_add_all(&command, words);
  if (!nvcc->build->user) command_add_all(&command, own_options);
  FOR_EACH_STRING(option, &nvcc->options) command_add(&command, option);
  nvcc->is_for_device = !command_sets_architecture(&command);
  if (nvcc->is_for_device) command_add(&command, nvcc->arch_option);
  return command;
}

static Error *make_object(Nvcc *nvcc, GpuCode *code) {
  Command command = command_for(nvcc, common_options);
  return build_folder_compile(&nvcc->folder, command.words, "program.cu", nvcc->build->source,
                              &nvcc->log, &code->cubin);
}

/* Runs nvcc on one file. `words` end with the output's name and then the input's. */
static Error *translate(Nvcc *nvcc, const Text *input, const char *const *words, Text *output) {
  int count = 0;
  while (words[count]) count++;
  TRY(text_status(input));
  TRY(build_folder_write(&nvcc->folder, words[count - 1], text_string(input), input->length));
  Command command = command_for(nvcc, words);
  TRY(build_folder_run(&nvcc->folder, command.words, &nvcc->log));
  return build_folder_read(&nvcc->folder, words[count - 2], output);
}

/* If the kernel is known, ptxas leaves out the others, which can be hundreds. With -rdc they all
 * stay, since the kernel could launch them. */
static Error *make_cubin(Nvcc *nvcc, GpuCode *code) {
  Text entry = {0};
  text_format(&entry, "-Xptxas=--entry=%s", text_string(&code->symbols));
  const char *words[] = {text_string(&entry), "-cubin", "-o", "program.cubin", "program.ptx", NULL};
  bool keeps_all = code->symbols.length == 0;
  FOR_EACH_STRING(option, &nvcc->options) {
    keeps_all |= text_starts_with(option, "-rdc") || text_starts_with(option, "--relocatable");
  }
  Error *error = text_status(&entry);
  if (!error) error = translate(nvcc, &code->ptx, words + keeps_all, &code->cubin);
  text_free(&entry);
  return error;
}

/* nvcc adds the device runtime, which kernels that launch kernels need. */
static Error *link_cubin(Nvcc *nvcc, GpuCode *code) {
  Text relocatable = code->cubin;
  code->cubin = (Text){0};
  Error *error =
      translate(nvcc, &relocatable,
                (const char *[]){"-dlink", "-cubin", "-o", "linked.cubin", "program.cubin", NULL},
                &code->cubin);
  text_free(&relocatable);
  return error;
}

#define POINTER "gpush_symbol_"

/* Moves a symbol to the code's list, and drops its line from the PTX. The line is such as
 * ".global .u64 gpush_symbol_0 = _Z1kv;". */
static void take_symbol(int index, GpuCode *code) {
  char start[32];
  (void)snprintf(start, sizeof start, " " POINTER "%d = ", index);
  char *found = code->ptx.data ? strstr(code->ptx.data, start) : NULL, *line = found;
  const char *symbol = found ? found + strlen(start) : "";
  size_t length = strcspn(symbol, ";");
  text_format(&code->symbols, "%.*s%c", (int)length, symbol, '\0');
  if (!found) return;
  while (line > code->ptx.data && line[-1] != '\n') line--;
  memmove(line, symbol + length + 1, strlen(symbol + length));
  code->ptx.length = strlen(code->ptx.data);
}

/* nvcc has no name expressions. So the source gets a device pointer to each kernel, which makes
 * nvcc instantiate that kernel and write its symbol into the PTX. No host code is compiled. */
static Error *make_gpu_code(Nvcc *nvcc, GpuCode *code) {
  const UserBuild *user = nvcc->build->user;
  int count = user && user->symbols[0] ? BUILD_SYMBOLS : 0;
  Text source = {0};
  text_add(&source, nvcc->build->source);
  for (int i = 0; i < count; i++)
    text_format(&source, "#line 1 \"name\"\n__device__ void *" POINTER "%d = (void *)(%s);\n", i,
                user->symbols[i]);
  Error *error = translate(
      nvcc, &source, (const char *[]){"-ptx", "-o", "program.ptx", "program.cu", NULL}, &code->ptx);
  text_free(&source);
  if (error || count == 0) return error;
  for (int i = 0; i < count; i++) take_symbol(i, code);
  Text kernels = {0};
  ptx_list_kernels(text_string(&code->ptx), &kernels);
  bool is_kernel = text_list_has(&kernels, text_string(&code->symbols));
  text_free(&kernels);
  if (is_kernel) return make_cubin(nvcc, code);
  text_add(&nvcc->log, "name(1): error: the name is not that of a __global__ function\n");
  return error_new("%s", text_string(&nvcc->log));
}

static Error *explain_failure(const Nvcc *nvcc, const Error *failure) {
  if (nvcc->is_for_device && strstr(text_string(&nvcc->log), "Unsupported gpu architecture"))
    return toolkit_too_old(nvcc->path.text, nvcc->build->architecture);
  return with_real_paths(&nvcc->folder, failure);
}

static Error *run_nvcc(const Build *build, Error *(*make)(Nvcc *, GpuCode *), GpuCode *code) {
  Nvcc nvcc = {.build = build};
  const char *suffix = architecture_suffix(build);
  (void)snprintf(nvcc.arch_option, sizeof nvcc.arch_option,
                 "-gencode=arch=compute_%d%s,code=sm_%d%s", build->architecture, suffix,
                 build->architecture, suffix);
  TRY(find_nvcc(build->user, &nvcc.path));
  TRY(build_folder_open(&nvcc.folder));
  Error *failure = gather_options(build, &nvcc.folder, &nvcc.options);
  if (!failure) failure = make(&nvcc, code);
  Error *error = failure ? explain_failure(&nvcc, failure) : NULL;
  nvcc_restore_paths(&nvcc.folder, text_string(&nvcc.log), &code->log);
  error_free(failure);
  text_free(&nvcc.options);
  text_free(&nvcc.log);
  build_folder_close(&nvcc.folder);
  return error;
}

/* The shared object takes the CUBIN's place. */
static Error *compile(const Build *build, Text *image) {
  GpuCode code = {0};
  Error *error = run_nvcc(build, make_object, &code);
  gpu_code_take_cubin(&code, image);
  return error;
}

static Error *compile_gpu(const Build *build, GpuCode *code) {
  return run_nvcc(build, make_gpu_code, code);
}

Error *nvcc_assemble(const Build *build, GpuCode *code) {
  return run_nvcc(build, make_cubin, code);
}

Error *nvcc_link(const Build *build, GpuCode *code) {
  return cubin_is_relocatable(&code->cubin) ? run_nvcc(build, link_cubin, code) : NULL;
}

const Compiler nvcc_compiler = {identify, compile, compile_gpu};
