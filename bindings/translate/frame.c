#include "bindings/translate/frame.h"

#include "bindings/translate/capture.h"
#include "bindings/translate/library.h"

#include <string.h>

/* A higher-order function may be active several times without being recursive, so a few reentries
 * are allowed. */
enum { MAX_REENTRIES = 8, MAX_INSTRUCTIONS_VISITED = 2000000 };

static Values own_registers(const Frame *frame) {
  return (Values){frame->prototype->register_count, frame->registers};
}

int frame_index(const Frame *frame, int index, int count) {
  if (index < 0 || index >= count) refuse(frame->translator, "the function's bytecode is damaged");
  return index;
}

Value frame_argument(const Frame *frame, int index) {
  Value value = values_at(frame->arguments, index);
  if (!frame->caller) value.origin.argument = index + 1;
  return value;
}

static MergePoint *merge_point_at(const Frame *frame, int pc) {
  return &frame->merge_points[frame_index(frame, pc, frame->prototype->instruction_count)];
}

void frame_jump(Frame *frame, int target) {
  Translator *translator = frame->translator;
  MergePoint *merge = merge_point_at(frame, target);
  frame->reachable = false;
  if (target > frame->pc) {
    merge_add_edge(translator, merge, own_registers(frame));
    return;
  }
  if (!merge->joins)
    refuse(translator, "a goto into the middle of a loop cannot run on the device");
  if (!merge->tests_last) emit(translator, (Step){.operation = DO_TRIP});
  frame->must_repeat |= !merge_add_back_edge(translator, merge, own_registers(frame));
}

/* Returning a function that this frame defined is refused, since it would outlive the registers
 * that it reads. */
void frame_return(Frame *frame, Values results) {
  for (int i = 0; i < results.count; i++)
    if (results.list[i].category == CATEGORY_FUNCTION && results.list[i].parent == frame)
      refuse(frame->translator, "returning a new function cannot run on the device");
  merge_add_edge(frame->translator, &frame->exit, results);
  if (results.count > frame->result_count) frame->result_count = results.count;
  frame->reachable = false;
}

Fork frame_fork(Frame *frame, int condition) {
  Translator *translator = frame->translator;
  Fork fork = {{-1, -1}};
  Word constant;
  if (is_constant(translator, condition, &constant)) {
    fork.blocks[constant.bits != 0] = translator->block;
    return fork;
  }
  fork.blocks[true] = translator->code.block_count++;
  fork.blocks[false] = translator->code.block_count++;
  emit(translator,
       (Step){DO_BRANCH, .operand_count = 1, .operands = {condition}, .index = fork.blocks[true]});
  return fork;
}

bool frame_take(Frame *frame, Fork fork, bool outcome) {
  frame->reachable = fork.blocks[outcome] >= 0;
  if (frame->reachable) frame->translator->block = fork.blocks[outcome];
  return frame->reachable;
}

/* Finds the head of each loop. A loop tests last, as `repeat` does, if a test may skip its last
 * backward jump. */
static void mark_loops(Frame *frame) {
  const Prototype *prototype = frame->prototype;
  for (int pc = 0; pc < prototype->instruction_count; pc++) {
    const Instruction *instruction = &prototype->instructions[pc];
    int target = pc + 1;
    if (instruction->opcode == OP_JMP) target += instruction->jump;
    if (instruction->opcode == OP_FORLOOP) target -= instruction->bx;
    if (target > pc) continue;
    MergePoint *head = merge_point_at(frame, target);
    head->assumed =
        arena_allocate(&frame->translator->arena, (size_t)prototype->register_count, sizeof(Join));
    head->tests_last = target < pc && opcode_is_test(instruction[-1].opcode);
  }
}

static void begin_pass(Frame *frame) {
  MergePoint *end = frame->merge_points + frame->prototype->instruction_count;
  for (MergePoint *at = frame->merge_points; at < end; at++)
    *at = (MergePoint){.assumed = at->assumed, .tests_last = at->tests_last};
  memset(frame->registers, 0, FRAME_REGISTERS * sizeof(Value));
  for (int i = 0; i < frame->prototype->parameter_count; i++)
    frame->registers[i] = frame_argument(frame, i);
  frame->exit = (MergePoint){0};
  frame->result_count = 0;
  frame->reachable = true;
  frame->must_repeat = false;
}

