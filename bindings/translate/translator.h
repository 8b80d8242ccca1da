/* Translates a Lua function by running its bytecode on types instead of values, and writing down
 * the steps. Helpers are inlined, so each call of one is typed on its own. */
#pragma once

#include "bindings/translate/bytecode.h"
#include "bindings/translate/probe.h"
#include "kernels/expr/code.h"

enum { MAX_PROBES = 2000, MAX_CALL_DEPTH = 64 };

/* A userdata, whose user values are the keys of its probes and the function's body. */
typedef struct Translation {
  Function function;
  int probe_count;
  Probe probes[];
} Translation;

/* How the translator learns the item type of the captured buffer or iterator at a stack index. */
typedef struct InputTypes {
  Type (*item_type)(void *context, int index);
  void *context;
} InputTypes;

/* Pushes the translation of the function at `index`, or refuses it with a Lua error. */
const Translation *translator_run(lua_State *L, int index, Signature signature, InputTypes inputs);

typedef struct Translator {
  lua_State *L;
  InputTypes inputs;
  Arena arena;
  Code code;
  int step_room;       /* The steps move when they outgrow it. */
  int block;           /* Where steps are being added. */
  int effort;          /* Instructions visited, counting every pass. */
  struct Frame *frame; /* The innermost; NULL outside any Lua function. */
  const Prototype *root;
  struct Value *registers[MAX_CALL_DEPTH]; /* By depth, for each frame there in turn. */

  Function function;
  int probe_count;
  Probe *probes;
  const Prototype **prototypes; /* By probe, once read. */
  int probe_keys, probe_values; /* Indices of tables, by probe. */
} Translator;

/* Raises an error at the line that is being translated. Takes lua_pushfstring's formats. */
_Noreturn void refuse(const Translator *translator, const char *format, ...);

/* These add a step to the current block and return its number. */
int emit(Translator *translator, Step step);
int emit_unary(Translator *translator, Operation operation, Scalar type, int a);
int emit_binary(Translator *translator, Operation operation, Scalar type, int a, int b);
int emit_constant(Translator *translator, Scalar type, Word constant);
int emit_truth(Translator *translator, bool truth);

/* Adds nothing if the value has that type. */
int emit_conversion(Translator *translator, Scalar type, int value);

/* Whether a step is a constant, and which. */
bool is_constant(const Translator *translator, int step, Word *constant);
