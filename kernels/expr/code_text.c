/* Writes a function's steps as C++, each integer in the narrowest type that gives Lua's result. */
#include "kernels/expr/code_facts.h"

#include <inttypes.h>
#include <stdlib.h>

/* How the type in which a prelude function computes is chosen. */
typedef enum Width {
  WIDTH_DEDUCED,  /* C++ deduces it from the operands. */
  WIDTH_DECLARED, /* The type of the first operand, not narrowed. */
  WIDTH_WRAPPING, /* The result's type, since low bits do not depend on higher ones. */
  WIDTH_EXACT,    /* A type that holds the operands and the result. */
} Width;

static const struct {
  const char *name;
  Width width;
  int cost;
  bool takes_guard;
} calls[OPERATION_COUNT] = {
    [DO_ADD] = {"add", WIDTH_WRAPPING, 1, false},
    [DO_SUBTRACT] = {"subtract", WIDTH_WRAPPING, 1, false},
    [DO_MULTIPLY] = {"multiply", WIDTH_WRAPPING, 2, false},
    [DO_NEGATE] = {"negate", WIDTH_WRAPPING, 1, false},
    [DO_DIVIDE] = {"divide", WIDTH_DEDUCED, 25, false},
    [DO_FLOOR_DIVIDE] = {"floor_divide", WIDTH_EXACT, 60, true},
    [DO_MODULO] = {"modulo", WIDTH_EXACT, 60, true},
    [DO_REMAINDER] = {"remainder", WIDTH_EXACT, 60, true},
    [DO_POWER] = {"power", WIDTH_DEDUCED, 8, false},
    [DO_BIT_AND] = {"bit_and", WIDTH_WRAPPING, 1, false},
    [DO_BIT_OR] = {"bit_or", WIDTH_WRAPPING, 1, false},
    [DO_BIT_XOR] = {"bit_xor", WIDTH_WRAPPING, 1, false},
    [DO_BIT_NOT] = {"bit_not", WIDTH_WRAPPING, 1, false},
    [DO_SHIFT_LEFT] = {"shift_left", WIDTH_DECLARED, 2, false},
    [DO_SHIFT_RIGHT] = {"shift_right", WIDTH_DECLARED, 2, false},
    [DO_SHIFT_DOWN] = {"shift_down", WIDTH_EXACT, 1, false},
    [DO_LESS] = {"less", WIDTH_EXACT, 1, false},
    [DO_LESS_EQUAL] = {"less_equal", WIDTH_EXACT, 1, false},
    [DO_EQUAL] = {"equal", WIDTH_EXACT, 1, false},
    [DO_NOT] = {"logical_not", WIDTH_DEDUCED, 0, false},
    [DO_ORDER] = {"order", WIDTH_DEDUCED, 6, false},
    [DO_IS_WHOLE] = {"is_whole", WIDTH_DEDUCED, 4, false},
    [DO_TO_INTEGER] = {"to_integer", WIDTH_DEDUCED, 20, true},
    [DO_ABSOLUTE] = {"absolute", WIDTH_EXACT, 1, false},
    [DO_MINIMUM] = {"minimum", WIDTH_EXACT, 2, false},
    [DO_MAXIMUM] = {"maximum", WIDTH_EXACT, 2, false},
    [DO_ROUND] = {NULL, WIDTH_DEDUCED, 1, false},
    [DO_MATH] = {NULL, WIDTH_DEDUCED, 60, false},
    [DO_FMA] = {"fma", WIDTH_DEDUCED, 1, false},
    [DO_COUNT_BITS] = {NULL, WIDTH_DEDUCED, 3, false},
    [DO_LOOP_STARTS] = {"loop_starts", WIDTH_DECLARED, 2, true},
    [DO_LOOP_REPEATS] = {"loop_repeats", WIDTH_DEDUCED, 2, false},
    [DO_LOOP_LIMIT] = {"loop_limit", WIDTH_DEDUCED, 4, false},
    [DO_LOOP_REACHES] = {"loop_reaches", WIDTH_DEDUCED, 2, false},
    [DO_LOOP_CONTINUES] = {"loop_continues", WIDTH_DEDUCED, 2, false},
    [DO_READ] = {NULL, WIDTH_DEDUCED, 20, false},
    [DO_TRIP] = {NULL, WIDTH_DEDUCED, 60, false},
    [DO_BRANCH] = {NULL, WIDTH_DEDUCED, 1, false},
};

