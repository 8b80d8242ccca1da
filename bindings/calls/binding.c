#include "bindings/calls/binding.h"

#include "bindings/calls/closure.h"
#include "bindings/calls/forms.h"
#include "bindings/calls/mistakes.h"
#include "bindings/calls/results.h"
#include "bindings/calls/segments.h"
#include "bindings/core/extra_run.h"
#include "bindings/handles/buffer.h"
#include "bindings/handles/counting.h"
#include "bindings/handles/handle_arguments.h"
#include "bindings/handles/iterators.h"
#include "bindings/translate/expression.h"
#include "kernels/algorithms/registry.h"
#include "kernels/runtime/checks.h"
#include "kernels/runtime/common_type.h"
#include "kernels/support/integers.h"

#include <assert.h>
#include <string.h>

typedef struct Binding {
  lua_State *L;
  const Algorithm *algorithm;
  int options; /* The stack index of the options. */
  OperandPlace places[MAX_OPERANDS];
  Call call;
} Binding;

/* Whether the caller has left out the input whose items an output would get. */
static bool lacks_source(const Binding *binding, int number) {
  int source = binding->algorithm->operands[number].source;
  return source && !binding->places[source].index;
}

/* Whether the option `out` gives the operand, and the call has it. */
static bool is_in_out(const Binding *binding, int number) {
  return is_given_by_out(&binding->algorithm->operands[number]) && !lacks_source(binding, number);
}

/* Pushes the outputs of a call that has several. The option `out` lists them, and an output that is
 * missing from the list gets its default. */
static void find_listed_outputs(Binding *binding, int list, int count) {
  lua_State *L = binding->L;
  int number = 0;
  if (!lua_istable(L, list))
    raise_expected(L, list, "out", lua_pushfstring(L, "a list of %d outputs", count));
  int64_t key = 0;
  for (lua_pushnil(L); lua_next(L, list); lua_pop(L, 1))
    if (!to_whole(L, -2, &key) || key < 1 || key > count)
      raise_error(L, "out must be a list of %d outputs, and one of its keys is %s", count,
                  push_description(L, -2));
  FOR_EACH_OPERAND(i, binding->algorithm) {
    if (!is_in_out(binding, i)) continue;
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    binding->places[i].what = lua_pushfstring(L, "out[%d]", ++number);
    if (lua_geti(L, list, number) != LUA_TNIL) binding->places[i].index = lua_gettop(L);
  }
}

/* Finds the stack index of each operand that is given. Each option is read only once, since a
 * metamethod may give a different value each time. */
static void find_operands(Binding *binding) {
  lua_State *L = binding->L;
  int outputs = 0, last_output = 0;
  FOR_EACH_OPERAND(i, binding->algorithm) {
    const Operand *operand = &binding->algorithm->operands[i];
    int index = 0;
    if (operand->position && (!operand->is_optional || !lua_isnil(L, operand->position)))
      index = operand->position;
    else if (operand->option && !is_given_by_out(operand))
      index = push_option(L, binding->options, operand->option);
    if (operand->chooses_form && !index)
      raise_error(L, "%s changed while it was read", operand->what);
    binding->places[i] = (OperandPlace){index, operand->what, false};
    if (is_in_out(binding, i)) outputs++, last_output = i;
    if (index && lacks_source(binding, i))
      raise_error(L, "%s needs %s", operand->what, binding->places[operand->source].what);
  }
  int out = outputs > 0 ? push_option(L, binding->options, "out") : 0;
  if (!out) return;
  if (binding->places[last_output].index) raise_error(L, "out is given twice");
  if (outputs > 1)
    find_listed_outputs(binding, out, outputs);
  else
    binding->places[last_output].index = out;
}

/* The length that an unbounded operand takes from another operand. It is UNBOUNDED if the other
 * operand is missing or unbounded too. */
static int64_t length_of_other(Binding *binding, int other) {
  lua_State *L = binding->L;
  OperandPlace place = binding->places[other];
  if (!place.index) return UNBOUNDED;
  if (binding->algorithm->operands[other].kind == OPERAND_OUTPUT)
    return handle_bounded_length(L, handle_check_output(L, place.index, place.what), place.what);
  return handle_length(L, handle_check_input(L, place.index, place.what));
}

static const Iterator *bind_input(Binding *binding, int number, int index) {
  lua_State *L = binding->L;
  const Operand *operand = &binding->algorithm->operands[number];
  Call *call = &binding->call;
  if (!operand->may_be_unbounded) return call_bounded_input(call, index, operand->what);
  Handle *handle = handle_check_input(L, index, operand->what);
  int64_t length = handle_length(L, handle) == UNBOUNDED
                       ? length_of_other(binding, operand->length_from)
                       : UNBOUNDED;
  if (length == UNBOUNDED) return call_bounded_input(call, index, operand->what);
  handle_check_max_length(L, handle, 0, length);
  return call_prefix(call, call_input(call, index), length);
}

