/* Translates a Lua function into typed steps, by running its bytecode on types instead of values.
 * The functions that it calls are inlined, so each call is typed separately. */
#pragma once

#include "bindings/translate/bytecode.h"
#include "bindings/translate/probe.h"
#include "kernels/expr/code.h"

enum { MAX_PROBES = 2000, MAX_CALL_DEPTH = 64, MAX_COMPARED_NILS = 8 };

/* Where a value has come from unchanged. Both fields are 0 for one that the function made. */
typedef struct Origin {
  int probe;    /* The probe of a captured nil. */
  int argument; /* The number, from 1, of an argument of the function. A missing one is nil. */
} Origin;

/* The first nils from outside the function that it compares with == or ~=. Each is probably a
 * mistake, such as a misspelt name. */
typedef struct ComparedNils {
  int count;
  Origin list[MAX_COMPARED_NILS];
} ComparedNils;

/* A finished translation. It is a userdata, whose user values are its probes' keys and the
 * function's texts. */
typedef struct Translation {
  Function function;
  ComparedNils nils;
  int warned_site; /* The latest site that was warned of `nils`, or 0. */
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
  int step_capacity;        /* code.steps is reallocated when it reaches this. */
  int block;                /* The block to which steps are being added. */
  int instructions_visited; /* Over all passes, to limit the time that a translation takes. */
  struct Frame *frame;      /* The innermost frame; NULL outside any Lua function. */
  const Prototype *root;
  struct Value *registers[MAX_CALL_DEPTH]; /* For each call depth, reused by its frames. */

  Function function;
  ComparedNils nils;
  int probe_count;
  Probe *probes;
  const Prototype **prototypes; /* For each probe: its function's bytecode, once that is read. */
  int probe_keys, probe_values; /* The stack indices of two tables, indexed by probe. */
} Translator;

/* Raises an error at the line that is being translated. Takes lua_pushfstring's formats. */
_Noreturn void refuse(const Translator *translator, const char *format, ...);

/* These add a step to the current block and return its number. */
int emit(Translator *translator, Step step);
int emit_unary(Translator *translator, Operation operation, Scalar type, int a);
int emit_binary(Translator *translator, Operation operation, Scalar type, int a, int b);
int emit_constant(Translator *translator, Scalar type, Word constant);
int emit_truth(Translator *translator, bool truth);

/* Converts a value, and adds no step if it has that type already. */
int emit_conversion(Translator *translator, Scalar type, int value);

/* Whether a step is a constant. If so, `constant` receives its value. */
bool is_constant(const Translator *translator, int step, Word *constant);