static void visit(Frame *frame) {
  Translator *translator = frame->translator;
  MergePoint *merge = &frame->merge_points[frame->pc];
  if (frame->reachable && (merge->edges || merge->assumed))
    merge_add_edge(translator, merge, own_registers(frame));
  if (merge->edges) {
    merge_enter(translator, merge, own_registers(frame));
    frame->reachable = true;
    if (merge->tests_last) emit(translator, (Step){.operation = DO_TRIP});
  }
  if (++translator->instructions_visited > MAX_INSTRUCTIONS_VISITED)
    refuse(translator, "the function is too large to translate");
  if (frame->reachable) instruction_translate(frame);
  if (frame->reachable) merge_point_at(frame, frame->pc + 1); /* No path may run off the end. */
}

static void run_passes(Frame *frame) {
  Translator *translator = frame->translator;
  const Code before = translator->code;
  const int block = translator->block, nil_count = translator->nils.count;
  do {
    translator->nils.count = nil_count;
    translator->code.count = before.count;
    translator->code.block_count = before.block_count;
    translator->block = block;
    begin_pass(frame);
    for (frame->pc = 0; frame->pc < frame->prototype->instruction_count; frame->pc++) visit(frame);
  } while (frame->must_repeat);
}

/* Closures that share their code, as those of a compose(f, g) do, are different functions. */
static bool is_same_function(const Translator *translator, Value a, Value b) {
  if (a.category != b.category) return false;
  return a.category == CATEGORY_FUNCTION ? a.detail == b.detail : capture_is_same(translator, a, b);
}

/* Returns the depth of the call. */
static int check_not_recursive(const Translator *translator, Value callee) {
  int depth = 0, entries = 0;
  for (const Frame *frame = translator->frame; frame; frame = frame->caller, depth++)
    entries += is_same_function(translator, frame->function, callee);
  if (entries > MAX_REENTRIES) refuse(translator, "recursion cannot run on the device; use a loop");
  if (depth >= MAX_CALL_DEPTH)
    refuse(translator, "calls nest more than %d deep, or there is recursion", MAX_CALL_DEPTH);
  return depth;
}

static Value *registers_at(Translator *translator, int depth) {
  Value **registers = &translator->registers[depth];
  if (!*registers) *registers = values_new(translator, FRAME_REGISTERS).list;
  return *registers;
}

static bool inline_call(Translator *translator, Value function, const Prototype *prototype,
                        Values arguments, Values *results) {
  int depth = check_not_recursive(translator, function);
  Arena *arena = &translator->arena;
  Frame frame = {.translator = translator,
                 .caller = translator->frame,
                 .function = function,
                 .prototype = prototype,
                 .arguments = arguments,
                 .registers = registers_at(translator, depth),
                 .merge_points = arena_allocate(arena, (size_t)prototype->instruction_count,
                                                sizeof(MergePoint))};
  mark_loops(&frame);
  translator->frame = &frame;
  run_passes(&frame);
  translator->frame = frame.caller;
  if (!frame.exit.edges) return false;
  *results = values_new(translator, frame.result_count);
  merge_enter(translator, &frame.exit, *results);
  return true;
}

bool frame_call(Translator *translator, Value function, Values arguments, Values *results) {
  ValueKind kind = capture_kind(translator, function);
  if (function.category == CATEGORY_FUNCTION)
    return inline_call(translator, function, function.detail, arguments, results);
  if (kind == KIND_FUNCTION)
    return inline_call(translator, function, capture_prototype(translator, function), arguments,
                       results);
  if (kind != KIND_BUILTIN)
    refuse(translator, "what is called %s", value_describe(translator, function));
  *results = library_call(translator, translator->probes[function.probe].result.detail, arguments);
  return true;
}
