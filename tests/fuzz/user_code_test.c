/* The code that reads users' C++, PTX, symbols and parameter types, on damaged text. Each text has
 * an allocation of its exact size, so that a sanitizer sees any read past it. */
#include "kernels/jit/ptx.h"
#include "kernels/user/declared.h"
#include "kernels/user/diagnosis.h"
#include "kernels/user/headers.h"
#include "kernels/user/kernel_names.h"
#include "kernels/user/macros.h"
#include "kernels/user/tokens.h"
#include "tests/unit/helpers.h"

static const char source[] =
    "#include <cuda.h>\n#include \"own.h\"\n#if __has_include(<x>)\n#define N 2 /* c */\n#endif\n"
    "#undef M\n#include HEADER\n// __global__ void old();\n"
    "template <class T, int N = (1 > 0)> __global__ void __launch_bounds__(256) k(T *x) { '\\''; "
    "}\n"
    "extern \"C\" __global__ void plain(const char *s = \"a\\\"b\") { int a = ({ 1; }) ?: 2; }\n";

static const char ptx[] =
    ".version 8.0\n.extern .entry outer(.param .u64 a);\n\t// .globl k\n"
    ".visible .entry k(.param .u64 a)\n.pragma \"nounroll\";\n{ { ret; } // }\n}\n\n\n"
    ".entry _ZN10gpush_user1fEv() { ret; }\n";

static const char compiler_log[] =
    "source(1): error: attribute \"__global__\" does not apply here\n"
    "source(1): error: identifier \"uint8_t\" is undefined\nname(1): error: expected a \";\"\n";

static const char *const symbols[] = {"_Z1kIiEvPKfm4PairIiiEP6float4",
                                      "_ZN2ns12_GLOBAL__N_11kEPf14CUtensorMap_st",
                                      "_Z5applyIXadL_Z1fiEEEvPi",
                                      "_ZN20_INTERNAL_12_a_cu_ab1kEPPv",
                                      "_Z1kIiEvPT_",
                                      "plain"};

static const char *const names[] = {"k", "ns::k", "k<int>", "k(float *)", "apply<&f>", "plain"};

static const char *const types[] = {"const f32*",     "(i32,f64)",   "bytes[24]",
                                    "void * const *", "CUtensorMap", "unsigned long"};

static const char *const words[] = {
    "(",  ")", "<",  ">",           "{",      "}",    "[", "]",
    "\"", "'", "\\", "/*",          "//",     "#",    "*", "&(",
    ";",  ",", "::", " ",           "\n",     "\xff", "0", "99999999999999999999",
    "I",  "E", "P",  "__global__ ", ".entry "};

static unsigned short generator[3];

static size_t below(size_t limit) { return (size_t)nrand48(generator) % limit; }

#define PICK(list) ((list)[below(COUNT_OF(list))])

/* Returns a copy in which a few pieces have been dropped, repeated or replaced by a word. */
static char *damaged(const char *sound) {
  char *text = strdup(sound);
  for (size_t edits = below(4); edits > 0; edits--) {
    assert_non_null(text);
    size_t start = below(strlen(text) + 1), length = strnlen(text + start, below(8));
    Text edited = {0};
    text_append(&edited, text, start);
    for (size_t copies = PICK(((size_t[]){0, 0, 1, 2, 100})); copies > 0; copies--)
      text_append(&edited, text + start, length);
    if (below(2)) text_add(&edited, PICK(words));
    if (below(16)) text_add(&edited, text + start + length);
    free(text);
    text = strdup(text_string(&edited));
    text_free(&edited);
  }
  assert_non_null(text);
  return text;
}

static long setting(const char *name, long otherwise) {
  const char *text = getenv(name);
  return text ? strtol(text, NULL, 10) : otherwise;
}

/* The state is one of the functions below, which returns whether its text was accepted. */
typedef struct Fuzzer {
  bool (*try_one)(void);
} Fuzzer;

static void try_each_seed(void **state) {
  long first = setting("GPUSH_TEST_SEED", 1), count = setting("GPUSH_TEST_COUNT", 5000);
  long accepted = 0;
  for (long seed = first; seed < first + count; seed++) {
    uint64_t mixed = (uint64_t)seed * 0x9e3779b97f4a7c15 >> 16;
    memcpy(generator, &mixed, sizeof generator);
    accepted += ((Fuzzer *)*state)->try_one();
  }
  if (count >= 100) assert_in_range(accepted, 1, count - 1);
}

static bool is_accepted(Error *error) {
  bool has_failed = error;
  error_free(error);
  return !has_failed;
}

