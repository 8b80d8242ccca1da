/* Translates each of Lua's instructions. Nothing here relies on the sequences of instructions that
 * Lua's compiler emits, since those differ between releases. */
#include "bindings/translate/capture.h"
#include "bindings/translate/frame.h"
#include "bindings/translate/operators.h"

static const Operation operations[OPCODE_COUNT] = {
    [OP_ADDI] = DO_ADD,          [OP_ADDK] = DO_ADD,
    [OP_ADD] = DO_ADD,           [OP_SUBK] = DO_SUBTRACT,
    [OP_SUB] = DO_SUBTRACT,      [OP_MULK] = DO_MULTIPLY,
    [OP_MUL] = DO_MULTIPLY,      [OP_MODK] = DO_MODULO,
    [OP_MOD] = DO_MODULO,        [OP_POWK] = DO_POWER,
    [OP_POW] = DO_POWER,         [OP_DIVK] = DO_DIVIDE,
    [OP_DIV] = DO_DIVIDE,        [OP_IDIVK] = DO_FLOOR_DIVIDE,
    [OP_IDIV] = DO_FLOOR_DIVIDE, [OP_BANDK] = DO_BIT_AND,
    [OP_BAND] = DO_BIT_AND,      [OP_BORK] = DO_BIT_OR,
    [OP_BOR] = DO_BIT_OR,        [OP_BXORK] = DO_BIT_XOR,
    [OP_BXOR] = DO_BIT_XOR,      [OP_SHRI] = DO_SHIFT_RIGHT,
    [OP_SHR] = DO_SHIFT_RIGHT,   [OP_SHLI] = DO_SHIFT_LEFT,
    [OP_SHL] = DO_SHIFT_LEFT,    [OP_UNM] = DO_NEGATE,
    [OP_BNOT] = DO_BIT_NOT,      [OP_NOT] = DO_NOT,
    [OP_EQ] = DO_EQUAL,          [OP_EQK] = DO_EQUAL,
    [OP_EQI] = DO_EQUAL,         [OP_LT] = DO_LESS,
    [OP_LTI] = DO_LESS,          [OP_GTI] = DO_LESS,
    [OP_LE] = DO_LESS_EQUAL,     [OP_LEI] = DO_LESS_EQUAL,
    [OP_GEI] = DO_LESS_EQUAL,
};

static const char *const refused[OPCODE_COUNT] = {
    [OP_SETUPVAL] = "assignment to a captured name",
    [OP_SETTABUP] = "assignment to a global or a captured table",
    [OP_SETTABLE] = "assignment to an item of a table or buffer",
    [OP_SETI] = "assignment to an item of a table or buffer",
    [OP_SETFIELD] = "assignment to a field of a table",
    [OP_NEWTABLE] = "making a table",
    [OP_SETLIST] = "making a table",
    [OP_CONCAT] = "string concatenation",
    [OP_TBC] = "a <close> variable",
    [OP_TFORPREP] = "a 'for ... in' loop",
    [OP_TFORCALL] = "a 'for ... in' loop",
    [OP_TFORLOOP] = "a 'for ... in' loop",
};

static Value constant(const Frame *frame, int index) {
  index = frame_index(frame, index, frame->prototype->constant_count);
  return value_constant(frame->translator, &frame->prototype->constants[index]);
}

/* A function that is defined inside the device function reads the current values of its parent's
 * registers. */
static Value upvalue(const Frame *frame, int index) {
  index = frame_index(frame, index, frame->prototype->upvalue_count);
  if (frame->function.category != CATEGORY_FUNCTION)
    return capture_upvalue(frame->translator, frame->function, index);
  const Frame *parent = frame->function.parent;
  const Upvalue *source = &frame->prototype->upvalues[index];
  return source->is_register ? parent->registers[source->index] : upvalue(parent, source->index);
}

/* The registers from `first` on are about to be reused, so the inner functions that read them
 * become unusable. */
static void close_scope(Frame *frame, int first) {
  for (Value *value = frame->registers; value < frame->registers + first; value++) {
    if (value->category != CATEGORY_FUNCTION || value->parent != frame) continue;
    const Prototype *function = value->detail;
    for (int i = 0; i < function->upvalue_count; i++)
      if (function->upvalues[i].is_register && function->upvalues[i].index >= first)
        *value = (Value){.category = CATEGORY_UNUSABLE};
  }
}

