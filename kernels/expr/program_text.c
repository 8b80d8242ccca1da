/* Writes a program's types, functions and `struct Arguments` as C++. */
#include "kernels/expr/program.h"

#include "kernels/support/integers.h"

#include <inttypes.h>
#include <string.h>

/* Keeps a block's tables within the 48 KiB that static shared memory may have. */
enum { MAX_TABLES = 8 };

typedef struct Writer {
  Text *source; /* Declarations go here, each before its first use. */
  const Program *program;
  int function_count, table_count;
  bool has_quick_forms, has_preloads;
  int captured_depth; /* Above 0 while writing an iterator that a function captures. */
} Writer;

static bool is_declared(const Text *source, const char *name) {
  Text line = {0};
  text_format(&line, "struct %s {", name);
  bool found = strstr(text_string(source), text_string(&line)) != NULL;
  text_free(&line);
  return found;
}

static TypeName declare_type(Writer *writer, Type type) {
  TypeName name = type_identifier(type);
  if (!type.tuple || is_declared(writer->source, name.text)) return name;
  text_format(writer->source, "struct %s {\n  static constexpr int FIELDS = %d;\n", name.text,
              type.count);
  for (int i = 0; i < type.count; i++)
    text_format(writer->source, "  TUPLE_FIELD(%s, %d)\n",
                type_identifier(type_of(type.fields[i])).text, i);
  text_add(writer->source, "};\n\n");
  return name;
}

static void name_iterator(Writer *writer, const Iterator *iterator, Text *name);

static void write_captures(Writer *writer, const Closure *closure, Text *members) {
  const Function *function = closure->function;
  for (int i = 0; i < function->value_count + function->derived_count; i++)
    text_format(members, "  u64 c%d;\n", i);
  for (uint64_t left = function->divisors; left; left &= left - 1)
    text_format(members, "  u64 r%d;\n", __builtin_ctzll(left));
  writer->captured_depth++;
  for (int i = 0; i < function->input_count; i++) {
    text_add(members, closure_clamps_reads(closure, i) ? "  Clamped<" : "  Checked<");
    name_iterator(writer, closure->inputs[i], members);
    text_format(members, "> input%d;\n", i);
  }
  writer->captured_depth--;
  if (function->value_count + function->input_count == 0) text_add(members, "  u64 unused;\n");
}

/* Writes the members from which kernels learn about a function. divides_quickly() says whether
 * every captured divisor has a reciprocal (kernels/prelude/division.cuh). */
static void write_facts(const Function *function, Text *members) {
  text_format(members, "  static constexpr int VALUES = %d;\n", function->value_count);
  text_format(members, "  static constexpr bool CAN_FAULT = %d;\n",
              function->divisors || function->can_fault);

  text_add(members, "  INLINE bool divides_quickly() const { return true");
  for (uint64_t left = function->divisors; left; left &= left - 1)
    text_format(members, " && lua::Reciprocal{r%d}.is_narrow()", __builtin_ctzll(left));
  text_add(members, "; }\n");
}

/* Writes the members for kernels/device/preload.cuh. */
static void write_preloads(const Function *function, unsigned preloaded, Text *members) {
  text_add(members, "  using Preloads = IndexList<");
  for (unsigned left = preloaded; left; left &= left - 1)
    text_format(members, "%s%d", left == preloaded ? "" : ", ", __builtin_ctz(left));
  text_add(members, ">;\n");
  for (; preloaded; preloaded &= preloaded - 1) {
    int number = __builtin_ctz(preloaded), base = function_base_read(function, number);
    SequentialRead read = function->sequential_reads[number];
    LinearSum at = read.position;
    text_format(members,
                "  INLINE auto sequential_read(Index<%d>) const {\n"
                "    return SequentialRead<decltype(input%d.source), %s, %d, %d, %d>{"
                "input%d.source, u64(%" PRId64 ")",
                number, read.input, scalar_name(function->signature.parameters[0].fields[at.field]),
                at.field, base,
                (int)(at.constant - function->sequential_reads[base].position.constant), read.input,
                (int64_t)at.constant);
    if (at.factor)
      text_format(members, " + u64(%" PRId64 ") * c%d", (int64_t)at.factor, at.captured);
    text_add(members, "};\n  }\n");
  }
}

