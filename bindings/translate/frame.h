/* One call of a Lua function, and the flow of control within it.
 *
 * Instructions are visited in order, which puts every path before its target except a loop's way
 * back. A loop is entered with a guess at its variables; if the way back proves the guess too
 * narrow, the function is translated again with a wider one. Types only widen, so this ends. */
#pragma once

#include "bindings/translate/merge_point.h"

/* Calls with an open number of results go beyond a function's own registers. */
enum { FRAME_REGISTERS = 384 };

typedef struct Frame {
  Translator *translator;
  struct Frame *caller;
  Value function;
  const Prototype *prototype;
  Values arguments;
  Value *registers;
  int top; /* Past the results of the latest call with an open number of them. */
  int pc;
  bool reachable, must_repeat;
  MergePoint *junctions; /* By instruction. */
  MergePoint exit;
  int result_count;
} Frame;

/* Calls any value. False if the call never returns. */
bool frame_call(Translator *translator, Value function, Values arguments, Values *results);

/* Gives `index`, which the bytecode supplied, if it is from 0 to below `count`. Lua's compiler
 * makes no other, but its loader checks nothing. */
int frame_index(const Frame *frame, int index, int count);

/* Ends the current path by going to the instruction at `target`. */
void frame_jump(Frame *frame, int target);

void frame_return(Frame *frame, Values results);

/* Splits the path on a bool step. Each way is then started with frame_take, which is false if it
 * cannot be taken, and ended with frame_jump. */
typedef struct Fork {
  int blocks[2]; /* For false and true; -1 if that cannot happen. */
} Fork;

Fork frame_fork(Frame *frame, int condition);
bool frame_take(Frame *frame, Fork fork, bool way);

/* Translates the instruction at frame->pc: instructions.c, and loops.c for the numeric `for`. */
void instruction_translate(Frame *frame);
void loop_prepare(Frame *frame, const Instruction *instruction);
void loop_repeat(Frame *frame, const Instruction *instruction);
