#include "shell/options.h"

#include "kernels/support/spelling.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Those with no long name are lua's, and like lua's they come before the script. */
static const Option known[] = {
    {OPTION_EXECUTE, "-e", NULL, "CODE", "run a string of Lua"},
    {OPTION_REQUIRE, "-l", NULL, "[NAME=]MODULE", "require a module into a global"},
    {OPTION_INTERACTIVE, "-i", NULL, NULL, "enter the REPL after the script"},
    {OPTION_VERSION, "-v", NULL, NULL, "print the version"},
    {OPTION_TEXT_SETTING, NULL, "--backend", "NAME", "auto, cuda or host"},
    {OPTION_COUNT_SETTING, "-d", "--device", "N", "use GPU number N"},
    {OPTION_DEVICES, NULL, "--devices", NULL, "list the devices"},
    {OPTION_TEXT_SETTING, NULL, "--cccl", "DIR", "take CUB and Thrust from this checkout of CCCL"},
    {OPTION_CLEAR_CACHE, NULL, "--clear-cache", NULL, "delete the compiled code cached on disk"},
    {OPTION_BENCHMARK, "-b", "--benchmark", "NAME", "run only this benchmark; may be repeated"},
    {OPTION_AXIS, "-a", "--axis", "SPEC", "set an axis: T=[i8,i32], N[pow2]=[20:28:4]"},
    {OPTION_SWITCH_SETTING, NULL, "--list", NULL, "list the benchmarks and their axes"},
    {OPTION_COUNT_SETTING, NULL, "--min-samples", "N", "take at least N samples"},
    {OPTION_NUMBER_SETTING, NULL, "--timeout", "SECONDS", "sample a state for at most this long"},
    {OPTION_NUMBER_SETTING, NULL, "--precision", "PERCENT", "sample until the median is this sure"},
    {OPTION_NUMBER_SETTING, NULL, "--threshold", "PERCENT", "the least difference that counts"},
    {OPTION_TEXT_SETTING, NULL, "--flush", "HOW", "evict L2 by read or write, or none"},
    {OPTION_SWITCH_SETTING, NULL, "--no-batch", NULL, "take no batch times"},
    {OPTION_SWITCH_SETTING, NULL, "--profile", NULL, "run each state once, in an NVTX range"},
    {OPTION_LIST_SETTING, NULL, "--json", "FILE", "write NVBench's JSON; FILE may be stdout"},
    {OPTION_LIST_SETTING, NULL, "--csv", "FILE", "write CSV"},
    {OPTION_LIST_SETTING, NULL, "--md", "FILE", "write Markdown"},
    {OPTION_LIST_SETTING, NULL, "--html", "FILE", "write a report with plots"},
    {OPTION_SWITCH_SETTING, NULL, "--plot", NULL, "plot each benchmark in the terminal"},
    {OPTION_SWITCH_SETTING, "-q", "--quiet", NULL, "print no tables and no progress"},
    {OPTION_COMPARE, NULL, "--compare", NULL, "compare two JSON files; exit 1 on a regression"},
    {OPTION_HELP, "-h", "--help", NULL, "print this help"},
    {OPTION_VERSION, NULL, "--version", NULL, "print the version"},
};

enum { LONGEST_NAME = 64 };

/* A negative number is an argument, and so is "-", the name of standard input. */
static bool looks_like_option(const char *word) {
  return word[0] == '-' && (word[1] == '-' || isalpha((unsigned char)word[1]));
}

/* Copies the name in "--name=value" or "-nvalue". Returns the value, or NULL if there is none. */
static const char *split(const char *word, char name[LONGEST_NAME]) {
  int length = word[1] == '-' ? (int)strcspn(word, "=") : 2;
  snprintf(name, LONGEST_NAME, "%.*s", length, word);
  if (word[length] == '\0') return NULL;
  return word[length] == '=' ? word + length + 1 : word + length;
}

static const Option *find(const char *name) {
  for (int i = 0; i < COUNT_OF(known); i++) {
    const char *candidate = name[1] == '-' ? known[i].long_name : known[i].short_name;
    if (candidate && strcmp(candidate, name) == 0) return &known[i];
  }
  return NULL;
}

static const char *nearest_long_name(const char *name) {
  const char *names[COUNT_OF(known) + 1] = {NULL};
  for (int i = 0, count = 0; i < COUNT_OF(known); i++)
    if (known[i].long_name) names[count++] = known[i].long_name;
  return spelling_nearest(name, names);
}

/* For NVBench's options, whose spelling would lead to the wrong one. */
static const char *counterpart_of(const char *name) {
  static const char *const pairs[][2] = {
      {"--max-noise", "--precision"}, {"--min-time", "--precision"}, {"--run-once", "--profile"}};
  for (int i = 0; i < COUNT_OF(pairs); i++)
    if (strcmp(name, pairs[i][0]) == 0) return pairs[i][1];
  return NULL;
}

static Error *unknown_option(const Options *options, const char *name) {
  const char *hint = options->script ? " (the script's own options go after '--')" : "";
  if (strlen(name) == 2) return error_new("unknown option '%s'%s", name, hint);
  const char *meant = counterpart_of(name) ? counterpart_of(name) : nearest_long_name(name);
  return error_new("unknown option '%s'; did you mean '%s'?%s", name, meant, hint);
}

static Error *parse_count(const char *name, Flag *flag) {
  char *end = NULL;
  errno = 0;
  flag->count = strtoll(flag->value, &end, 10);
  if (isdigit((unsigned char)flag->value[0]) && *end == '\0' && errno == 0) return NULL;
  return error_new("%s needs a whole number from 0, got '%s'", name, flag->value);
}

