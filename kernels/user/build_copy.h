/* The functions `copy` and `release` of a UserBuild whose context is an Assembled. */
#pragma once

#include "kernels/jit/compiler.h"

const UserBuild *build_copy(const UserBuild *user);
void build_release(const UserBuild *copy);
