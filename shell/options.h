/* The command line, parsed. Knows nothing of what the options do. */
#pragma once

#include "kernels/support/error.h"

#include <stdbool.h>
#include <stdio.h>

typedef enum OptionKind {
  OPTION_EXECUTE,
  OPTION_REQUIRE,
  OPTION_INTERACTIVE,
  OPTION_VERSION,
  OPTION_HELP,
  OPTION_DEVICES,
  OPTION_CLEAR_CACHE,
  OPTION_COMPARE,
  OPTION_BENCHMARK,
  OPTION_AXIS,
  OPTION_TEXT_SETTING, /* Settings go to gpu.configure, under their long names. */
  OPTION_LIST_SETTING, /* Each use adds a text. */
  OPTION_COUNT_SETTING,
  OPTION_NUMBER_SETTING,
  OPTION_SWITCH_SETTING, /* True, or false if its name starts with "no-". */
} OptionKind;

typedef struct Option {
  OptionKind kind;
  const char *short_name; /* "-d", or NULL */
  const char *long_name;  /* "--device", or NULL */
  const char *value_name; /* NULL if it takes no value */
  const char *help;
} Option;

/* One use of an option. */
typedef struct Flag {
  const Option *option;
  const char *value;
  long long count; /* The value of an OPTION_COUNT_SETTING. */
  double number;   /* The value of an OPTION_NUMBER_SETTING. */
} Flag;

/* The strings belong to argv. */
typedef struct Options {
  char **argv;
  int argc;
  Flag *flags; /* In the order given. */
  int flag_count;
  int script; /* Its place in argv, or 0 if there is none. */
  const char **arguments;
  int argument_count;
} Options;

/* Call options_free afterwards, even if this fails. */
Error *options_parse(int argc, char **argv, Options *options);
void options_free(Options *options);

/* Refuses options that do not go together. */
Error *options_check(const Options *options);

bool options_have(const Options *options, OptionKind kind);
void options_print_help(FILE *out);
