/* Copies that gpush makes for itself, such as the one behind collect(). */
#pragma once

#include "kernels/runtime/job.h"

/* A job that copies all of `in` to the front of `out`. Its faults name the caller of `parent`. */
Job copy_job(const Job *parent, const Iterator *in, const Iterator *out);