/* Operand 0 is bound first, and is never left out. */
static const Iterator *main_input(const Job *job) {
  assert(job->operands[0].items);
  return job->operands[0].items;
}

static Type item_type(const Job *job, const Operand *operand) {
  if (operand->items == ITEMS_TOTAL) return job->total;
  if (operand->items == ITEMS_COMMON) return job->common;
  if (operand->items == ITEMS_I64) return type_of(SCALAR_I64);
  assert(job->operands[operand->source].items);
  return job->operands[operand->source].items->type;
}

/* Corrects the type that was inferred for a Lua list, from that of the input that it meets. Lua
 * holds a u64 as an i64, and an empty list has no type of its own. */
static void match_list(Call *call, OperandValue *list, Type other) {
  Iterator matched = *list->items;
  if (matched.length == 0) matched.type = other;
  for (int i = 0; i < matched.type.count; i++)
    if (matched.type.fields[i] == SCALAR_I64 && i < other.count && other.fields[i] == SCALAR_U64)
      matched.type.fields[i] = SCALAR_U64;
  list->items = call_node(call, matched);
}

/* Sets the job's `common` type, for operand 0 and a second input. */
static void bind_common_type(Call *call, OperandValue *second) {
  OperandValue *first = &call->job.operands[0];
  if (second->was_list) match_list(call, second, main_input(&call->job)->type);
  if (first->was_list) match_list(call, first, second->items->type);
  raise_on_error(call->L,
                 common_type(main_input(&call->job)->type, second->items->type, &call->job.common));
}

/* Binds a number of bins, or the input of their edges. */
static OperandValue bind_bins(Binding *binding, int number) {
  lua_State *L = binding->L;
  int index = binding->places[number].index;
  OperandValue value = {.was_list = lua_istable(L, index)};
  if (!value.was_list && !handle_test(L, index)) {
    if (!to_whole(L, index, &value.word.integer) || value.word.integer < 1 ||
        value.word.integer > MAX_BINS)
      raise_expected(L, index, "bins", "a whole number from 1 to 2^30, or the bins' edges");
    return value;
  }
  value.items = bind_input(binding, number, index);
  if (value.items->length < 2 || value.items->length - 1 > MAX_BINS)
    raise_error(L, "there must be from 2 to 2^30 + 1 edges, got %I",
                (lua_Integer)value.items->length);
  bind_common_type(&binding->call, &value);
  return value;
}

static const Iterator *bind_value(Binding *binding, int number) {
  lua_State *L = binding->L;
  const Operand *operand = &binding->algorithm->operands[number];
  int value = binding->places[number].index;
  if (operand->items != ITEMS_OF_OUTPUT) {
    Type type = operand->items == ITEMS_NUMBERS
                    ? type_of(lua_isinteger(L, value) ? SCALAR_I64 : SCALAR_F64)
                    : item_type(&binding->call.job, operand);
    iterator_push_constant(L, value, operand->what, type);
    return call_input(&binding->call, -1);
  }
  OperandPlace out = binding->places[operand->length_from];
  handle_check_output(L, out.index, out.what);
  iterator_push_constant(L, value, operand->what, call_type_to_store(L, value, out.index));
  return bind_input(binding, number, lua_gettop(L));
}

static const Iterator *bind_sequence(Binding *binding, int number) {
  lua_State *L = binding->L;
  const Operand *operand = &binding->algorithm->operands[number];
  int64_t length = length_of_other(binding, operand->length_from);
  int out = binding->places[operand->length_from].index;
  const Handle *handle = lua_touserdata(L, out);
  Type type = handle->kind == ITERATOR_BUFFER ? handle->type
              : handle->readable              ? call_item_type(L, out)
                                              : (Type){0};
  counting_push_sequence(L, operand->position, type, length);
  return call_prefix(&binding->call, call_input(&binding->call, -1), length);
}

/* Whether an output is its source itself. If the main input is a Lua list, the call has its own
 * uploaded copy, which it may sort in place. */
