#include "bindings/calls/forms.h"

#include "bindings/calls/call.h"
#include "bindings/core/arguments.h"
#include "kernels/support/integers.h"

#include <string.h>

int count_forms(Forms forms) {
  int count = 1;
  while (forms[count] && strcmp(forms[count]->name, forms[0]->name) == 0) count++;
  return count;
}

static const Operand *choosing_operand(const Algorithm *form) {
  const Operand *operand = form->operands;
  while (!operand->chooses_form) operand++;
  return operand;
}

/* The options are the last argument. A table in the place of a choosing argument is the options. */
static bool is_given(lua_State *L, const Operand *operand) {
  int last = lua_gettop(L);
  if (operand->position)
    return !lua_isnoneornil(L, operand->position) && !lua_istable(L, operand->position);
  bool has_option = last > 1 && lua_istable(L, last) && push_option(L, last, operand->option);
  lua_settop(L, last);
  return has_option;
}

const Algorithm *choose_form(lua_State *L, Forms forms) {
  const Algorithm *chosen = forms[0];
  for (int i = count_forms(forms) - 1; i > 0; i--) {
    if (!is_given(L, choosing_operand(forms[i]))) continue;
    if (chosen != forms[0])
      raise_error(L, "give %s or %s, not both", choosing_operand(forms[i])->what,
                  choosing_operand(chosen)->what);
    chosen = forms[i];
  }
  return chosen;
}

bool is_given_by_out(const Operand *operand) {
  return operand->kind == OPERAND_OUTPUT && operand->option && strcmp(operand->option, "out") == 0;
}

/* The options that choose other forms are known too, so that a misspelling of one is recognised. */
int check_arguments(lua_State *L, Forms forms, const Algorithm *algorithm) {
  static const char *const common[] = {CALL_OPTIONS, NULL};
  const char *known[2 * MAX_OPERANDS + COUNT_OF(common)];
  int required = 0, count = 0, known_count = 0, outputs = 0;
  FOR_EACH_OPERAND(i, algorithm) {
    const Operand *operand = &algorithm->operands[i];
    count = (int)max_of(count, operand->position + (operand->kind == OPERAND_SEQUENCE));
    if (!operand->is_optional) required = (int)max_of(required, operand->position);
    bool is_further_output = is_given_by_out(operand) && outputs++ > 0;
    if (operand->option && !is_further_output) known[known_count++] = operand->option;
    if (operand->default_output == DEFAULT_NEW_BUFFER_OR_IN_PLACE) known[known_count++] = "inplace";
  }
  for (int i = 1, form_count = count_forms(forms); i < form_count; i++) {
    const char *option = choosing_operand(forms[i])->option;
    if (option && forms[i] != algorithm) known[known_count++] = option;
  }
  memcpy(known + known_count, common, sizeof common);
  if (algorithm->why_not_in_place && lua_istable(L, count + 1) &&
      push_option(L, count + 1, "inplace"))
    raise_error(L, "there is no option 'inplace': %s", algorithm->why_not_in_place);
  expect_options(L, required, count, known);
  return count + 1;
}
