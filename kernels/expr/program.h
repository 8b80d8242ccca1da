/* A program: one run-time source file, joined with the iterators, functions and constants of one
 * call. Describing a program costs no text and no allocation, so that a repeated call stays cheap.
 *
 * The source file sees each constant, a type for each iterator and function (`in` has type `In`),
 * and `struct Arguments`, with a member for each word, iterator and function. Since that struct and
 * the words that fill it come from one list, they cannot disagree. */
#pragma once

#include "kernels/expr/iterator_facts.h"
#include "kernels/support/text.h"

/* Where a program runs. Beside each target are its source file and compiler. */
typedef enum Target {
  TARGET_HOST,   /* NAME_host.hpp, by the system's C++ compiler */
  TARGET_DEVICE, /* NAME_device.cuh, by NVRTC */
  TARGET_CUB,    /* NAME_cub.cuh, by nvcc */
  TARGET_COUNT,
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

/* Every GPU allows 4 KiB of kernel parameters. The words may take 3.5 KiB, which leaves the rest
 * for CUB's own parameters. */
enum { PROGRAM_MAX_PARTS = 64, PROGRAM_MAX_WORDS = 448 };

/* NVRTC's compile time grows with the number of inlined copies of a function, and a kernel can have
 * over a hundred. A function is inlined if its cost is low, or that of all its copies is. */
enum { ALWAYS_INLINED_COST = 32, MAX_COST_OF_COPIES = 2048 };

typedef struct Program {
  Target target;
  const char *folder, *name; /* The source file is kernels/FOLDER/NAME_TARGET.cuh, or .hpp. */
  const char *title;         /* What a notice calls the program: its algorithm's name. */
  const Iterator *subject;   /* The iterator whose type a notice names, or NULL. */
  const char *cccl;          /* For TARGET_CUB: CCCL's folder, or NULL for the default. */
  int thread_items;          /* About how many copies of each function a kernel inlines, or 0. */
  bool fills_tables;         /* Its kernels call fill_tables (kernels/device/byte_table.cuh). */
  bool loads_late;           /* Its kernels may skip loads that a function does not need. */
  bool splits_compile; /* It has several large functions, which NVRTC optimizes in parallel. */
  /* Its counting iterators rise by one, from a multiple of the vector's length. */
  bool has_aligned_counters;
  int part_count;
  ProgramPart parts[PROGRAM_MAX_PARTS];
} Program;

typedef struct Arguments {
  int count;
  Word words[PROGRAM_MAX_WORDS];
} Arguments;

/* These keep pointers to the names, iterators and closures that they are given. */
void program_begin(Program *program, Target target, const char *folder, const char *name);
void program_constant(Program *program, const char *name, int value);
void program_type(Program *program, const char *name, Type type);
void program_integer(Program *program, const char *name, int64_t value);
void program_number(Program *program, const char *name, double value);
void program_pointer(Program *program, const char *declared, const char *name, void *pointer);
void program_iterator(Program *program, const char *name, const Iterator *iterator);
void program_closure(Program *program, const char *name, const Closure *closure);

/* Returns where the value of the word `name` is kept. If the program has no such word yet, this
 * adds it with the value 0. */
Word *program_word(Program *program, const char *declared, const char *name);

/* A program's shape is all that decides its source: everything but the values of its words. */
Digest program_shape(const Program *program);

/* Packs the words of the program, its iterators and its closures in the order of the generated
 * struct's members. */
Error *program_arguments(const Program *program, Arguments *arguments);

/* Appends the generated part of the source, which names the other files in #include lines. */
void program_write(const Program *program, Text *source);