typedef struct Writer {
  const Code *code;
  const Facts *facts;
  Text *text;
} Writer;

static const Step *step_at(const Writer *writer, int id) { return &writer->code->steps[id]; }

static Scalar narrowed_type(const Writer *writer, int id) {
  Scalar type = step_at(writer, id)->type;
  return type == SCALAR_I64 ? interval_type(writer->facts[id].interval) : type;
}

static Scalar exact_type(const Writer *writer, int id) {
  const Step *step = step_at(writer, id);
  Scalar type = step_at(writer, step->operands[0])->type;
  if (type != SCALAR_I64) return type;
  Interval interval = writer->facts[id].interval;
  for (int i = 0; i < step->operand_count; i++)
    interval = interval_union(interval, writer->facts[step->operands[i]].interval);
  return interval_type(interval);
}

/* A float constant is written as its bits, which no locale or rounding can change. */
static void write_operand(const Writer *writer, int id) {
  const Step *step = step_at(writer, id);
  const char *type = scalar_name(narrowed_type(writer, id));
  if (step->operation == DO_PARAMETER)
    text_format(writer->text, "p%d", step->index);
  else if (step->operation != DO_CONSTANT)
    text_format(writer->text, "v%d", id);
  else if (scalar_is_float(step->type))
    text_format(writer->text, "%s(bit_cast<f64>(0x%" PRIx64 "ull))", type, step->constant.bits);
  else if (step->constant.integer == INT64_MIN)
    text_format(writer->text, "%s(lowest<i64>)", type);
  else
    text_format(writer->text, "%s(%" PRId64 ")", type, step->constant.integer);
}

static void write_operands(const Writer *writer, const int *operands, int count) {
  for (int i = 0; i < count; i++) {
    if (i > 0) text_add(writer->text, ", ");
    write_operand(writer, operands[i]);
  }
  text_add(writer->text, ")");
}

static bool is_narrow_against_uniform(const Writer *writer, int narrow, int wide) {
  return step_at(writer, narrow)->type == SCALAR_I64 &&
         narrowed_type(writer, narrow) != SCALAR_I64 && narrowed_type(writer, wide) == SCALAR_I64 &&
         writer->facts[wide].uniform;
}

/* Compares in i32 by clamping the wide operand. That is exact only if the narrow operand can reach
 * neither end of i32; otherwise returns false. */
static bool write_clamped_comparison(const Writer *writer, const Step *step, int narrow) {
  Interval interval = writer->facts[narrow].interval;
  if (interval.low <= INT32_MIN || interval.high >= INT32_MAX) return false;
  text_format(writer->text, "lua::%s<i32>(", calls[step->operation].name);
  for (int i = 0; i < 2; i++) {
    bool is_wide = step->operands[i] != narrow;
    if (is_wide) text_add(writer->text, "lua::clamp<i32>(");
    write_operand(writer, step->operands[i]);
    text_format(writer->text, "%s%s", is_wide ? ")" : "", i == 0 ? ", " : ")");
  }
  return true;
}

/* Compares a 32-bit value `a` with a uniform 64-bit `k`, or returns false for any other step. The
 * prelude wants `a` first, so k < a is written !(a <= k), and k <= a is written !(a < k). */
static bool write_uniform_comparison(const Writer *writer, const Step *step) {
  Operation operation = step->operation;
  if (operation != DO_LESS && operation != DO_LESS_EQUAL && operation != DO_EQUAL) return false;
  int a = step->operands[0], b = step->operands[1];
  bool swapped = is_narrow_against_uniform(writer, b, a),
       negated = swapped && operation != DO_EQUAL;
  if (!swapped && !is_narrow_against_uniform(writer, a, b)) return false;
  if (write_clamped_comparison(writer, step, swapped ? b : a)) return true;
  if (negated) operation = operation == DO_LESS ? DO_LESS_EQUAL : DO_LESS;
  text_format(writer->text, "%slua::%s_uniform(", negated ? "!" : "", calls[operation].name);
  write_operands(writer, (int[]){swapped ? b : a, swapped ? a : b}, 2);
  return true;
}