static bool read_source(void) {
  char *code = damaged(source), *log = damaged(compiler_log);
  for (CxxToken token = token_first(code); token.length; token = token_after(token))
    assert_true(token.length > 0 && strlen(token.start) >= (size_t)token.length);
  Text plain = {0}, templates = {0}, macros = {0}, none = {0}, output = {0};
  Headers headers = {0};
  tokens_find_kernels(code, &plain, &templates);
  FOR_EACH_STRING(name, &plain) assert_non_null(strstr(code, name));
  assert_in_range(diagnose(log, code), DIAGNOSIS_NAME, DIAGNOSIS_OTHER);
  text_add_item(&macros, "N 1");
  text_add_item(&macros, "M(x) x");
  macros_write_hiding(&macros, code, &output, &output);
  assert_works(headers_find(code, &none, &none, &headers, &output));
  bool has_kernel = text_list_has(&plain, "plain");
  headers_free(&headers);
  Text *texts[] = {&plain, &templates, &macros, &output};
  for (int i = 0; i < COUNT_OF(texts); i++) text_free(texts[i]);
  free(code);
  free(log);
  return has_kernel;
}

static bool read_ptx(void) {
  char *code = damaged(ptx);
  Text kernels = {0}, kept = {0};
  ptx_list_kernels(code, &kernels);
  FOR_EACH_STRING(name, &kernels) assert_non_null(strstr(code, name));
  ptx_keep_kernel(code, "k", &kept);
  bool has_kernel = text_list_has(&kernels, "k");
  if (has_kernel) assert_non_null(strstr(text_string(&kept), ".entry k"));
  text_free(&kernels);
  text_free(&kept);
  free(code);
  return has_kernel;
}

static bool choose_kernel(void) {
  KernelList list = {0};
  for (size_t count = below(4); count > 0; count--) {
    char *symbol = damaged(PICK(symbols));
    text_add_item(&list.symbols, symbol);
    free(symbol);
  }
  if (below(2)) text_add_item(&list.templates, "k");
  char *wanted = below(4) ? damaged(PICK(names)) : NULL;
  const char *symbol = NULL;
  Text name = {0};
  bool is_found = is_accepted(kernel_choose(&list, wanted, "the source", &symbol, &name));
  if (is_found) assert_true(text_list_has(&list.symbols, symbol));
  text_free(&name);
  kernel_list_free(&list);
  free(wanted);
  return is_found;
}

static UserSignature signature;

static bool read_symbol(void) {
  int sizes[4], count = (int)below(COUNT_OF(sizes) + 1);
  for (int i = 0; i < count; i++) sizes[i] = PICK(((int[]){1, 4, 8, 8, 12, 128}));
  char *symbol = damaged(PICK(symbols));
  bool is_read = declared_by_symbol(&signature, symbol, sizes, count);
  for (int i = 0; is_read && i < count; i++)
    assert_true(parameter_is_pointer(&signature.parameters[i]) ||
                parameter_size(&signature.parameters[i]) == sizes[i]);
  free(symbol);
  return is_read;
}

static bool read_type(void) {
  char *type = damaged(PICK(types));
  if (signature.count == MAX_PARAMETERS) signature = (UserSignature){0};
  bool is_read = is_accepted(declared_add(&signature, type));
  if (is_read)
    assert_in_range(parameter_size(&signature.parameters[signature.count - 1]), 1, GPUSH_MAX_BYTES);
  assert_in_range(signature.member_count, 0, MAX_MEMBERS);
  free(type);
  return is_read;
}

/* Reading the code once for each macro would take minutes here. */
static void hides_many_macros(void **state) {
  (void)state;
  enum { COUNT = 20000 };
  Text macros = {0}, code = {0}, hide = {0}, restore = {0};
  for (int i = 0; i < COUNT; i++) {
    text_format(&macros, "M%d 1%c", i, '\0');
    text_format(&code, "#undef M%d\n#define M%d 1\n", i, i);
  }
  text_add(&code, "#undef M7\n");
  macros_write_hiding(&macros, text_string(&code), &hide, &restore);
  assert_non_null(strstr(text_string(&hide), "#undef M19999\n#define GPUSH_HID_19999\n"));
  assert_null(strstr(text_string(&hide), "#undef M7\n"));
  Text *texts[] = {&macros, &code, &hide, &restore};
  for (int i = 0; i < COUNT_OF(texts); i++) text_free(texts[i]);
}

#define FUZZER(function)                                                                           \
  {                                                                                                \
#function, try_each_seed, .initial_state = &(Fuzzer) { function }                              \
  }

int main(void) {
  const struct CMUnitTest tests[] = {FUZZER(read_source),   FUZZER(read_ptx),
                                     FUZZER(choose_kernel), FUZZER(read_symbol),
                                     FUZZER(read_type),     cmocka_unit_test(hides_many_macros)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
