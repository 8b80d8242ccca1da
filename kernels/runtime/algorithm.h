/* A row of the algorithm table (kernels/algorithms/registry.c): an algorithm described as data.
 *
 * The Lua binding reads the row to find the arguments and make the results. The runner reads it to
 * check a call, to count its traffic, and to pass the operands to the run-time sources.
 *
 * One Lua function may have several forms, such as reduce with and without `segments`. Each is a
 * row with the function's name. The plain form comes first, and each other has an operand that
 * `chooses_form`. */
#pragma once

#include "kernels/expr/program.h"

typedef enum OperandKind {
  OPERAND_NONE,       /* Ends the list. */
  OPERAND_INPUT,      /* An iterator that is read. */
  OPERAND_OUTPUT,     /* An iterator that is written. */
  OPERAND_VALUE,      /* One item, passed as a constant iterator. */
  OPERAND_SEQUENCE,   /* A start and a step, passed as a counting iterator. */
  OPERAND_RANGES,     /* One side of a batched copy. */
  OPERAND_SEGMENTS,   /* Offsets, or one length for all segments, passed as a counting iterator. */
  OPERAND_PREDICATE,  /* A function from an item to a boolean. */
  OPERAND_COMPARATOR, /* A function from two items to a boolean. */
  OPERAND_OPERATOR,   /* "sum", "min", "max", or a function from two totals to a total. */
  OPERAND_NUMBER,     /* An f64 that is not negative. */
  OPERAND_LIMIT,      /* The most items that LENGTH_LIMITED outputs get. */
  OPERAND_FLAG,       /* true or false, as 1 or 0. */
  OPERAND_CHOICE,     /* One of some names, as its number from 1; or 0. */
  OPERAND_COUNT,      /* An i64 on the device that the algorithm writes. */
} OperandKind;

/* How long an iterator operand is. The job's length is that of its shortest LENGTH_ANY input,
 * plus that of any LENGTH_ADDED input. */
typedef enum LengthRule {
  LENGTH_ANY,
  LENGTH_SAME,    /* An input has the job's length. An output has at least that length. */
  LENGTH_ADDED,   /* An input whose items the job has besides those of operand 0. */
  LENGTH_OWN,     /* An input that is searched. Its length has no bearing on the job's. */
  LENGTH_LIMITED, /* An output that gets the job's length of items, or the limit if that is less. */
  LENGTH_ONE,     /* An output that gets one item. */
  LENGTH_PER_SEGMENT, /* An output that gets one item for each segment, or as many as the limit. */
  LENGTH_COUNTED,     /* An output that gets as many items as its count operand says. */
  LENGTH_EDGES,       /* An input of the edges of bins. The caller may give their number instead. */
  LENGTH_BINS,        /* An output that gets an item for each of those bins. */
} LengthRule;

/* The type of the items that an output gets, or that a value or an input must have. */
typedef enum ItemRule {
  ITEMS_OF_INPUT,  /* The type of the operand `source`. An input may have any type. */
  ITEMS_OF_OUTPUT, /* The type of the operand `length_from`. */
  ITEMS_TOTAL,     /* The type in which the operator accumulates. */
  ITEMS_COMMON,    /* The type to which this input and operand 0 are both converted. */
  ITEMS_I64,
  ITEMS_NUMBERS, /* For an input: any scalar type but bool. For a value: an i64 or an f64. */
  ITEMS_SCALARS, /* For an input: any scalar type. */
} ItemRule;

/* Where an output goes if the caller names none. */
typedef enum DefaultOutput {
  DEFAULT_NEW_BUFFER,
  DEFAULT_NEW_BUFFER_OR_IN_PLACE, /* Operand 0 if the option `inplace` is true. */
  DEFAULT_IN_PLACE,               /* The operand `source`. */
} DefaultOutput;

/* How the outputs may share memory with the inputs. */
typedef enum Aliasing {
  ALIAS_NONE,
  ALIAS_WHOLE,          /* The first output may be exactly operand 0. */
  ALIAS_SAME_POSITION,  /* An item may be written where the item at its position was read. */
  ALIAS_SOURCES,        /* Each output may be exactly its `source`. */
  ALIAS_SOURCES_OR_ANY, /* Likewise, and the first output may overlap anything that is read. */
} Aliasing;

