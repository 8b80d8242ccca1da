/* Where paths meet. A register that holds different values on them becomes a variable, which each
 * path assigns; its type is the join of theirs. */
#pragma once

#include "bindings/translate/value.h"

/* A path that has not been given its jump yet: the conversions it needs are not known until all
 * paths to its target are. */
typedef struct IncomingEdge {
  struct IncomingEdge *next;
  int block;
  Values values;
} IncomingEdge;

/* One register at a junction. */
typedef struct Join {
  bool known, varies;
  Value value;
} Join;

typedef struct MergePoint {
  IncomingEdge *arrivals;
  /* For the head of a loop: what its back edges have been seen to bring. This outlives a pass. */
  Join *assumed;
  bool tests_last; /* So its first trip comes before any jump back. This outlives a pass too. */
  Join *joins;     /* Once entered. */
  int block;
} MergePoint;

/* Ends the current block with a path to the junction. */
void junction_approach(Translator *translator, MergePoint *junction, Values values);

/* Starts a block where the paths meet, and fills in `values`. */
void junction_enter(Translator *translator, MergePoint *junction, Values values);

/* Ends the current block with a jump back to a junction that has been entered. False if that was
 * entered with too narrow a guess, which has now been widened for another pass. */
bool junction_return(Translator *translator, MergePoint *junction, Values values);