static void write_plain_call(Writer *writer, const Function *function, Text *members) {
  text_add(members, "  INLINE Result operator()(Guard &guard");
  for (int i = 0; i < function->signature.count; i++)
    text_format(members, ", %s p%d", declare_type(writer, function->signature.parameters[i]).text,
                i);
  text_format(members, ") const {\n%s%s  }\n",
              function->sequential_read_count > 0 ? "    ReadNow read;\n" : "", function->body);
}

/* A function inside a captured iterator is always inlined, so that its loop trips count toward the
 * limit of the function that reads the iterator. */
static bool is_inlined(const Writer *writer, const Function *function) {
  enum { MIN_COPIES = 8 };
  int64_t copies = writer->program->thread_items;
  return writer->captured_depth > 0 || function->cost <= ALWAYS_INLINED_COST ||
         (copies > 0 && max_of(copies, MIN_COPIES) * function->cost <= MAX_COST_OF_COPIES);
}

static void write_method(Text *members, const char *name, bool is_unary, const char *body) {
  text_format(members,
              "  template <class P0, class %s>\n"
              "  INLINE Result %s(Guard &guard, P0 p0, %s) const {\n%s  }\n",
              is_unary ? "Read = ReadNow" : "P1", name, is_unary ? "Read read = {}" : "P1 p1",
              body);
}

/* Writes the members that tell a GPU kernel how to call a function on a tile. `node` is the
 * function's iterator, or NULL. Returns whether the function is tabulated. */
static bool write_tile_facts(Writer *writer, const Closure *closure, const Iterator *node,
                             Text *members) {
  const Function *function = closure->function;
  const Program *program = writer->program;
  bool inlined = is_inlined(writer, function);
  bool is_tabulated =
      program->fills_tables &&
      (node ? iterator_is_tabulated(node) : closure_is_tabulated(closure, type_of(SCALAR_BOOL))) &&
      writer->table_count++ < MAX_TABLES;
  const char *is_safe = !closure_is_bounded(closure) ? "0"
                        : function->input_count > 0  ? "CHECK_BOUNDS"
                                                     : "1";
  text_format(members, "  static constexpr bool IS_SAFE_ON_ANY_ITEM = %s, IS_TABULATED = %s;\n",
              is_safe, is_tabulated ? is_safe : "0");
  text_format(members, "  static constexpr u32 LATE_PARTS = IS_SAFE_ON_ANY_ITEM ? %u : 0;\n",
              node && inlined && program->loads_late ? iterator_late_parts(node) : 0);
  text_format(members, "  static constexpr bool COMPUTES_DIVISOR = %d;\n",
              inlined && function->computes_divisor);
  unsigned preloaded = inlined ? closure_preloaded_reads(closure) : 0;
  write_preloads(function, preloaded, members);
  writer->has_preloads |= preloaded != 0;
  return is_tabulated;
}

/* In a GPU kernel a function takes an item in any form that has the same fields, such as an i32 for
 * a narrow integer (`operand` in kernels/device/load_tile.cuh). */
static void write_generic_call(Writer *writer, const Closure *closure, const Iterator *node,
                               Text *members) {
  bool is_tabulated = write_tile_facts(writer, closure, node, members);
  const Function *function = closure->function;
  bool is_unary = function->signature.count == 1, inlined = is_inlined(writer, function);
  /* A select tests its predicate's divisors itself, and has no registers for a second form of the
   * divisions. */
  bool is_quick = function->quick_body &&
                  (node || !function->divisors || function->signature.counters) && inlined &&
                  !is_tabulated && writer->captured_depth == 0 && closure_preloads_all(closure);
  uint32_t counters = is_quick ? function->signature.counters : 0;
  text_format(members, "  static constexpr u32 QUICK_COUNTERS = %u;\n", counters);
  text_format(members, "  INLINE bool has_small_values() const { return %s; }\n",
              is_quick ? function->quick_test : "true");
  if (is_quick) write_method(members, "quick_body", true, function->quick_body);
  write_method(members, is_quick || !inlined ? "body" : "operator()", is_unary, function->body);
  if (is_quick || !inlined)
    text_format(
        members,
        "  template <class... T> INLINE Result operator()(Guard &guard, T... items) const {\n"
        "    return %s;\n  }\n",
        inlined ? "guard.is_quick ? quick_body(guard, items...) : body(guard, items...)"
                : "call_outlined(*this, guard, items...)");
  writer->has_quick_forms |= is_quick;
}

