/* A plan is what an implementation makes of a job: programs, the steps that run them in order, and
 * the workspace that the steps need.
 *
 * Making a plan changes nothing else. Its addresses and epochs assume that the workspace is large
 * enough as it is. If it is not, the runner enlarges it and makes the plan again, so only a
 * program's words may depend on those addresses. */
#pragma once

#include "kernels/runtime/job.h"

enum { PLAN_MAX_PROGRAMS = 5, PLAN_MAX_STEPS = 96, PLAN_MAX_NODES = 8, STEP_MAX_WORDS = 6 };

typedef enum PlanStepKind {
  STEP_LAUNCH,    /* A kernel of a program for TARGET_DEVICE. */
  STEP_CALL,      /* The entry point of a program for CUB or the host. */
  STEP_SET_COUNT, /* A store to a count operand. */
} PlanStepKind;

/* A word of the program's Arguments that has its own value in one step, and 0 in the others. */
typedef struct StepWord {
  Word *place;
  Word value;
} StepWord;

typedef struct PlanStep {
  PlanStepKind kind;
  Program *program;
  const char *kernel;
  Launch launch;
  bool waits; /* For a call that waits for the device, as some of Thrust's do. */
  int64_t *count, value;
  int word_count;
  StepWord words[STEP_MAX_WORDS];
} PlanStep;

struct Plan {
  const Workspace *workspace;
  const Job *job; /* The one for which the plan is made. It may include others. */
  uint64_t call;  /* Identifies the job in a fault report. */
  WorkspaceNeeds needs;
  Error *error; /* Why the job cannot be planned. */
  int program_count, step_count, node_count;
  Program programs[PLAN_MAX_PROGRAMS];
  PlanStep steps[PLAN_MAX_STEPS];
  Iterator nodes[PLAN_MAX_NODES];
};

/* Fills the plan from the job's implementation. */
Error *plan_make(Plan *plan, const Job *job, uint64_t call);

/* Adds the steps of another job, whose `length` must be set. That job is not checked. */
void plan_include(Plan *plan, const Job *job);

/* Makes the plan fail with `error`, unless it has failed already. */
void plan_fail(Plan *plan, Error *error);

/* Begins a program from the file in the algorithm's folder that is named after `source` and the
 * job's target, such as scan_device.cuh. Its `Arguments` has each operand under the operand's name,
 * `length`, and `capacity` if the algorithm's results are counted. An input with ITEMS_COMMON adds
 * its length as `second_length`, and the common type as `Key`. */
Program *plan_program(Plan *plan, const Job *job, const char *source);

/* The program's type `Total`, in which the job's target accumulates. It gives the same results as
 * the job's `total`, and may be narrower or wider. */
Type plan_total(const Job *job);

/* Whether a job whose total is an i64 can join any `items` of its items in an i32, which takes half
 * the instructions. */
bool plan_subtotal_fits_i32(const Job *job, int items);

/* Makes the plan fail if one launch has too many tiles: a grid and a kernel number them in an int.
 * plan_launch and step_look_back check their own. */
void plan_check_tiles(Plan *plan, int64_t tiles);

/* Each of these adds one step. */
PlanStep *plan_launch(Plan *plan, Program *program, const char *kernel, Launch launch);
PlanStep *plan_call(Plan *plan, Program *program);
void plan_set_count(Plan *plan, const Job *job, int operand, int64_t value);

/* A ready-made implementation for CUB or the host. Use it if the source file is named after the
 * algorithm, and needs no more than plan_program declares. */
void plan_entry_call(Plan *plan, const Job *job);

/* Scratch that no other part of the plan uses. It holds whatever earlier jobs left there. */
void *plan_scratch(Plan *plan, int64_t bytes);
const Iterator *plan_scratch_buffer(Plan *plan, Type type, int64_t length);

/* Keeps a copy of a node for as long as the plan. Its list of parts must live as long. */
const Iterator *plan_iterator(Plan *plan, Iterator node);

/* The job, with a transform that is its operand 0 giving its results straight in `type`. That must
 * change no result: `type` holds the items exactly, or the job converts them to it anyway. Any
 * other operand 0 stays as it is. */
Job plan_retype_input(Plan *plan, const Job *job, Type type);

/* The same, for the narrowest type that holds the items. */
Job plan_narrow_input(Plan *plan, const Job *job);

/* The same, for the job's total if that is narrower still. */
Job plan_narrow_terms(Plan *plan, const Job *job);

/* A counter that is zero. Every launch that uses it must leave it at zero. */
uint64_t *plan_self_clearing_counter(const Plan *plan);

/* Two counters that jobs use in turn, for a count that one launch adds to and later launches read.
 * None of those launches can safely clear `current`, which starts at zero. Instead the job must
 * clear `next`, which is the following job's `current`. */
typedef struct AlternatingCounters {
  uint64_t *current, *next;
} AlternatingCounters;
AlternatingCounters plan_alternating_counters(Plan *plan);

/* How many SMs a cooperative launch may fill. It starts only once all its blocks fit, so it leaves
 * half of the SMs to a side stream's kernel, which may be persistent. */
int plan_cooperating_sms(const Plan *plan);

/* Gives a program the arguments of begin_grid_barrier (kernels/device/grid_barrier.cuh), for one
 * launch. */
void program_grid_barrier(Plan *plan, Program *program);

/* These give a step an argument of its own, and declare it in the step's program if it is new. */
void step_integer(PlanStep *step, const char *name, int64_t value);
void step_pointer(PlanStep *step, const char *declared, const char *name, void *pointer);

/* Gives a launch the arguments `descriptors` and `epoch` of kernels/device/look_back.cuh, for
 * tiles whose totals have `total_bytes`. */
void step_look_back(Plan *plan, PlanStep *step, int64_t tiles, int total_bytes);