typedef struct Operand {
  OperandKind kind;
  const char *name;   /* Its name as a member of `Arguments` in the run-time sources. */
  const char *what;   /* What errors call it, such as "the input". */
  const char *noun;   /* What errors call one of its items, such as "flag". */
  int position;       /* Its position among the Lua arguments, from 1; or 0. */
  const char *option; /* The Lua option that gives it; or NULL. Several outputs share "out". */
  bool is_optional;
  bool chooses_form;     /* A call that gives this operand gets this row, and not the plain form. */
  bool is_read_apart;    /* For an input: several threads read an item, so no output may overlap. */
  bool is_order;         /* For a comparator: it orders items, and does not just test them. */
  bool is_on_by_default; /* For a flag. */
  const char *const *choices; /* For a choice: its names, and then NULL. */
  /* A constant that tells the sources whether the operand was given, or a flag's value; or NULL. */
  const char *presence;

  LengthRule length;
  bool may_be_unbounded; /* If unbounded, it takes the length of the operand `length_from`. */
  int length_from;
  /* The index of the count operand: for LENGTH_COUNTED, or for an input of which only that many
   * items need be read. */
  int count;
  int source; /* For an output: the input whose items it gets. It exists only if that does. */
  ItemRule items;
  DefaultOutput default_output;
} Operand;

/* The first fields of some common operands. They use the names that segments.cuh, keys.cuh,
 * operators.cuh and fold.cuh in kernels/prelude expect. */
#define MAIN_INPUT OPERAND_INPUT, "in", "the input", .position = 1
#define OUT_OPTION(name) OPERAND_OUTPUT, name, "out", .option = "out", .is_optional = true
#define FLAG_OPTION(name) OPERAND_FLAG, name, name, .option = (name), .is_optional = true
#define SEGMENTS_OPTION                                                                            \
  OPERAND_SEGMENTS, "segments", "segments", .option = "segments", .chooses_form = true,            \
                                            .is_read_apart = true, .length = LENGTH_OWN
#define OPTIONAL_COMPARATOR(what)                                                                  \
  OPERAND_COMPARATOR, "function", what, .is_optional = true, .presence = "HAS_FUNCTION"
#define EQUAL_OPTION(keys)                                                                         \
  OPERAND_COMPARATOR, "equal", "equal", .option = "equal", .is_optional = true,                    \
                                        .presence = "HAS_EQUAL", .source = (keys)
#define OPERATOR_AT(place)                                                                         \
  OPERAND_OPERATOR, "function", "the operator", .position = (place), .is_optional = true,          \
                                                .presence = "HAS_FUNCTION"
#define FOLD_OPERATOR OPERATOR_AT(2)
#define FOLD_INIT                                                                                  \
  OPERAND_VALUE, "init", "init", .option = "init", .is_optional = true, .presence = "HAS_INIT",    \
                                 .items = ITEMS_TOTAL

typedef enum ResultKind {
  RESULT_NONE,     /* Ends the list. */
  RESULT_OUTPUT,   /* The whole output. */
  RESULT_FRONT,    /* The output's first items, as many as the job writes. */
  RESULT_COUNTED,  /* The output's first `count` items. */
  RESULT_REST,     /* The items after those, up to the job's length, read backwards. */
  RESULT_ITEM,     /* The output's item as a Lua value; or the output, if the caller named it. */
  RESULT_POSITION, /* As RESULT_ITEM, but a position that is the job's length becomes nil. */
  RESULT_MISMATCH, /* true if `count` is negative; else false and `count`. */
} ResultKind;

/* What the Lua function returns. `output` and `count` are indices of operands. An output that does
 * not exist gives no result. */
typedef struct Result {
  ResultKind kind;
  int output, count;
} Result;

enum { MAX_OPERANDS = 10, MAX_RESULTS = 3 };

typedef struct Footprint Footprint;
typedef struct Job Job;
typedef struct Plan Plan;

/* An implementation. It adds the job's steps to the plan, and has no other effect. */
typedef void Planner(Plan *plan, const Job *job);

typedef struct Algorithm {
  const char *name;   /* The name of the Lua function. */
  const char *folder; /* The folder of its run-time sources, under kernels/. */

  /* Operand 0 is the main input: functions take its items, and most outputs get its type. The
   * binding takes the operands in this order. */
  Operand operands[MAX_OPERANDS];
  Result results[MAX_RESULTS];
  Aliasing aliasing;
  const char *why_not_in_place; /* The reason in the error for the option `inplace`; or NULL. */
  bool runs_when_empty;         /* It writes a result even for an input of no items. */
  bool has_own_binding;

  /* Optional. Checks what the row cannot express, and may change the job's `aliasing`. */
  Error *(*check)(Job *job);

  /* Optional. Counts the traffic of a queued job, where the operands' lengths do not give it. */
  Error *(*count_traffic)(const Job *job);

  /* For an algorithm with OPERAND_RANGES. Adds the memory of those operands to a footprint. */
  void (*add_ranges)(const Job *job, Footprint *footprint);

  /* One implementation for each target. If TARGET_DEVICE has none, a GPU uses TARGET_CUB's. */
  Planner *implementations[TARGET_COUNT];
} Algorithm;

#define FOR_EACH_OPERAND(i, algorithm)                                                             \
  for (int(i) = 0; (i) < MAX_OPERANDS && (algorithm)->operands[i].kind != OPERAND_NONE; (i)++)
