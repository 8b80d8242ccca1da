#include "kernels/expr/code_text.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct Writer {
  const Analysis *analysis;
  Function *function;
  Text *text;
} Writer;

/* A float constant is written as its bits, which no locale or rounding can change. */
static void write_operand(const Writer *writer, int id) {
  const Step *step = step_at(writer->analysis, id);
  const char *type = scalar_name(narrowed_type(writer->analysis, id));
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

/* Compares in i32 by clamping the wide operand. That is exact only if the narrow operand can reach
 * neither end of i32; otherwise returns false. */
static bool write_clamped_comparison(const Writer *writer, const Step *step, int narrow) {
  Interval interval = writer->analysis->facts[narrow].interval;
  if (interval.low <= INT32_MIN || interval.high >= INT32_MAX) return false;
  text_format(writer->text, "lua::%s<i32>(", prelude_calls[step->operation].name);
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
  bool swapped = is_narrow_against_uniform(writer->analysis, b, a),
       negated = swapped && operation != DO_EQUAL;
  if (!swapped && !is_narrow_against_uniform(writer->analysis, a, b)) return false;
  if (write_clamped_comparison(writer, step, swapped ? b : a)) return true;
  if (negated) operation = operation == DO_LESS ? DO_LESS_EQUAL : DO_LESS;
  text_format(writer->text, "%slua::%s_uniform(", negated ? "!" : "",
              prelude_calls[operation].name);
  write_operands(writer, (int[]){swapped ? b : a, swapped ? a : b}, 2);
  return true;
}

/* Writes a call of kernels/prelude/division.cuh, or returns false if none suits the step. */
static bool write_fast_division(const Writer *writer, int id) {
  const Step *step = step_at(writer->analysis, id);
  int captured = captured_divisor(writer->analysis, step), dividend = step->operands[0];
  int exponent = divisor_exponent(writer->analysis, step);
  if (captured < 0 && exponent < 0 && !divides_by_computed(writer->analysis, id)) return false;
  Scalar type = narrowed_type(writer->analysis, dividend);
  if (type == SCALAR_I32 && writer->analysis->facts[dividend].interval.low >= 0) type = SCALAR_U32;
  text_format(writer->text, "lua::%s_by<%s, %d>(guard, ", prelude_calls[step->operation].name,
              scalar_name(type), has_small_divisor(writer->analysis, step));
  if (captured >= 0) {
    text_format(writer->text, "lua::Reciprocal{r%d}, ", captured);
  } else {
    text_add(writer->text, exponent < 0 ? "lua::reciprocal_of(" : "lua::PowerOfTwo{i64(");
    write_operand(writer, exponent < 0 ? step->operands[1] : exponent);
    text_add(writer->text, exponent < 0 ? "), " : ")}, ");
  }
  write_operands(writer, step->operands, 2);
  return true;
}

static void write_narrow_shift(const Writer *writer, int id) {
  const Step *step = step_at(writer->analysis, id);
  text_format(writer->text, "%s(u32(", scalar_name(narrowed_type(writer->analysis, id)));
  write_operand(writer, step->operands[0]);
  text_add(writer->text, step->operation == DO_SHIFT_LEFT ? ") << (31 & " : ") >> (31 & ");
  write_operand(writer, step->operands[1]);
  text_add(writer->text, "))");
}

/* Writes the answer of a comparison of integers whose intervals decide it, or returns false. */
static bool write_decided_comparison(const Writer *writer, const Step *step) {
  Operation operation = step->operation;
  if (operation != DO_LESS && operation != DO_LESS_EQUAL && operation != DO_EQUAL) return false;
  if (step_at(writer->analysis, step->operands[0])->type != SCALAR_I64) return false;
  const Facts *facts = writer->analysis->facts;
  Interval a = facts[step->operands[0]].interval, b = facts[step->operands[1]].interval;
  bool is_below = a.high < b.low;
  if (!is_below && a.low <= b.high) return false;
  text_add(writer->text, is_below && operation != DO_EQUAL ? "true" : "false");
  return true;
}

static void write_call(const Writer *writer, int id) {
  const Step *step = step_at(writer->analysis, id);
  if (write_decided_comparison(writer, step) || write_uniform_comparison(writer, step) ||
      write_fast_division(writer, id))
    return;
  Width width = prelude_calls[step->operation].width;
  Scalar type = step_at(writer->analysis, step->operands[0])->type;
  if (width == WIDTH_WRAPPING) type = narrowed_type(writer->analysis, id);
  if (width == WIDTH_EXACT) type = exact_type(writer->analysis, id);
  text_format(writer->text, "lua::%s",
              step->name ? step->name : prelude_calls[step->operation].name);
  if (width != WIDTH_DEDUCED) text_format(writer->text, "<%s>", scalar_name(type));
  text_add(writer->text, prelude_calls[step->operation].takes_guard ? "(guard, " : "(");
  write_operands(writer, step->operands, step->operand_count);
}

/* Writes the step's last operand, if it has any, and then `after`. */
static void write_last_operand(const Writer *writer, const Step *step, const char *after) {
  if (step->operand_count > 0) write_operand(writer, step->operands[step->operand_count - 1]);
  text_add(writer->text, after);
}

/* The number of a read among the function's sequential reads, to which it is added if it is new; or
 * -1 if it is not sequential, or they are too many. */
static int number_sequential_read(const Writer *writer, const Step *step) {
  Function *function = writer->function;
  const Facts *position = &writer->analysis->facts[step->operands[0]];
  LinearSum sum = position->sum;
  if (!position->is_linear || sum.field < 0 || function->signature.count > 1) return -1;
  for (int i = 0; i < function->sequential_read_count; i++) {
    const SequentialRead *known = &function->sequential_reads[i];
    if (known->input == step->index && memcmp(&known->position, &sum, sizeof sum) == 0) return i;
  }
  if (function->sequential_read_count == MAX_SEQUENTIAL_READS) return -1;
  function->sequential_reads[function->sequential_read_count] = (SequentialRead){step->index, sum};
  return function->sequential_read_count++;
}

static void write_read(const Writer *writer, const Step *step) {
  int number = number_sequential_read(writer, step);
  if (number < 0)
    text_format(writer->text, "input%d.get(", step->index);
  else
    text_format(writer->text, "read(Index<%d>{}, input%d, ", number, step->index);
  write_last_operand(writer, step, ", guard)");
}

static void write_expression(const Writer *writer, int id) {
  const Step *step = step_at(writer->analysis, id);
  const char *type = scalar_name(narrowed_type(writer->analysis, id));
  Text *text = writer->text;
  switch (step->operation) {
  case DO_READ: write_read(writer, step); break;
  case DO_FIELD:
    text_format(text, "convert<%s>(field<%d>(", type, step->index);
    write_last_operand(writer, step, "))");
    break;
  case DO_CONVERT:
    text_format(text, "convert<%s>(", type);
    write_last_operand(writer, step, ")");
    break;
  case DO_CAPTURED:
    if (is_known(writer->analysis, id))
      text_format(text, "%" PRId64, writer->analysis->facts[id].interval.low);
    else
      text_format(text, step->type == SCALAR_F64 ? "bit_cast<%s>(c%d)" : "%s(c%d)", type,
                  step->index);
    break;
  case DO_LENGTH: text_format(text, "input%d.length", step->index); break;
  case DO_COPY: write_last_operand(writer, step, ""); break;
  default: (is_narrow_shift(writer->analysis, id) ? write_narrow_shift : write_call)(writer, id);
  }
}

/* The compiler may turn a variable that two paths assign into a minimum or a maximum, so 32-bit
 * variables need the prelude's workaround for those. */
static void write_assignment(const Writer *writer, const Step *step) {
  Scalar type = narrowed_type(writer->analysis, step->operands[0]);
  text_format(writer->text, "v%d = ", step->operands[0]);
  bool is_narrow = type == SCALAR_I32 || type == SCALAR_U32;
  if (is_narrow) text_format(writer->text, "lua::unfused<%s>(", scalar_name(type));
  write_last_operand(writer, step, is_narrow ? ")" : "");
}

static bool uses_conditional_argument(const Writer *writer, const Step *step) {
  for (int i = 0; i < step->operand_count && !step_only_unpacks(step); i++)
    if (step_only_unpacks(step_at(writer->analysis, step->operands[i])) &&
        writer->analysis->facts[step->operands[i]].arguments &
            writer->function->conditional_arguments)
      return true;
  return false;
}

static void write_step(const Writer *writer, int id) {
  const Step *step = step_at(writer->analysis, id);
  Text *text = writer->text;
  if (writer->function->signature.count == 1 && uses_conditional_argument(writer, step))
    text_add(text, "    guard.uses_late_part = true;\n");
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
  for (int id = 0; id < writer->analysis->code->count; id++) {
    const Step *step = step_at(writer->analysis, id);
    if (!writer->analysis->facts[id].needed || is_inline(step) || step->operation >= DO_ASSIGN)
      continue;
    if (step->operation == DO_READ)
      text_format(writer->text, "    Operand<decltype(input%d)::Item> v%d{};\n", step->index, id);
    else
      text_format(writer->text, "    %s v%d{};\n", scalar_name(narrowed_type(writer->analysis, id)),
                  id);
  }
}

/* The steps of different blocks are interleaved, so each block's text is gathered separately. */
static void write_blocks(const Writer *writer, Text *blocks) {
  for (int id = 0; id < writer->analysis->code->count; id++) {
    const Step *step = step_at(writer->analysis, id);
    Writer in_block = *writer;
    in_block.text = &blocks[step->block];
    if (writer->analysis->facts[id].needed && !is_inline(step) && step->operation != DO_VARIABLE)
      write_step(&in_block, id);
  }
  for (int block = 0; block < writer->analysis->code->block_count; block++) {
    if (block > 0) text_format(writer->text, "  block%d:;\n", block);
    text_join(writer->text, &blocks[block]);
    text_free(&blocks[block]);
  }
}

void code_write_body(const Analysis *analysis, Function *function, Text *text) {
  Text *blocks = calloc((size_t)analysis->code->block_count, sizeof *blocks);
  Writer writer = {analysis, function, text};
  text->failed |= !blocks;
  write_declarations(&writer);
  if (blocks) write_blocks(&writer, blocks);
  free(blocks);
}
