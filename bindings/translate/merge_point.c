#include "bindings/translate/merge_point.h"

#include <string.h>

void merge_add_edge(Translator *translator, MergePoint *merge, Values values) {
  IncomingEdge *edge = arena_allocate(&translator->arena, 1, sizeof *edge);
  *edge = (IncomingEdge){merge->edges, translator->block, values_new(translator, values.count)};
  memcpy(edge->values.list, values.list, (size_t)values.count * sizeof(Value));
  merge->edges = edge;
}

static bool is_same_type(Value a, Value b) {
  if (a.category != b.category || a.tag_set != b.tag_set) return false;
  return !(a.tag_set & MAY_BE_NUMBER) || (a.numeric == b.numeric && a.cast == b.cast);
}

/* A test narrows a scalar's tag set on each of its paths, but the scalar is still the same
 * value. */
static bool is_same_value(Value a, Value b) {
  if (a.category == CATEGORY_SCALAR && a.tag != NO_STEP) b.tag_set = a.tag_set;
  return is_same_type(a, b) && a.tag == b.tag && a.number == b.number && a.probe == b.probe &&
         a.detail == b.detail && a.parent == b.parent;
}

static Value join_types(Value a, Value b) {
  if (a.category != CATEGORY_SCALAR || b.category != CATEGORY_SCALAR)
    return (Value){.category = CATEGORY_UNUSABLE};
  if (!(a.tag_set & MAY_BE_NUMBER)) {
    a.numeric = b.numeric;
    a.cast = b.cast;
  } else if (b.tag_set & MAY_BE_NUMBER) {
    a.numeric = numeric_join(a.numeric, b.numeric);
    if (a.cast != b.cast) a.cast = numeric_scalar(a.numeric);
  }
  a.tag_set |= b.tag_set;
  a.name = NULL;
  a.origin = (Origin){0};
  return a;
}

static void join_varying(Join *join, Value value) {
  *join = (Join){true, true, join_types(join->known ? join->value : value, value)};
}

static void join_add(Join *join, Value value) {
  if (!join->known)
    *join = (Join){true, false, value};
  else if (!join->varies && is_same_value(join->value, value))
    join->value.tag_set |= value.tag_set;
  else
    join_varying(join, value);
}

static bool needs_variables(const Join *join) {
  return join->varies && join->value.category == CATEGORY_SCALAR;
}

static void declare_variables(Translator *translator, Value *value, bool assigned_in_loop) {
  Scalar tag_type = value->tag_set == MAY_BE_BOOLEAN ? SCALAR_BOOL : SCALAR_I32;
  value->tag = value->number = NO_STEP;
  if (has_several_tags(value->tag_set))
    value->tag = emit(translator, (Step){DO_VARIABLE, tag_type, .index = assigned_in_loop});
  if (value->tag_set & MAY_BE_NUMBER)
    value->number = emit(
        translator, (Step){DO_VARIABLE, numeric_scalar(value->numeric), .index = assigned_in_loop});
}

/* Copies a value's tag and number, converted to the types of the variables that they are for. */
static Value copy_as_variables(Translator *translator, Value variables, Value value) {
  int tag = NO_STEP, number = NO_STEP;
  if (variables.tag != NO_STEP) {
    Scalar type = translator->code.steps[variables.tag].type;
    tag = emit_unary(translator, DO_COPY, type, value_tag(translator, value, type));
  }
  if (value.tag_set & MAY_BE_NUMBER)
    number = emit_unary(translator, DO_COPY, numeric_scalar(variables.numeric),
                        value_as(translator, value, variables.numeric));
  return (Value){.tag = tag, .number = number};
}

static void assign(Translator *translator, int variable, int value) {
  if (value != NO_STEP) emit_binary(translator, DO_ASSIGN, SCALAR_BOOL, variable, value);
}

/* All values are copied before any is assigned, since a loop may swap its variables. */
static void jump(Translator *translator, const MergePoint *merge, Values values, int count) {
  Values copies = values_new(translator, count);
  const Join *joins = merge->joins;
  for (int i = 0; i < count; i++)
    if (needs_variables(&joins[i]))
      copies.list[i] = copy_as_variables(translator, joins[i].value, values_at(values, i));
  for (int i = 0; i < count; i++) {
    if (!needs_variables(&joins[i])) continue;
    assign(translator, joins[i].value.tag, copies.list[i].tag);
    assign(translator, joins[i].value.number, copies.list[i].number);
  }
  emit(translator, (Step){DO_JUMP, .index = merge->block});
}

static Join join_register(Translator *translator, const MergePoint *merge, int index) {
  Join join = {0};
  for (const IncomingEdge *edge = merge->edges; edge; edge = edge->next)
    join_add(&join, values_at(edge->values, index));
  bool assigned_in_loop = merge->assumed && merge->assumed[index].known;
  if (assigned_in_loop) join_varying(&join, merge->assumed[index].value);
  if (needs_variables(&join)) declare_variables(translator, &join.value, assigned_in_loop);
  return join;
}

void merge_enter(Translator *translator, MergePoint *merge, Values values) {
  const IncomingEdge *edges = merge->edges;
  if (!edges->next && !merge->assumed) {
    translator->block = edges->block;
    for (int i = 0; i < values.count; i++) values.list[i] = values_at(edges->values, i);
    return;
  }
  merge->block = translator->code.block_count++;
  merge->joins = arena_allocate(&translator->arena, (size_t)values.count, sizeof(Join));
  for (int i = 0; i < values.count; i++) {
    merge->joins[i] = join_register(translator, merge, i);
    values.list[i] = merge->joins[i].value;
  }
  for (const IncomingEdge *edge = edges; edge; edge = edge->next) {
    translator->block = edge->block;
    jump(translator, merge, edge->values, values.count);
  }
  translator->block = merge->block;
}

/* Whether the value on a back edge agrees with what was assumed at the loop's head. A register that
 * the loop was not assumed to assign must be unchanged, since its integer bounds rely on that. */
static bool assumption_holds(const MergePoint *merge, int index, Value value) {
  Value entered = merge->joins[index].value;
  if (entered.category == CATEGORY_UNUSABLE) return true;
  if (merge->assumed[index].known) return is_same_type(join_types(entered, value), entered);
  return is_same_value(entered, value) && !(value.tag_set & ~entered.tag_set);
}

bool merge_add_back_edge(Translator *translator, MergePoint *merge, Values values) {
  bool holds = true;
  for (int i = 0; i < values.count; i++) {
    if (assumption_holds(merge, i, values.list[i])) continue;
    join_varying(&merge->assumed[i], values.list[i]);
    holds = false;
  }
  if (holds) jump(translator, merge, values, values.count);
  return holds;
}
