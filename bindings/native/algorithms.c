/* The embedded Lua's module "algorithms": the algorithm table as Lua data. It is a list of {name,
 * has_own_kernels, operands}, and an operand is {kind, name, position, option, is_optional,
 * is_scalar, chooses_form}. */
#include "bindings/core/api.h"
#include "bindings/core/fields.h"
#include "kernels/algorithms/registry.h"

static void push_operand(lua_State *L, const Operand *operand) {
  static const char *const kinds[] = {
      [OPERAND_INPUT] = "input",         [OPERAND_OUTPUT] = "output",
      [OPERAND_LIMIT] = "limit",         [OPERAND_FLAG] = "flag",
      [OPERAND_CHOICE] = "choice",       [OPERAND_VALUE] = "value",
      [OPERAND_SEQUENCE] = "sequence",   [OPERAND_RANGES] = "ranges",
      [OPERAND_PREDICATE] = "predicate", [OPERAND_COMPARATOR] = "comparator",
      [OPERAND_OPERATOR] = "operator",   [OPERAND_NUMBER] = "number",
      [OPERAND_COUNT] = "count",         [OPERAND_SEGMENTS] = "segments"};
  lua_newtable(L);
  set_string(L, "kind", operand->length == LENGTH_EDGES ? "bins" : kinds[operand->kind]);
  set_string(L, "name", operand->name);
  if (operand->position) set_integer(L, "position", operand->position);
  if (operand->option) set_string(L, "option", operand->option);
  set_boolean(L, "is_scalar", operand->items == ITEMS_NUMBERS || operand->items == ITEMS_SCALARS);
  set_boolean(L, "chooses_form", operand->chooses_form);
  set_boolean(L, "is_optional", operand->is_optional);
}

int open_algorithms(lua_State *L) {
  lua_newtable(L);
  for (int row = 0; algorithms[row]; row++) {
    lua_newtable(L);
    set_string(L, "name", algorithms[row]->name);
    set_boolean(L, "has_own_kernels", algorithms[row]->implementations[TARGET_DEVICE] != NULL);
    lua_newtable(L);
    FOR_EACH_OPERAND(i, algorithms[row]) {
      push_operand(L, &algorithms[row]->operands[i]);
      lua_rawseti(L, -2, i + 1);
    }
    lua_setfield(L, -2, "operands");
    lua_rawseti(L, -2, row + 1);
  }
  return 1;
}