/* The index of the captured integer that the step divides by, or -1. A division of a uniform value
 * gives -1, since the compiler does it only once a thread. Function.divisors has 64 bits. */
static int captured_divisor(const Writer *writer, const Step *step) {
  if (step->type != SCALAR_I64 || !step_is_division(step)) return -1;
  if (writer->facts[step->operands[0]].uniform) return -1;
  const Step *divisor = step_at(writer, step->operands[1]);
  return divisor->operation == DO_CAPTURED && divisor->index < 64 ? divisor->index : -1;
}

static bool write_division_by_captured(const Writer *writer, const Step *step) {
  int divisor = captured_divisor(writer, step);
  if (divisor < 0) return false;
  text_format(writer->text, "lua::%s_by(guard, bit_cast<lua::Reciprocal>(r%d), ",
              calls[step->operation].name, divisor);
  write_operands(writer, step->operands, 2);
  return true;
}

static void write_call(const Writer *writer, int id) {
  const Step *step = step_at(writer, id);
  if (write_uniform_comparison(writer, step) || write_division_by_captured(writer, step)) return;
  Width width = calls[step->operation].width;
  Scalar type = step_at(writer, step->operands[0])->type;
  if (width == WIDTH_WRAPPING) type = narrowed_type(writer, id);
  if (width == WIDTH_EXACT) type = exact_type(writer, id);
  text_format(writer->text, "lua::%s", step->name ? step->name : calls[step->operation].name);
  if (width != WIDTH_DEDUCED) text_format(writer->text, "<%s>", scalar_name(type));
  text_add(writer->text, calls[step->operation].takes_guard ? "(guard, " : "(");
  write_operands(writer, step->operands, step->operand_count);
}

/* Writes the step's last operand, if it has any, and then `after`. */
static void write_last_operand(const Writer *writer, const Step *step, const char *after) {
  if (step->operand_count > 0) write_operand(writer, step->operands[step->operand_count - 1]);
  text_add(writer->text, after);
}

static void write_expression(const Writer *writer, int id) {
  const Step *step = step_at(writer, id);
  const char *type = scalar_name(narrowed_type(writer, id));
  Text *text = writer->text;
  switch (step->operation) {
  case DO_READ:
    text_format(text, "input%d.get(", step->index);
    write_last_operand(writer, step, ", guard)");
    break;
  case DO_FIELD:
    text_format(text, "convert<%s>(field<%d>(", type, step->index);
    write_last_operand(writer, step, "))");
    break;
  case DO_CONVERT:
    text_format(text, "convert<%s>(", type);
    write_last_operand(writer, step, ")");
    break;
  case DO_CAPTURED:
    text_format(text, step->type == SCALAR_F64 ? "bit_cast<%s>(c%d)" : "%s(c%d)", type,
                step->index);
    break;
  case DO_LENGTH: text_format(text, "input%d.length", step->index); break;
  case DO_COPY: write_last_operand(writer, step, ""); break;
  default: write_call(writer, id);
  }
}

/* The compiler may turn a variable that two paths assign into a minimum or a maximum, so 32-bit
 * variables need the prelude's workaround for those. */
static void write_assignment(const Writer *writer, const Step *step) {
  Scalar type = narrowed_type(writer, step->operands[0]);
  text_format(writer->text, "v%d = ", step->operands[0]);
  bool is_narrow = type == SCALAR_I32 || type == SCALAR_U32;
  if (is_narrow) text_format(writer->text, "lua::unfused<%s>(", scalar_name(type));
  write_last_operand(writer, step, is_narrow ? ")" : "");
}