static bool is_in_place(Binding *binding, int number) {
  lua_State *L = binding->L;
  const Operand *operand = &binding->algorithm->operands[number];
  DefaultOutput rule = operand->default_output;
  int in = binding->places[operand->source].index, out = binding->places[number].index;
  if (rule == DEFAULT_IN_PLACE && !out) {
    Handle *input = lua_touserdata(L, in);
    input->writable |= operand->source == 0 && binding->call.job.operands[0].was_list;
    if (input->writable) return true;
    if (operand->source)
      raise_error(L, "%s must be writable, got a read-only iterator or a list; give %s",
                  binding->places[operand->source].what, operand->option);
    raise_error(
        L, "the input is read-only, so it cannot be sorted in place; give out, or collect() it");
  }
  if (rule != DEFAULT_NEW_BUFFER_OR_IN_PLACE ||
      !boolean_option(L, binding->options, "inplace", false))
    return false;
  if (out && !lua_rawequal(L, out, in)) raise_error(L, "give inplace = true or out, not both");
  handle_check_output(L, in, "an input that is compacted in place");
  return true;
}

static OperandValue bind_output(Binding *binding, int number) {
  lua_State *L = binding->L;
  Job *job = &binding->call.job;
  const Operand *operand = &binding->algorithm->operands[number];
  OperandPlace *place = &binding->places[number];
  Type written = item_type(job, operand);
  if (is_in_place(binding, number)) place->index = binding->places[operand->source].index;
  if (place->index) {
    handle_check_output(L, place->index, place->what);
  } else {
    set_job_lengths(job);
    buffer_push(L, written,
                operand->length == LENGTH_COUNTED ? job->length : job_max_written(job, number),
                MEMORY_DEVICE);
    *place = (OperandPlace){lua_gettop(L), place->what, .is_new = true};
  }
  return (OperandValue){.items = call_output(&binding->call, place->index, written),
                        .written = written};
}

static Signature pair_of(Type item) { return (Signature){2, {item, item}, 0}; }

static const Closure *bind_function(Binding *binding, int number, Signature signature) {
  OperandPlace place = binding->places[number];
  check_function(binding->L, place.index, place.what);
  return closure_bind(&binding->call, place.index, signature);
}

static const char *const operator_names[] = {
    [OPERATOR_SUM] = "sum", [OPERATOR_MIN] = "min", [OPERATOR_MAX] = "max", NULL};

