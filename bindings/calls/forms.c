#include "bindings/calls/forms.h"

#include "bindings/calls/call.h"
#include "bindings/core/arguments.h"
#include "kernels/support/integers.h"

#include <assert.h>
#include <string.h>

int count_forms(Forms forms) {
  int count = 1;
  while (forms[count] && strcmp(forms[count]->name, forms[0]->name) == 0) count++;
  return count;
}

void drop_trailing_nils(lua_State *L) {
  while (lua_gettop(L) > 0 && lua_isnil(L, -1)) lua_pop(L, 1);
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

/* The names of a function's options, each with the first form that has it. */
typedef struct Options {
  int count;
  const char *names[3 * MAX_OPERANDS];
  const Algorithm *forms[3 * MAX_OPERANDS];
} Options;

static void add_option(Options *options, const char *name, const Algorithm *form) {
  for (int i = 0; i < options->count; i++)
    if (strcmp(options->names[i], name) == 0) return;
  assert(options->count + 1 < COUNT_OF(options->names));
  options->names[options->count] = name;
  options->forms[options->count++] = form;
}

static void add_options(Options *options, const Algorithm *form) {
  FOR_EACH_OPERAND(i, form) {
    const Operand *operand = &form->operands[i];
    if (operand->option) add_option(options, operand->option, form);
    if (operand->default_output == DEFAULT_NEW_BUFFER_OR_IN_PLACE)
      add_option(options, "inplace", form);
  }
}

/* The other forms' options are listed too, so that the error for one can say what it goes with. */
static void list_options(Options *known, Forms forms, const Algorithm *algorithm) {
  static const char *const common[] = {CALL_OPTIONS};
  add_options(known, algorithm);
  for (int i = count_forms(forms) - 1; i >= 0; i--)
    if (forms[i] != algorithm) add_options(known, forms[i]);
  for (int i = 0; i < COUNT_OF(common); i++) add_option(known, common[i], algorithm);
}

int check_arguments(lua_State *L, Forms forms, const Algorithm *algorithm) {
  int required = 0, count = 0, last = lua_gettop(L);
  FOR_EACH_OPERAND(i, algorithm) {
    const Operand *operand = &algorithm->operands[i];
    count = (int)max_of(count, operand->position + (operand->kind == OPERAND_SEQUENCE));
    if (!operand->is_optional) required = (int)max_of(required, operand->position);
  }
  Options known = {0};
  if (last > required && lua_istable(L, last)) list_options(&known, forms, algorithm);
  if (algorithm->why_not_in_place && lua_istable(L, count + 1) &&
      push_option(L, count + 1, "inplace"))
    raise_error(L, "there is no option 'inplace': %s", algorithm->why_not_in_place);
  expect_options(L, required, count, known.names);
  for (int i = 0; i < known.count; i++) {
    if (known.forms[i] == algorithm || !push_option(L, count + 1, known.names[i])) continue;
    if (algorithm == forms[0])
      raise_error(L, "%s needs %s", known.names[i], choosing_operand(known.forms[i])->what);
    raise_error(L, "%s does not go with %s", known.names[i], choosing_operand(algorithm)->what);
  }
  return count + 1;
}
