#include "bindings/translate/merge_point.h"

#include <string.h>

void junction_approach(Translator *translator, MergePoint *junction, Values values) {
  IncomingEdge *arrival = arena_allocate(&translator->arena, 1, sizeof *arrival);
  *arrival =
      (IncomingEdge){junction->arrivals, translator->block, values_new(translator, values.count)};
  memcpy(arrival->values.list, values.list, (size_t)values.count * sizeof(Value));
  junction->arrivals = arrival;
}

static bool is_same_type(Value a, Value b) {
  if (a.form != b.form || a.kinds != b.kinds) return false;
  return !(a.kinds & MAY_BE_NUMBER) || (a.numeric == b.numeric && a.cast == b.cast);
}

/* A test narrows a scalar's kinds on each of its ways, and leaves it the same value. */
static bool is_same_value(Value a, Value b) {
  if (a.form == FORM_SCALAR && a.tag != NO_STEP) b.kinds = a.kinds;
  return is_same_type(a, b) && a.tag == b.tag && a.number == b.number && a.probe == b.probe &&
         a.detail == b.detail && a.parent == b.parent;
}

static Value join_types(Value a, Value b) {
  if (a.form != FORM_SCALAR || b.form != FORM_SCALAR) return (Value){.form = FORM_UNUSABLE};
  if (!(a.kinds & MAY_BE_NUMBER)) {
    a.numeric = b.numeric;
    a.cast = b.cast;
  } else if (b.kinds & MAY_BE_NUMBER) {
    a.numeric = numeric_join(a.numeric, b.numeric);
    if (a.cast != b.cast) a.cast = numeric_scalar(a.numeric);
  }
  a.kinds |= b.kinds;
  a.name = NULL;
  return a;
}

static void join_varying(Join *join, Value value) {
  *join = (Join){true, true, join_types(join->known ? join->value : value, value)};
}

static void join_add(Join *join, Value value) {
  if (!join->known)
    *join = (Join){true, false, value};
  else if (!join->varies && is_same_value(join->value, value))
    join->value.kinds |= value.kinds;
  else
    join_varying(join, value);
}

static bool needs_variables(const Join *join) {
  return join->varies && join->value.form == FORM_SCALAR;
}

static void declare_variables(Translator *translator, Value *value, bool looped) {
  Scalar tag_type = value->kinds == MAY_BE_BOOLEAN ? SCALAR_BOOL : SCALAR_I32;
  value->tag = value->number = NO_STEP;
  if (kinds_are_mixed(value->kinds))
    value->tag = emit(translator, (Step){DO_VARIABLE, tag_type, .index = looped});
  if (value->kinds & MAY_BE_NUMBER)
    value->number =
        emit(translator, (Step){DO_VARIABLE, numeric_scalar(value->numeric), .index = looped});
}

/* Replaces a value's steps by copies that have the variables' types. */
static Value stage(Translator *translator, Value variables, Value value) {
  int tag = NO_STEP, number = NO_STEP;
  if (variables.tag != NO_STEP) {
    Scalar type = translator->code.steps[variables.tag].type;
    tag = emit_unary(translator, DO_COPY, type, value_tag(translator, value, type));
  }
  if (value.kinds & MAY_BE_NUMBER)
    number = emit_unary(translator, DO_COPY, numeric_scalar(variables.numeric),
                        value_as(translator, value, variables.numeric));
  return (Value){.tag = tag, .number = number};
}

static void assign(Translator *translator, int variable, int value) {
  if (value != NO_STEP) emit_binary(translator, DO_ASSIGN, SCALAR_BOOL, variable, value);
}

/* All values are copied before any is assigned, since a loop may swap its variables. */
static void jump(Translator *translator, const MergePoint *junction, Values values, int count) {
  Values staged = values_new(translator, count);
  const Join *joins = junction->joins;
  for (int i = 0; i < count; i++)
    if (needs_variables(&joins[i]))
      staged.list[i] = stage(translator, joins[i].value, values_at(values, i));
  for (int i = 0; i < count; i++) {
    if (!needs_variables(&joins[i])) continue;
    assign(translator, joins[i].value.tag, staged.list[i].tag);
    assign(translator, joins[i].value.number, staged.list[i].number);
  }
  emit(translator, (Step){DO_JUMP, .index = junction->block});
}

static Join join_register(Translator *translator, const MergePoint *junction, int index) {
  Join join = {0};
  for (const IncomingEdge *arrival = junction->arrivals; arrival; arrival = arrival->next)
    join_add(&join, values_at(arrival->values, index));
  bool looped = junction->assumed && junction->assumed[index].known;
  if (looped) join_varying(&join, junction->assumed[index].value);
  if (needs_variables(&join)) declare_variables(translator, &join.value, looped);
  return join;
}

void junction_enter(Translator *translator, MergePoint *junction, Values values) {
  const IncomingEdge *arrivals = junction->arrivals;
  if (!arrivals->next && !junction->assumed) {
    translator->block = arrivals->block;
    for (int i = 0; i < values.count; i++) values.list[i] = values_at(arrivals->values, i);
    return;
  }
  junction->block = translator->code.block_count++;
  junction->joins = arena_allocate(&translator->arena, (size_t)values.count, sizeof(Join));
  for (int i = 0; i < values.count; i++) {
    junction->joins[i] = join_register(translator, junction, i);
    values.list[i] = junction->joins[i].value;
  }
  for (const IncomingEdge *arrival = arrivals; arrival; arrival = arrival->next) {
    translator->block = arrival->block;
    jump(translator, junction, arrival->values, values.count);
  }
  translator->block = junction->block;
}

/* A variable that only forward paths were expected to assign has been narrowed on that belief. */
static bool foresaw(const MergePoint *junction, int index, Value value) {
  Value entered = junction->joins[index].value;
  if (entered.form == FORM_UNUSABLE) return true;
  if (junction->assumed[index].known) return is_same_type(join_types(entered, value), entered);
  return is_same_value(entered, value) && !(value.kinds & ~entered.kinds);
}

bool junction_return(Translator *translator, MergePoint *junction, Values values) {
  bool foreseen = true;
  for (int i = 0; i < values.count; i++) {
    if (foresaw(junction, i, values.list[i])) continue;
    join_varying(&junction->assumed[i], values.list[i]);
    foreseen = false;
  }
  if (foreseen) jump(translator, junction, values, values.count);
  return foreseen;
}
