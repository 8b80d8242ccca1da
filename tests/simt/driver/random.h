/* Random numbers for the scheduler. They depend only on GPUSH_SIMT_SEED. */
#pragma once

unsigned random_below(unsigned limit);
