/* Points where control paths meet. A register that holds different values on the paths becomes a
 * variable, which each path assigns. The variable's type is the narrowest that covers them all. */
#pragma once

#include "bindings/translate/value.h"

/* A path into a merge point. Its jump is emitted later, since the conversions that it needs are
 * known only once all the paths are. */
typedef struct IncomingEdge {
  struct IncomingEdge *next;
  int block;
  Values values;
} IncomingEdge;

/* What one register holds at a merge point. `known` says whether any path has given it a value, and
 * `varies` whether the paths give different values. */
typedef struct Join {
  bool known, varies;
  Value value;
} Join;

typedef struct MergePoint {
  IncomingEdge *edges;
  /* These two are for the head of a loop, and are kept from pass to pass. */
  Join *assumed;   /* For each register, what the back edges have been seen to bring. */
  bool tests_last; /* Whether the loop makes its first trip before any test, as `repeat` does. */

  /* merge_enter sets these two. */
  Join *joins; /* One for each register. */
  int block;
} MergePoint;

/* Ends the current block with an edge to the merge point. */
void merge_add_edge(Translator *translator, MergePoint *merge, Values values);

/* Starts the block in which the paths meet, and fills in the registers' `values` there. */
void merge_enter(Translator *translator, MergePoint *merge, Values values);

/* Ends the current block with a jump back to a merge point that has been entered. Returns false if
 * the types assumed there were too narrow. They are then widened for another pass. */
bool merge_add_back_edge(Translator *translator, MergePoint *merge, Values values);
