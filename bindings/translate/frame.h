/* The translation of one call of a Lua function, and of its control flow.
 *
 * Instructions are visited in order, so every jump is seen before its target, except a loop's back
 * edge. A loop is therefore entered with an assumption about the types of its variables. If the
 * back edge brings a wider type, the assumption is widened and the function is translated again.
 * Types only widen, so the passes end. */
#pragma once

#include "bindings/translate/merge_point.h"

/* More than a function's own registers, since a call with a variable number of results goes past
 * those. */
enum { FRAME_REGISTERS = 384 };

typedef struct Frame {
  Translator *translator;
  struct Frame *caller;
  Value function;
  const Prototype *prototype;
  Values arguments;
  Value *registers;
  int top; /* The register after the results of the latest call with a variable number of them. */
  int pc;
  bool reachable, must_repeat;
  MergePoint *merge_points; /* One for each instruction. */
  MergePoint exit;
  int result_count;
} Frame;

/* Translates a call of any value. Returns false if the call never returns. */
bool frame_call(Translator *translator, Value function, Values arguments, Values *results);

/* Returns `index`, which comes from the bytecode, and refuses the function unless 0 <= index <
 * count. Lua's compiler makes only valid indices, but its loader checks nothing. */
int frame_index(const Frame *frame, int index, int count);

/* Argument `index`, from 0, or nil if it is missing. */
Value frame_argument(const Frame *frame, int index);

/* Ends the current path by going to the instruction at `target`. */
void frame_jump(Frame *frame, int target);

void frame_return(Frame *frame, Values results);

/* The two outcomes of a branch. frame_fork splits the current path on a bool step. frame_take
 * starts the path of one outcome, or returns false if that outcome is impossible. frame_jump ends
 * the path. */
typedef struct Fork {
  int blocks[2]; /* Indexed by the outcome; -1 for one that is impossible. */
} Fork;

Fork frame_fork(Frame *frame, int condition);
bool frame_take(Frame *frame, Fork fork, bool outcome);

/* These translate the instruction at frame->pc. They are in instructions.c and, for the numeric
 * `for`, in loops.c. */
void instruction_translate(Frame *frame);
void loop_prepare(Frame *frame, const Instruction *instruction);
void loop_repeat(Frame *frame, const Instruction *instruction);
