/* Finds device functions that are valid Lua, but almost surely not what their writer meant. */
#pragma once

#include "bindings/translate/translator.h"
#include "kernels/runtime/algorithm.h"

/* Warns of each nil that the translation compares. The values of its probes are on the stack from
 * the index `probed_at` on, and the table of their keys is just below. */
void warn_of_compared_nils(lua_State *L, const Translation *translation, int probed_at);

/* Refuses, or warns of, a comparator or an operator over tuples that takes the left item's fields
 * for the two items. */
void check_reads_both_items(lua_State *L, const Operand *operand, const Function *function);