/* In calls and returns, a count is stored plus one, and 0 means all up to the frame's top. */
static Values registers_from(const Frame *frame, int first, int stored_count) {
  int count = stored_count ? stored_count - 1 : frame->top - first;
  return (Values){frame_index(frame, count, FRAME_REGISTERS - first + 1), frame->registers + first};
}

static void receive(Frame *frame, int first, int stored_count, Values values) {
  int count = stored_count ? stored_count - 1 : values.count;
  if (first + count > FRAME_REGISTERS) refuse(frame->translator, "a call has too many values");
  for (int i = 0; i < count; i++) frame->registers[first + i] = values_at(values, i);
  frame->top = first + count;
}

static void call(Frame *frame, const Instruction *at) {
  Values results, arguments = registers_from(frame, at->a + 1, at->b);
  frame->reachable = frame_call(frame->translator, frame->registers[at->a], arguments, &results);
  if (!frame->reachable) return;
  if (at->opcode == OP_TAILCALL)
    frame_return(frame, results);
  else
    receive(frame, at->a, at->c, results);
}

static void receive_extra_arguments(Frame *frame, const Instruction *at) {
  int named = frame->prototype->parameter_count;
  int count = frame->arguments.count > named ? frame->arguments.count - named : 0;
  receive(frame, at->a, at->c ? at->c : count + 1, (Values){0});
  for (int i = 0; at->a + i < frame->top; i++)
    frame->registers[at->a + i] = frame_argument(frame, named + i);
}

/* Translates a test, which runs the next instruction if its outcome is `k` and skips it otherwise.
 * On the path of each outcome, the tested register is known to have a tag in tag_set[outcome]. */
static void branch(Frame *frame, const Instruction *at, int condition, int tested,
                   const int *tag_set) {
  Fork fork = frame_fork(frame, condition);
  Value *registers = frame->registers, before = registers[tested], target = registers[at->a];
  for (int outcome = 0; outcome < 2; outcome++) {
    if (!frame_take(frame, fork, outcome)) continue;
    registers[at->a] = target;
    registers[tested] = before;
    if (before.tag_set & tag_set[outcome]) registers[tested].tag_set &= tag_set[outcome];
    if (at->opcode == OP_TESTSET && outcome == at->k) registers[at->a] = registers[tested];
    frame_jump(frame, frame->pc + (outcome == at->k ? 1 : 2));
  }
}

static void test(Frame *frame, const Instruction *at, int tested) {
  int truth = value_truth(frame->translator, frame->registers[tested]);
  branch(frame, at, truth, tested, (int[]){~MAY_BE_TRUTHY, MAY_BE_TRUTHY});
}

static void compare(Frame *frame, const Instruction *at, Value other) {
  Value own = frame->registers[at->a];
  Operation operation = operations[at->opcode];
  bool swapped = at->opcode == OP_GTI || at->opcode == OP_GEI;
  int truth =
      operator_compare(frame->translator, operation, swapped ? other : own, swapped ? own : other);
  bool is_one_value = !has_several_tags(other.tag_set) && other.tag_set != MAY_BE_NUMBER;
  int tag_set[] = {is_one_value ? ~other.tag_set : ~0, operation == DO_EQUAL ? other.tag_set : ~0};
  branch(frame, at, truth, at->a, tag_set);
}

/* The constant operand of a comparison. Field C says whether the source wrote it as a float. */
static Value immediate(Translator *translator, const Instruction *at) {
  return at->c ? value_float(translator, at->signed_b) : value_integer(translator, at->signed_b);
}

static Value arithmetic(const Frame *frame, const Instruction *at) {
  Translator *translator = frame->translator;
  Operation operation = operations[at->opcode];
  Value left = frame->registers[at->b];
  if (at->opcode >= OP_UNM) return operator_unary(translator, operation, left);
  if (at->opcode >= OP_ADD)
    return operator_binary(translator, operation, left, frame->registers[at->c]);
  if (at->opcode >= OP_ADDK && at->opcode <= OP_BXORK)
    return operator_binary(translator, operation, left, constant(frame, at->c));
  Value small = value_integer(translator, at->signed_c);
  return at->opcode == OP_SHLI ? operator_binary(translator, operation, small, left)
                               : operator_binary(translator, operation, left, small);
}