static void name_closure(Writer *writer, const Closure *closure, const Iterator *node, Text *name) {
  const Function *function = closure->function;
  Text members = {0};
  write_captures(writer, closure, &members);
  write_facts(function, &members);
  text_format(&members, "  using Result = %s;\n", declare_type(writer, function->result).text);
  if (writer->program->target == TARGET_DEVICE)
    write_generic_call(writer, closure, node, &members);
  else
    write_plain_call(writer, function, &members);
  int number = writer->function_count++;
  text_format(writer->source, "struct Function%d {\n", number);
  text_join(writer->source, &members);
  text_add(writer->source, "};\n\n");
  text_format(name, "Function%d", number);
  text_free(&members);
}

static void name_iterator(Writer *writer, const Iterator *iterator, Text *name) {
  text_format(name, "%s<%s", iterator_struct_name(iterator->kind),
              declare_type(writer, iterator->type).text);
  for (int i = 0; i < iterator->part_count; i++) {
    text_add(name, ", ");
    name_iterator(writer, iterator->parts[i], name);
  }
  if (iterator->closure) {
    text_add(name, ", ");
    name_closure(writer, iterator->closure, iterator, name);
  }
  text_add(name, ">");
}

/* For a part named `in`, writes `using In = ...;` and the member `In in;` of Arguments. */
static void write_alias(Writer *writer, const ProgramPart *part, Text *members) {
  Text type = {0};
  if (part->kind == PART_ITERATOR) name_iterator(writer, part->iterator, &type);
  if (part->kind == PART_CLOSURE) name_closure(writer, part->closure, NULL, &type);
  if (part->kind == PART_TYPE) text_add(&type, declare_type(writer, part->type).text);
  int initial = part->name[0] - 'a' + 'A';
  text_format(writer->source, "using %c%s = ", initial, part->name + 1);
  text_join(writer->source, &type);
  text_add(writer->source, ";\n");
  if (part->kind != PART_TYPE)
    text_format(members, "  %c%s %s;\n", initial, part->name + 1, part->name);
  text_free(&type);
}

static void write_constants(const Program *program, Text *source) {
  for (int i = 0; i < program->part_count; i++) {
    const ProgramPart *part = &program->parts[i];
    if (part->kind == PART_CONSTANT)
      text_format(source, "constexpr int %s = %d;\n", part->name, (int)part->word.integer);
  }
}

static void write_arguments(const Program *program, Text *source) {
  Writer writer = {.source = source, .program = program};
  Text members = {0};
  for (int i = 0; i < program->part_count; i++) {
    const ProgramPart *part = &program->parts[i];
    if (part->kind == PART_WORD)
      text_format(&members, "  %s%s;\n", part->declared, part->name);
    else if (part->kind != PART_CONSTANT)
      write_alias(&writer, part, &members);
  }
  if (program->target == TARGET_DEVICE)
    text_format(
        source,
        "constexpr bool HAS_PRELOADS = %d, HAS_QUICK_FORMS = %d, HAS_ALIGNED_COUNTERS = %d;\n",
        writer.has_preloads, writer.has_quick_forms || writer.has_preloads,
        program->has_aligned_counters);
  text_add(source, "\nstruct Arguments {\n");
  text_join(source, &members);
  text_add(source, "};\n\n");
  text_free(&members);
}

void program_write(const Program *program, Text *source) {
  static const char *const targets[] = {
      [TARGET_HOST] = "host", [TARGET_DEVICE] = "device", [TARGET_CUB] = "cub"};
  write_constants(program, source);
  text_add(source, "#include \"prelude/prelude.cuh\"\n\n");
  write_arguments(program, source);
  text_format(source, "#include \"%s/%s_%s.%s\"\n", program->folder, program->name,
              targets[program->target], program->target == TARGET_HOST ? "hpp" : "cuh");
}
