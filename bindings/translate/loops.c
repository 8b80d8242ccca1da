/* Translates the numeric `for`. Its four registers hold the index, the limit, the step and the loop
 * variable, which is a copy of the index. As in Lua, an integer loop replaces the limit by a count
 * of the remaining trips. */
#include "bindings/translate/frame.h"

enum { INDEX, LIMIT, STEP, VARIABLE };

static int emit_on_loop(Translator *translator, Operation operation, Scalar type,
                        const int *steps) {
  return emit(translator,
              (Step){operation, type, 3, .operands = {steps[INDEX], steps[LIMIT], steps[STEP]}});
}

static int prepare_floats(Translator *translator, Value *loop) {
  Numeric numeric = NUMERIC_FLOAT;
  int steps[VARIABLE];
  for (int i = INDEX; i < VARIABLE; i++) numeric = numeric_join(numeric, loop[i].numeric);
  for (int i = INDEX; i < VARIABLE; i++) {
    steps[i] = value_as(translator, loop[i], numeric);
    loop[i] = value_number(numeric, steps[i]);
  }
  return emit_on_loop(translator, DO_LOOP_STARTS, SCALAR_BOOL, steps);
}

/* Rounds a float limit to an integer. Returns the step that says whether the loop can run at
 * all. */
static int round_limit(Translator *translator, Value *loop) {
  int limit = value_as(translator, loop[LIMIT], NUMERIC_F64);
  int step = value_as(translator, loop[STEP], NUMERIC_INTEGER);
  loop[LIMIT] = value_number(NUMERIC_INTEGER,
                             emit_binary(translator, DO_LOOP_LIMIT, SCALAR_I64, limit, step));
  return emit_binary(translator, DO_LOOP_REACHES, SCALAR_BOOL, limit, step);
}

/* Returns the step that says whether the loop starts. `steps` receives the index, limit and
 * step. */
static int prepare_integers(Translator *translator, Value *loop, int *steps) {
  bool float_limit = numeric_is_float(loop[LIMIT].numeric);
  int reaches = float_limit ? round_limit(translator, loop) : NO_STEP;
  Numeric numeric =
      float_limit ? NUMERIC_INTEGER : numeric_join(loop[INDEX].numeric, loop[LIMIT].numeric);
  for (int i = INDEX; i < VARIABLE; i++) {
    steps[i] = value_as(translator, loop[i], numeric);
    loop[i] = value_number(numeric, steps[i]);
  }
  int starts = emit_on_loop(translator, DO_LOOP_STARTS, SCALAR_BOOL, steps);
  return float_limit ? emit_binary(translator, DO_BIT_AND, SCALAR_BOOL, starts, reaches) : starts;
}

static Value *loop_registers(Frame *frame, const Instruction *instruction) {
  static const char *const roles[] = {"a loop's start", "a loop's limit", "a loop's step"};
  Value *loop = frame->registers + instruction->a;
  for (int i = INDEX; i < VARIABLE; i++) value_require_number(frame->translator, loop[i], roles[i]);
  return loop;
}

void loop_prepare(Frame *frame, const Instruction *instruction) {
  Translator *translator = frame->translator;
  Value *loop = loop_registers(frame, instruction);
  bool is_integer_loop = !numeric_is_float(numeric_join(loop[INDEX].numeric, loop[STEP].numeric));
  int steps[VARIABLE] = {0};
  Fork fork = frame_fork(frame, is_integer_loop ? prepare_integers(translator, loop, steps)
                                                : prepare_floats(translator, loop));
  if (frame_take(frame, fork, false)) frame_jump(frame, frame->pc + instruction->bx + 2);
  if (!frame_take(frame, fork, true)) return;
  if (is_integer_loop)
    loop[LIMIT] = value_number(NUMERIC_UNSIGNED,
                               emit_on_loop(translator, DO_LOOP_REPEATS, SCALAR_U64, steps));
  loop[VARIABLE] = loop[INDEX];
  emit(translator, (Step){.operation = DO_TRIP});
}

static int count_down(Translator *translator, Value *repeats) {
  int zero = emit_constant(translator, SCALAR_U64, (Word){0});
  int one = emit_constant(translator, SCALAR_U64, (Word){.integer = 1});
  int continues = emit_binary(translator, DO_LESS, SCALAR_BOOL, zero, repeats->number);
  repeats->number = emit_binary(translator, DO_SUBTRACT, SCALAR_U64, repeats->number, one);
  return continues;
}

void loop_repeat(Frame *frame, const Instruction *instruction) {
  Translator *translator = frame->translator;
  Value *loop = loop_registers(frame, instruction);
  Numeric numeric = loop[INDEX].numeric;
  int step = value_as(translator, loop[STEP], numeric);
  int index = emit_binary(translator, DO_ADD, numeric_scalar(numeric), loop[INDEX].number, step);
  loop[INDEX] = loop[VARIABLE] = value_number(numeric, index);
  int continues =
      numeric_is_float(numeric)
          ? emit_on_loop(translator, DO_LOOP_CONTINUES, SCALAR_BOOL,
                         (int[]){index, value_as(translator, loop[LIMIT], numeric), step})
          : count_down(translator, &loop[LIMIT]);
  Fork fork = frame_fork(frame, continues);
  if (frame_take(frame, fork, true)) frame_jump(frame, frame->pc + 1 - instruction->bx);
  frame_take(frame, fork, false);
}
