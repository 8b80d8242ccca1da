/* Runs a launch: decides which blocks are resident, and whose turn it is. */
#pragma once

#include "tests/simt/driver/block.h"

/* Returns when every thread has finished. A deadlock is reported, and ends the process. */
void grid_run(const Grid *grid);
