/* A program: one run-time source file, joined with the iterators, functions and constants of one
 * call. Describing one costs no text and no allocation, so that a repeated call stays cheap.
 *
 * The source file sees each constant, a type for each iterator and function (`in` has type `In`),
 * and `struct Arguments`, with a member for everything but the constants. Since that struct and the
 * words that fill it come from one list, they cannot disagree. */
#pragma once

#include "kernels/expr/iterator.h"
#include "kernels/support/text.h"

typedef enum Target {
  TARGET_HOST,   /* kernels/host, by the system's C++ compiler */
  TARGET_DEVICE, /* kernels/device, by NVRTC */
  TARGET_CUB,    /* kernels/cub, by nvcc */
} Target;

typedef enum PartKind {
  PART_CONSTANT,
  PART_TYPE,
  PART_WORD,
  PART_ITERATOR,
  PART_CLOSURE,
} PartKind;

typedef struct ProgramPart {
  PartKind kind;
  const char *name;
  const char *declared; /* The C++ type of a word. */
  Word word;
  Type type;
  const Iterator *iterator;
  const Closure *closure;
} ProgramPart;

/* The words fill the 4 KiB that every GPU allows for a kernel's parameters, less room for CUB's. */
enum { PROGRAM_MAX_PARTS = 32, PROGRAM_MAX_WORDS = 448 };

typedef struct Program {
  Target target;
  const char *folder, *name; /* The source file is kernels/FOLDER/NAME_TARGET.cuh, or .hpp. */
  const char *cccl;          /* For TARGET_CUB: a folder, or NULL for the default. */
  int part_count;
  ProgramPart parts[PROGRAM_MAX_PARTS];
} Program;

typedef struct Arguments {
  int count;
  Word words[PROGRAM_MAX_WORDS];
} Arguments;

/* Names are kept by reference. */
void program_begin(Program *program, Target target, const char *folder, const char *name);
void program_constant(Program *program, const char *name, int value);
void program_type(Program *program, const char *name, Type type);
void program_integer(Program *program, const char *name, int64_t value);
void program_number(Program *program, const char *name, double value);
void program_pointer(Program *program, const char *declared, const char *name, void *pointer);
void program_iterator(Program *program, const char *name, const Iterator *iterator);
void program_closure(Program *program, const char *name, const Closure *closure);

/* Declares HAS_FUNCTION, and `function` unless the closure is NULL. */
void program_optional_function(Program *program, const Closure *closure);

/* Equal for two programs exactly when their source is. */
Digest program_shape(const Program *program);

Error *program_arguments(const Program *program, Arguments *arguments);

/* Appends the generated part of the source: it includes the files that it needs by name. */
void program_write(const Program *program, Text *source);