static const Instruction *next_instruction(const Frame *frame) {
  const Prototype *prototype = frame->prototype;
  return &prototype->instructions[frame_index(frame, frame->pc + 1, prototype->instruction_count)];
}

static Value inner_function(const Frame *frame, int index) {
  const Prototype *outer = frame->prototype;
  const Prototype *inner = &outer->children[frame_index(frame, index, outer->child_count)];
  return (Value){.category = CATEGORY_FUNCTION, .detail = inner, .parent = frame};
}

/* The result of an instruction that only sets register A. */
static Value evaluate(const Frame *frame, const Instruction *at) {
  Translator *translator = frame->translator;
  const Value *registers = frame->registers;
  switch (at->opcode) {
  case OP_MOVE: return registers[at->b];
  case OP_LOADI: return value_integer(translator, at->signed_bx);
  case OP_LOADF: return value_float(translator, at->signed_bx);
  case OP_LOADK: return constant(frame, at->bx);
  case OP_LOADKX: return constant(frame, next_instruction(frame)->ax);
  case OP_LOADFALSE: return value_of_tag(TAG_FALSE);
  case OP_LOADTRUE: return value_of_tag(TAG_TRUE);
  case OP_GETUPVAL: return upvalue(frame, at->b);
  case OP_GETTABUP: return capture_index(translator, upvalue(frame, at->b), constant(frame, at->c));
  case OP_GETTABLE: return capture_index(translator, registers[at->b], registers[at->c]);
  case OP_GETI:
    return capture_index(translator, registers[at->b], value_integer(translator, at->c));
  case OP_GETFIELD: return capture_index(translator, registers[at->b], constant(frame, at->c));
  case OP_LEN: return capture_length(translator, registers[at->b]);
  case OP_CLOSURE: return inner_function(frame, at->bx);
  default: return arithmetic(frame, at);
  }
}

static void load_method(Frame *frame, const Instruction *at) {
  Value object = frame->registers[at->b];
  Value key = at->k ? constant(frame, at->c) : frame->registers[at->c];
  if (capture_kind(frame->translator, object) == KIND_INPUT)
    refuse(frame->translator, "a method of a buffer or an iterator cannot run on the device");
  frame->registers[at->a + 1] = object;
  frame->registers[at->a] = capture_index(frame->translator, object, key);
}

void instruction_translate(Frame *frame) {
  const Instruction *at = &frame->prototype->instructions[frame->pc];
  Value *registers = frame->registers;
  if (refused[at->opcode])
    refuse(frame->translator, "%s cannot run on the device", refused[at->opcode]);
  switch (at->opcode) {
  case OP_MMBIN:
  case OP_MMBINI:
  case OP_MMBINK:
  case OP_VARARGPREP:
  case OP_EXTRAARG: break;
  case OP_LFALSESKIP:
    registers[at->a] = value_of_tag(TAG_FALSE);
    frame_jump(frame, frame->pc + 2);
    break;
  case OP_LOADNIL: receive(frame, at->a, at->b + 2, (Values){0}); break;
  case OP_VARARG: receive_extra_arguments(frame, at); break;
  case OP_SELF: load_method(frame, at); break;
  case OP_CLOSE: close_scope(frame, at->a); break;
  case OP_JMP: frame_jump(frame, frame->pc + 1 + at->jump); break;
  case OP_EQ:
  case OP_LT:
  case OP_LE: compare(frame, at, registers[at->b]); break;
  case OP_EQK: compare(frame, at, constant(frame, at->b)); break;
  case OP_EQI:
  case OP_LTI:
  case OP_LEI:
  case OP_GTI:
  case OP_GEI: compare(frame, at, immediate(frame->translator, at)); break;
  case OP_TEST: test(frame, at, at->a); break;
  case OP_TESTSET: test(frame, at, at->b); break;
  case OP_CALL:
  case OP_TAILCALL: call(frame, at); break;
  case OP_RETURN: frame_return(frame, registers_from(frame, at->a, at->b)); break;
  case OP_RETURN0: frame_return(frame, (Values){0, registers}); break;
  case OP_RETURN1: frame_return(frame, (Values){1, registers + at->a}); break;
  case OP_FORPREP: loop_prepare(frame, at); break;
  case OP_FORLOOP: loop_repeat(frame, at); break;
  default: registers[at->a] = evaluate(frame, at);
  }
}
