/* A compiler's command line. Initialize it to {0}. It does not copy its words. */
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

/* Whether an option already sets the GPU architecture, as "-arch=sm_90a" does. */
bool command_sets_architecture(const Command *command);
