/* The choices of the scheduler. They depend on GPUSH_SIMT_SEED and on nothing else. */
#pragma once

unsigned chance_below(unsigned limit);
