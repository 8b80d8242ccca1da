/* Writes a program's types, functions and `struct Arguments` as C++. */
#include "kernels/expr/program.h"

#include <string.h>

/* NVRTC's compile time grows with the number of inlined copies of a function, and a kernel can have
 * over a hundred. A function that costs more than this is not inlined. */
enum { MAX_INLINED_COST = 32 };

typedef struct Writer {
  Text *source; /* Declarations go here, each before its first use. */
  Target target;
  int function_count;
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
  for (int i = 0; i < function->value_count; i++) text_format(members, "  u64 c%d;\n", i);
  for (uint64_t left = function->divisors; left; left &= left - 1)
    text_format(members, "  u64 r%d;\n", __builtin_ctzll(left));
  writer->captured_depth++;
  for (int i = 0; i < function->input_count; i++) {
    text_add(members, "  Checked<");
    name_iterator(writer, closure->inputs[i], members);
    text_format(members, "> input%d;\n", i);
  }
  writer->captured_depth--;
  if (function->value_count + function->input_count == 0) text_add(members, "  u64 unused;\n");
}

/* Writes the members from which kernels learn about a function. divides_quickly() says whether
 * every captured divisor has a reciprocal (kernels/prelude/division.cuh). CAN_FAULT_EXCEPT_DIVISORS
 * says whether the function can fault even then. */
static void write_facts(const Function *function, Text *members) {
  text_format(members, "  static constexpr int VALUES = %d, COST = %d;\n", function->value_count,
              function->cost);
  text_format(members, "  static constexpr bool CAN_FAULT = %d, CAN_FAULT_EXCEPT_DIVISORS = %d;\n",
              function->divisors || function->can_fault, function->can_fault);

  text_add(members, "  INLINE bool divides_quickly() const { return true");
  for (uint64_t left = function->divisors; left; left &= left - 1)
    text_format(members, " && bit_cast<lua::Reciprocal>(r%d).divisor", __builtin_ctzll(left));
  text_add(members, "; }\n");
}

/* The C++ type of a function's parameter. GPU kernels unpack narrow integers straight into an i32
 * (`operand` in kernels/device/vector.cuh), so the function takes them as one. */
static Type passed_as(const Writer *writer, Type type) {
  Scalar scalar = type.fields[0];
  bool fits_i32 = !type.tuple && scalar_is_integer(scalar) &&
                  scalar_digits(scalar) <= scalar_digits(SCALAR_I32);
  return fits_i32 && writer->target == TARGET_DEVICE ? type_of(SCALAR_I32) : type;
}

/* A function that is not inlined takes its guard by value, which keeps the guard in registers. A
 * function inside a captured iterator is always inlined, so that its loop trips count toward the
 * limit of the function that reads the iterator. */
static void write_call_operator(Writer *writer, const Function *function, Text *members) {
  bool outlined = writer->target == TARGET_DEVICE && writer->captured_depth == 0 &&
                  function->cost > MAX_INLINED_COST;
  text_format(members, "  using Result = %s;\n", declare_type(writer, function->result).text);

  text_format(members, "  %s Result operator()(Guard %sguard", outlined ? "OUTLINED" : "INLINE",
              outlined ? "" : "&");
  for (int i = 0; i < function->signature.count; i++)
    text_format(members, ", %s p%d",
                declare_type(writer, passed_as(writer, function->signature.parameters[i])).text, i);
  text_format(members, ") const {\n%s  }\n", function->body);
}

static void name_closure(Writer *writer, const Closure *closure, Text *name) {
  Text members = {0};
  write_captures(writer, closure, &members);
  write_facts(closure->function, &members);
  write_call_operator(writer, closure->function, &members);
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
    name_closure(writer, iterator->closure, name);
  }
  text_add(name, ">");
}

/* For a part named `in`, writes `using In = ...;` and the member `In in;` of Arguments. */
static void write_alias(Writer *writer, const ProgramPart *part, Text *members) {
  Text type = {0};
  if (part->kind == PART_ITERATOR) name_iterator(writer, part->iterator, &type);
  if (part->kind == PART_CLOSURE) name_closure(writer, part->closure, &type);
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
  Writer writer = {.source = source, .target = program->target};
  Text members = {0};
  for (int i = 0; i < program->part_count; i++) {
    const ProgramPart *part = &program->parts[i];
    if (part->kind == PART_WORD)
      text_format(&members, "  %s%s;\n", part->declared, part->name);
    else if (part->kind != PART_CONSTANT)
      write_alias(&writer, part, &members);
  }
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
