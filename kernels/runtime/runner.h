/* The one runner of all algorithms. */
#pragma once

#include "kernels/runtime/job.h"

/* Checks the job, plans it, loads all of its code, reserves all of its workspace, and only then
 * queues its steps. So an error of the kind ERROR_NO_MEMORY means that no operand has been changed,
 * and the job can be run again. */
Error *runner_run(Job *job);