static void write_step(const Writer *writer, int id) {
  const Step *step = step_at(writer, id);
  Text *text = writer->text;
  text_add(text, "    ");
  switch (step->operation) {
  case DO_ASSIGN: write_assignment(writer, step); break;
  case DO_RESULT:
    text_format(text, "convert_scalar(field<%d>(result), ", step->index);
    write_last_operand(writer, step, ")");
    break;
  case DO_BRANCH:
    text_add(text, "if (");
    write_last_operand(writer, step, "");
    text_format(text, ") goto block%d; else goto block%d", step->index, step->index + 1);
    break;
  case DO_JUMP: text_format(text, "goto block%d", step->index); break;
  case DO_TRIP: text_add(text, "if (!guard.trip()) return result"); break;
  case DO_RETURN: text_add(text, "return result"); break;
  default: text_format(text, "v%d = ", id); write_expression(writer, id);
  }
  text_add(text, ";\n");
}

static bool is_inline(const Step *step) {
  return step->operation == DO_CONSTANT || step->operation == DO_PARAMETER;
}

/* All variables are declared at the top, since C++ forbids a jump past a declaration. */
static void write_declarations(const Writer *writer) {
  text_add(writer->text, "    Result result{};\n");
  for (int id = 0; id < writer->code->count; id++) {
    const Step *step = step_at(writer, id);
    if (!writer->facts[id].needed || is_inline(step) || step->operation >= DO_ASSIGN) continue;
    if (step->operation == DO_READ)
      text_format(writer->text, "    decltype(input%d)::Item v%d{};\n", step->index, id);
    else
      text_format(writer->text, "    %s v%d{};\n", scalar_name(narrowed_type(writer, id)), id);
  }
}

/* The steps of different blocks are interleaved, so each block's text is gathered separately. */
static void write_blocks(const Writer *writer, Text *blocks) {
  for (int id = 0; id < writer->code->count; id++) {
    const Step *step = step_at(writer, id);
    if (writer->facts[id].needed && !is_inline(step) && step->operation != DO_VARIABLE)
      write_step(&(Writer){writer->code, writer->facts, &blocks[step->block]}, id);
  }
  for (int block = 0; block < writer->code->block_count; block++) {
    if (block > 0) text_format(writer->text, "  block%d:;\n", block);
    text_join(writer->text, &blocks[block]);
    text_free(&blocks[block]);
  }
}

/* A uniform step costs nothing, since it is done once a thread. An integer division by a constant
 * or a captured value becomes a multiplication. */
static int cost_of(const Writer *writer, int id) {
  enum { CONSTANT_DIVISION = 8, CAPTURED_DIVISION = 20 };
  const Step *step = step_at(writer, id);
  if (writer->facts[id].uniform && step->operation < DO_ASSIGN && step->operation != DO_READ)
    return 0;
  if (captured_divisor(writer, step) >= 0) return CAPTURED_DIVISION;
  if (step_is_division(step) && !scalar_is_float(step->type) &&
      step_at(writer, step->operands[1])->operation == DO_CONSTANT)
    return CONSTANT_DIVISION;
  return calls[step->operation].cost;
}

static void summarise(const Writer *writer, Function *function) {
  for (int id = 0; id < writer->code->count; id++) {
    if (!writer->facts[id].needed) continue;
    function->cost += cost_of(writer, id);
    int divisor = captured_divisor(writer, step_at(writer, id));
    if (divisor >= 0)
      function->divisors |= (uint64_t)1 << divisor;
    else
      function->can_fault |= step_can_fault(writer->code, writer->facts, step_at(writer, id));
  }
  int counts[] = {function->value_count, function->input_count, function->cost,
                  function->can_fault};
  Digester digester = {0};
  digester_add(&digester, counts, sizeof counts);
  digester_add(&digester, &function->signature, sizeof function->signature);
  digester_add(&digester, &function->result, sizeof function->result);
  digester_add(&digester, writer->text->data, writer->text->length);
  function->digest = digester_finish(&digester);
}

Error *code_finish(const Code *code, Function *function, Text *body) {
  Facts *facts = calloc((size_t)code->count, sizeof *facts);
  Text *blocks = calloc((size_t)code->block_count, sizeof *blocks);
  body->failed = !facts || !blocks;
  if (facts && blocks) {
    Writer writer = {code, facts, body};
    code_find_facts(code, facts);
    code_find_arguments(code, facts, function);
    write_declarations(&writer);
    write_blocks(&writer, blocks);
    summarise(&writer, function);
  }
  free(facts);
  free(blocks);
  return text_status(body);
}
