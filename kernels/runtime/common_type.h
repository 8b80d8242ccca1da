/* The type in which the items of two inputs are compared with each other. */
#pragma once

#include "kernels/expr/type.h"

/* Each field gets the narrowest type that holds both sides' values exactly. If there is none, a
 * float and an integer meet in f64. */
Error *common_type(Type a, Type b, Type *common);