/* A string that is one word, and not a parameter such as "x", can only mean a built-in operator. */
static Operator operator_kind(lua_State *L, int index) {
  if (!index) return OPERATOR_SUM;
  if (lua_type(L, index) != LUA_TSTRING) return OPERATOR_FUNCTION;
  const char *text = lua_tostring(L, index);
  size_t letters = strspn(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ");
  return letters > 1 && !text[letters] ? check_choice(L, index, "operator", operator_names)
                                       : OPERATOR_FUNCTION;
}

/* The type of an operator's results as one total. A wide field of the item stays as it is, and may
 * be returned as its halves. */
static Type total_of_results(lua_State *L, Type item, Type results) {
  int wanted = type_argument_count(item, item.count);
  bool is_split = results.count == wanted, fits = is_split || results.count == item.count;
  Type total = item;
  for (int i = 0; fits && i < item.count; i++) {
    Scalar field = results.fields[is_split ? type_argument_count(item, i) : i];
    fits = scalar_is_wide(field) == (!is_split && scalar_is_wide(item.fields[i]));
    if (!scalar_is_wide(item.fields[i])) total.fields[i] = (uint8_t)field;
  }
  if (fits) return total;
  raise_error(L, "the operator must return %d values, as items of %s have; got %d", wanted,
              type_name(item).text, type_argument_count(results, results.count));
}

/* Binds the operator, and sets the job's `operator_kind` and `total`. A function's results are fed
 * back as its arguments. So it is translated again with its result type as its argument type, until
 * the two agree. */
static const Closure *bind_operator(Binding *binding, int number) {
  enum { MAX_ROUNDS = 5 };
  Call *call = &binding->call;
  Job *job = &call->job;
  Type item = main_input(job)->type;
  job->operator_kind = operator_kind(call->L, binding->places[number].index);
  job->total = job->operator_kind == OPERATOR_SUM ? type_of_sum(item) : item;
  if (job->operator_kind != OPERATOR_FUNCTION) return NULL;
  for (int round = 0; round < MAX_ROUNDS; round++) {
    CallUsage before = call->used;
    const Closure *closure = bind_function(binding, number, pair_of(job->total));
    Type result = total_of_results(call->L, item, closure->function->result);
    if (type_equal(result, job->total)) return closure;
    job->total = result;
    call->used = before;
  }
  raise_error(call->L,
              "the operator's result changes its type each time; cast it, as with gpu.f64");
}

static Word bind_number(lua_State *L, OperandPlace place) {
  double number = check_number(L, place.index, place.what);
  if (!(number >= 0)) raise_expected(L, place.index, place.what, "0 or more");
  return (Word){.number = number};
}

static Word bind_flag(lua_State *L, const Operand *operand, int index) {
  if (index && !lua_isboolean(L, index)) raise_expected(L, index, operand->what, "true or false");
  return (Word){.integer = index ? lua_toboolean(L, index) : operand->is_on_by_default};
}

static OperandValue bind_count(Binding *binding, int number) {
  PendingCount *count = pending_count_push(binding->L);
  binding->places[number].index = lua_gettop(binding->L);
  return (OperandValue){.word.pointer = count->counter->address, .host_count = &count->on_host};
}

/* These kinds have a value even if the caller gives none. */
static bool has_default(OperandKind kind) {
  return kind == OPERAND_OUTPUT || kind == OPERAND_SEQUENCE || kind == OPERAND_OPERATOR ||
         kind == OPERAND_FLAG || kind == OPERAND_COUNT;
}

static OperandValue bind_operand(Binding *binding, int number) {
  lua_State *L = binding->L;
  const Operand *operand = &binding->algorithm->operands[number];
  OperandPlace place = binding->places[number];
  OperandValue value = {0};
  if ((!place.index && !has_default(operand->kind)) || lacks_source(binding, number)) return value;
  luaL_checkstack(L, LUA_MINSTACK, NULL);
  switch (operand->kind) {
  case OPERAND_INPUT:
    if (operand->length == LENGTH_EDGES) return bind_bins(binding, number);
    value.was_list = lua_istable(L, place.index);
    value.items = bind_input(binding, number, place.index);
    if (operand->items == ITEMS_COMMON) bind_common_type(&binding->call, &value);
    break;
  case OPERAND_OUTPUT: return bind_output(binding, number);
  case OPERAND_SEGMENTS:
    return bind_segments(&binding->call, place.index, main_input(&binding->call.job)->length);
  case OPERAND_VALUE: value.items = bind_value(binding, number); break;
  case OPERAND_SEQUENCE: value.items = bind_sequence(binding, number); break;
  case OPERAND_PREDICATE:
    value.function = bind_function(binding, number, signature_over(main_input(&binding->call.job)));
    break;
  case OPERAND_COMPARATOR:
    value.function =
        bind_function(binding, number, pair_of(item_type(&binding->call.job, operand)));
    break;
  case OPERAND_OPERATOR: value.function = bind_operator(binding, number); break;
  case OPERAND_NUMBER: value.word = bind_number(L, place); break;
  case OPERAND_LIMIT: value.word.integer = check_count(L, place.index, place.what); break;
  case OPERAND_FLAG: value.word = bind_flag(L, operand, place.index); break;
  case OPERAND_CHOICE:
    value.word.integer = 1 + check_choice(L, place.index, place.what, operand->choices);
    break;
  case OPERAND_COUNT: value = bind_count(binding, number); break;
  case OPERAND_RANGES: /* Only algorithms with their own binding have these. */
  case OPERAND_NONE: break;
  }
  if (value.function && operand->kind != OPERAND_PREDICATE)
    check_reads_both_items(L, operand, value.function->function);
  return value;
}

static int call_algorithm(lua_State *L) {
  Binding binding; /* Its Call is large, so it is not zeroed. */
  binding.L = L;
  Forms forms = lua_touserdata(L, lua_upvalueindex(2));
  drop_trailing_nils(L);
  binding.algorithm = choose_form(L, forms);
  binding.options = check_arguments(L, forms, binding.algorithm);
  Job *job = &binding.call.job;
  find_operands(&binding);
  call_begin(&binding.call, L, binding.options);
  job->algorithm = binding.algorithm;
  FOR_EACH_OPERAND(i, binding.algorithm) job->operands[i] = bind_operand(&binding, i);
  check_results(L, job, binding.places);
  call_run(&binding.call);
  return push_results(L, job, binding.places);
}

/* sum, min and max are reduce, with their own name as the operator. */
static int call_named_reduction(lua_State *L) {
  expect_arguments(L, 2);
  lua_pushstring(L, function_name(L));
  lua_insert(L, 2);
  return call_algorithm(L);
}

void register_algorithms(lua_State *L) {
  for (Forms forms = algorithms; *forms; forms += count_forms(forms)) {
    if (!forms[0]->has_own_binding) register_pausable(L, forms[0]->name, call_algorithm, forms);
    if (strcmp(forms[0]->name, "reduce") != 0) continue;
    for (const char *const *name = operator_names; *name; name++)
      register_pausable(L, *name, call_named_reduction, forms);
  }
}
