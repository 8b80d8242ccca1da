/* A compiler's command line. Start one as {0}. It keeps its words by reference. */
#pragma once

#include "kernels/support/text.h"

enum { COMMAND_MAX_USER_WORDS = 256 };

typedef struct Command {
  int count;
  const char *words[COMMAND_MAX_USER_WORDS + 32]; /* Ends with NULL. */
} Command;

void command_add(Command *command, const char *word);

/* Takes a list that ends with NULL. */
void command_add_all(Command *command, const char *const *words);

/* Whether a word already names the GPU to compile for, as "-arch=sm_90a" does. */
bool command_names_machine(const Command *command);