static Error *parse_number(const char *name, Flag *flag) {
  char *end = NULL;
  flag->number = strtod(flag->value, &end);
  if (end != flag->value && *end == '\0' && !isnan(flag->number) && flag->number >= 0) return NULL;
  return error_new("%s needs a number of 0 or more, got '%s'", name, flag->value);
}

/* Otherwise "--json --plot" would make a file of that name. */
static bool has_next_value(const Options *options, int at, const Option *option) {
  if (at + 1 == options->argc) return false;
  return option->kind != OPTION_LIST_SETTING || !looks_like_option(options->argv[at + 1]);
}

/* Moves `at` on if the value is the next word. */
static Error *parse_value(const Options *options, int *at, const char *name, Flag *flag) {
  const char *value_name = flag->option->value_name;
  if (!value_name) return flag->value ? error_new("%s takes no value", name) : NULL;
  if (!flag->value && has_next_value(options, *at, flag->option))
    flag->value = options->argv[++*at];
  if (!flag->value) return error_new("%s needs a value: %s %s", name, name, value_name);
  if (flag->option->kind == OPTION_NUMBER_SETTING) return parse_number(name, flag);
  return flag->option->kind == OPTION_COUNT_SETTING ? parse_count(name, flag) : NULL;
}

/* "-backend" is more likely a slip than -b with the value "ackend". */
static bool is_long_with_one_dash(const char *word) {
  char name[LONGEST_NAME];
  snprintf(name, sizeof name, "-%.*s", (int)strcspn(word, "="), word);
  return find(name) != NULL;
}

/* NVBench's "--devices 1" would hand the 1 to the script, and measure on another GPU. */
static Error *refuse_device_list(const Options *options, int at) {
  const char *next = at + 1 < options->argc ? options->argv[at + 1] : "";
  if (strcmp(next, "all") != 0 && (!*next || next[strspn(next, "0123456789,[]")])) return NULL;
  return error_new("--devices lists the devices; choose one with --device N");
}

static Error *parse_flag(Options *options, int *at) {
  char name[LONGEST_NAME];
  const char *word = options->argv[*at];
  Flag flag = {.value = split(word, name)};
  flag.option = find(name);
  if (!flag.option || is_long_with_one_dash(word))
    return unknown_option(options, word[1] == '-' ? name : word);
  if (options->script && !flag.option->long_name)
    return error_new("%s goes before the script, or after '--' if it is the script's own%s", name,
                     flag.option->kind == OPTION_REQUIRE ? "; --list lists benchmarks" : "");
  if (flag.option->kind == OPTION_DEVICES) TRY(refuse_device_list(options, *at));
  TRY(parse_value(options, at, name, &flag));
  options->flags[options->flag_count++] = flag;
  return NULL;
}

static void add_argument(Options *options, int at) {
  if (options->script)
    options->arguments[options->argument_count++] = options->argv[at];
  else
    options->script = at;
}

static bool goes_with_compare(const Option *option) {
  static const char *const names[] = {"--compare", "--threshold", "--quiet"};
  for (int i = 0; i < COUNT_OF(names); i++)
    if (option == find(names[i])) return true;
  return false;
}

Error *options_check(const Options *options) {
  if (!options_have(options, OPTION_COMPARE) || options_have(options, OPTION_HELP)) return NULL;
  for (int i = 0; i < options->flag_count; i++) {
    const Option *option = options->flags[i].option;
    if (goes_with_compare(option)) continue;
    return error_new("%s does not go with --compare",
                     option->long_name ? option->long_name : option->short_name);
  }
  if (options->script && options->argument_count == 1) return NULL;
  return error_new("--compare needs two files: --compare REF.json NEW.json");
}

Error *options_parse(int argc, char **argv, Options *options) {
  *options = (Options){.argv = argv, .argc = argc};
  options->flags = calloc((size_t)argc, sizeof *options->flags);
  options->arguments = calloc((size_t)argc, sizeof *options->arguments);
  if (!options->flags || !options->arguments) return error_no_host_memory();
  int at = 1;
  for (; at < argc && strcmp(argv[at], "--") != 0; at++) {
    if (looks_like_option(argv[at]))
      TRY(parse_flag(options, &at));
    else
      add_argument(options, at);
  }
  while (++at < argc) add_argument(options, at);
  return NULL;
}

void options_free(Options *options) {
  free(options->flags);
  free(options->arguments);
}

bool options_have(const Options *options, OptionKind kind) {
  for (int i = 0; i < options->flag_count; i++)
    if (options->flags[i].option->kind == kind) return true;
  return false;
}

static const char *or_empty(const char *text) { return text ? text : ""; }

static void print_option(FILE *out, const Option *option) {
  char usage[LONGEST_NAME];
  snprintf(usage, sizeof usage, "%s%s%s %s", or_empty(option->short_name),
           option->short_name && option->long_name ? ", " : "", or_empty(option->long_name),
           or_empty(option->value_name));
  fprintf(out, "  %-22s %s\n", usage, option->help);
}

void options_print_help(FILE *out) {
  fputs("usage: gpush [options]                               the REPL\n"
        "       gpush [options] script.lua [options] [args]   '-' names standard input\n"
        "       gpush --compare ref.json new.json             with --threshold, by default 5\n"
        "\nBefore the script:\n",
        out);
  for (int i = 0; i < COUNT_OF(known); i++)
    if (!known[i].long_name) print_option(out, &known[i]);
  fputs("\nBefore or after it:\n", out);
  for (int i = 0; i < COUNT_OF(known); i++)
    if (known[i].long_name) print_option(out, &known[i]);
  fputs("\nAfter '--', everything goes to the script. After -b, -a is for that benchmark alone.\n"
        "Exit status: 1 for an error, a failed state or a regression; 2 for bad usage;\n"
        "130 after Ctrl-C.\n",
        out);
}
