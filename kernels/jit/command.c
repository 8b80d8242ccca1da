#include "kernels/jit/command.h"

#include <assert.h>

void command_add(Command *command, const char *word) {
  assert(command->count + 1 < COUNT_OF(command->words));
  command->words[command->count++] = word;
}

void command_add_all(Command *command, const char *const *words) {
  for (; *words; words++) command_add(command, *words);
}

bool command_sets_architecture(const Command *command) {
  static const char *const names[] = {"-arch", "--gpu-architecture", "-gencode", "--generate-code"};
  for (int i = 0; i < command->count; i++)
    for (int name = 0; name < COUNT_OF(names); name++)
      if (text_starts_with(command->words[i], names[name])) return true;
  return false;
}
