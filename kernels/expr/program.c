#include "kernels/expr/program.h"

#include "kernels/expr/derived.h"
#include "kernels/expr/iterator_facts.h"

#include <assert.h>
#include <string.h>

void program_begin(Program *program, Target target, const char *folder, const char *name) {
  program->target = target;
  program->folder = folder;
  program->name = program->title = name;
  program->subject = NULL;
  program->cccl = NULL;
  program->thread_items = program->part_count = 0;
  program->fills_tables = program->loads_late = program->splits_compile = false;
  program->has_aligned_counters = false;
}

static void add_part(Program *program, ProgramPart part) {
  assert(program->part_count < PROGRAM_MAX_PARTS);
  program->parts[program->part_count++] = part;
}

void program_constant(Program *program, const char *name, int value) {
  add_part(program, (ProgramPart){PART_CONSTANT, name, .word.integer = value});
}

void program_type(Program *program, const char *name, Type type) {
  add_part(program, (ProgramPart){PART_TYPE, name, .type = type});
}

void program_integer(Program *program, const char *name, int64_t value) {
  add_part(program, (ProgramPart){PART_WORD, name, "i64 ", .word.integer = value});
}

void program_number(Program *program, const char *name, double value) {
  add_part(program, (ProgramPart){PART_WORD, name, "f64 ", .word.number = value});
}

void program_pointer(Program *program, const char *declared, const char *name, void *pointer) {
  add_part(program, (ProgramPart){PART_WORD, name, declared, .word.pointer = pointer});
}

void program_iterator(Program *program, const char *name, const Iterator *iterator) {
  add_part(program, (ProgramPart){PART_ITERATOR, name, .iterator = iterator});
}

void program_closure(Program *program, const char *name, const Closure *closure) {
  add_part(program, (ProgramPart){PART_CLOSURE, name, .closure = closure});
}

Word *program_word(Program *program, const char *declared, const char *name) {
  ProgramPart *end = program->parts + program->part_count;
  for (ProgramPart *part = program->parts; part < end; part++)
    if (*part->name == *name && strcmp(part->name, name) == 0) return &part->word;
  program_pointer(program, declared, name, NULL);
  return &end->word;
}

static void shape_add_iterator(Digester *shape, const Iterator *iterator);

static void shape_add_closure(Digester *shape, const Closure *closure) {
  digester_add(shape, &closure->function->digest, sizeof(Digest));
  for (int i = 0; i < closure->function->input_count; i++) {
    bool clamps = closure_clamps_reads(closure, i);
    digester_add(shape, &clamps, sizeof clamps);
    shape_add_iterator(shape, closure->inputs[i]);
  }
}

static void shape_add_iterator(Digester *shape, const Iterator *iterator) {
  uint8_t head[] = {(uint8_t)iterator->kind, (uint8_t)iterator->part_count};
  digester_add(shape, head, sizeof head);
  digester_add(shape, &iterator->type, sizeof(Type));
  for (int i = 0; i < iterator->part_count; i++) shape_add_iterator(shape, iterator->parts[i]);
  if (iterator->closure) shape_add_closure(shape, iterator->closure);
}

static void shape_add_part(Digester *shape, const ProgramPart *part) {
  digester_add(shape, &part->kind, sizeof part->kind);
  digester_add(shape, part->name, strlen(part->name) + 1);
  switch (part->kind) {
  case PART_CONSTANT: digester_add(shape, &part->word, sizeof part->word); break;
  case PART_TYPE: digester_add(shape, &part->type, sizeof part->type); break;
  case PART_WORD: digester_add(shape, part->declared, strlen(part->declared) + 1); break;
  case PART_ITERATOR: shape_add_iterator(shape, part->iterator); break;
  case PART_CLOSURE: shape_add_closure(shape, part->closure); break;
  }
}

Digest program_shape(const Program *program) {
  Digester shape = {0};
  digester_add(&shape, &program->target, sizeof program->target);
  digester_add(&shape, &program->has_aligned_counters, sizeof program->has_aligned_counters);
  digester_add(&shape, program->folder, strlen(program->folder) + 1);
  digester_add(&shape, program->name, strlen(program->name) + 1);
  for (int i = 0; i < program->part_count; i++) shape_add_part(&shape, &program->parts[i]);
  return digester_finish(&shape);
}

/* Keeps counting when the array is full, so that the caller can check once, at the end. */
static void add_word(Arguments *arguments, Word word) {
  if (arguments->count < PROGRAM_MAX_WORDS) arguments->words[arguments->count] = word;
  arguments->count++;
}

static void add_iterator_words(Arguments *arguments, const Iterator *iterator);

/* Makes a lua::Reciprocal (kernels/prelude/division.cuh), or 0 if the divisor has none. */
static Word reciprocal_of(int64_t divisor) {
  return (Word){.bits = divisor > 0 ? UINT64_MAX / (uint64_t)divisor : 0};
}

static void add_closure_words(Arguments *arguments, const Closure *closure) {
  const Function *function = closure->function;
  for (int i = 0; i < function->value_count + function->derived_count; i++)
    add_word(arguments, closure_value(closure, i));
  for (uint64_t left = function->divisors; left; left &= left - 1)
    add_word(arguments, reciprocal_of(closure_value(closure, __builtin_ctzll(left)).integer));
  for (int i = 0; i < function->input_count; i++) {
    add_word(arguments, (Word){.integer = closure->inputs[i]->length});
    add_iterator_words(arguments, closure->inputs[i]);
  }
  if (function->value_count + function->input_count == 0) add_word(arguments, (Word){0});
}

static void add_iterator_words(Arguments *arguments, const Iterator *iterator) {
  for (int i = 0; i < iterator_word_count(iterator); i++) add_word(arguments, iterator->words[i]);
  for (int i = 0; i < iterator->part_count; i++) add_iterator_words(arguments, iterator->parts[i]);
  if (iterator->closure) add_closure_words(arguments, iterator->closure);
}

Error *program_arguments(const Program *program, Arguments *arguments) {
  arguments->count = 0;
  for (int i = 0; i < program->part_count; i++) {
    const ProgramPart *part = &program->parts[i];
    if (part->kind == PART_WORD) add_word(arguments, part->word);
    if (part->kind == PART_ITERATOR) add_iterator_words(arguments, part->iterator);
    if (part->kind == PART_CLOSURE) add_closure_words(arguments, part->closure);
  }
  if (arguments->count <= PROGRAM_MAX_WORDS) return NULL;
  return error_new("the iterators and captured values need %d kernel arguments, and the limit is "
                   "%d; collect() a part of them first",
                   arguments->count, PROGRAM_MAX_WORDS);
}
