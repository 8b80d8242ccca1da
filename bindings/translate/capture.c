#include "bindings/translate/capture.h"

#include "bindings/translate/operators.h"

ValueKind capture_kind(const Translator *translator, Value value) {
  return value.category == CATEGORY_CAPTURED ? translator->probes[value.probe].result.kind
                                             : KIND_NIL;
}

bool capture_is_same(const Translator *translator, Value a, Value b) {
  lua_State *L = translator->L;
  lua_rawgeti(L, translator->probe_values, a.probe);
  lua_rawgeti(L, translator->probe_values, b.probe);
  bool same = lua_rawequal(L, -1, -2);
  lua_pop(L, 2);
  return same;
}

/* Adds a probe whose value is at the top of the stack, and pops the value. */
static int add_probe(Translator *translator, Probe probe) {
  lua_State *L = translator->L;
  if (translator->probe_count == MAX_PROBES)
    refuse(translator, "the function captures more than %d things", MAX_PROBES);
  int top = lua_gettop(L), number = translator->probe_count++;
  Word value;
  probe.result = probe_examine(L, top, &value);
  if (probe.result.kind == KIND_INPUT)
    probe.result.item = translator->inputs.item_type(translator->inputs.context, top);
  if (kind_is_scalar(probe.result.kind)) probe.slot = translator->function.value_count++;
  if (probe.result.kind == KIND_INPUT) probe.slot = translator->function.input_count++;
  translator->probes[number] = probe;
  lua_settop(L, top);
  lua_rawseti(L, translator->probe_values, number);
  return number;
}

static bool is_same_access(const Translator *translator, int number, Probe probe, int key) {
  const Probe *known = &translator->probes[number];
  if (known->access != probe.access || known->parent != probe.parent ||
      known->upvalue != probe.upvalue)
    return false;
  lua_rawgeti(translator->L, translator->probe_keys, number);
  bool same = lua_rawequal(translator->L, -1, key);
  lua_pop(translator->L, 1);
  return same;
}

/* Gives the number of the probe, and adds it if it is new. Pops its key, or nil, from the stack. */
static int find_probe(Translator *translator, Probe probe) {
  lua_State *L = translator->L;
  int key = lua_gettop(L), number = 1;
  while (number < translator->probe_count && !is_same_access(translator, number, probe, key))
    number++;
  if (number == translator->probe_count) {
    lua_pushvalue(L, key);
    lua_rawseti(L, translator->probe_keys, number);
    lua_rawgeti(L, translator->probe_values, probe.parent);
    lua_pushvalue(L, key);
    probe_follow(L, &probe, key + 1);
    add_probe(translator, probe);
  }
  lua_settop(L, key - 1);
  return number;
}

static Value value_of_probe(Translator *translator, int number) {
  const Probe *probe = &translator->probes[number];
  ValueKind kind = probe->result.kind;
  if (kind == KIND_NIL) return value_of_tag(TAG_NIL);
  if (!kind_is_scalar(kind)) return (Value){.category = CATEGORY_CAPTURED, .probe = number};
  Numeric numeric = kind == KIND_FLOAT ? NUMERIC_FLOAT : NUMERIC_INTEGER;
  Scalar type = kind == KIND_BOOLEAN ? SCALAR_BOOL : numeric_scalar(numeric);
  int step = emit(translator, (Step){DO_CAPTURED, type, .index = probe->slot});
  return kind == KIND_BOOLEAN ? value_boolean(translator, step) : value_number(numeric, step);
}

static Value capture(Translator *translator, Probe probe, const char *name) {
  int number = find_probe(translator, probe);
  Value value = value_of_probe(translator, number);
  value.name = name;
  if (value.tag_set == MAY_BE_NIL) value.origin.probe = number;
  return value;
}

Value capture_root(Translator *translator, int index) {
  lua_pushvalue(translator->L, index);
  return value_of_probe(translator, add_probe(translator, (Probe){.access = ACCESS_NONE}));
}

const Prototype *capture_prototype(Translator *translator, Value function) {
  if (!translator->prototypes[function.probe]) {
    lua_rawgeti(translator->L, translator->probe_values, function.probe);
    translator->prototypes[function.probe] = bytecode_read(&translator->arena);
    lua_pop(translator->L, 1);
  }
  return translator->prototypes[function.probe];
}

Value capture_upvalue(Translator *translator, Value function, int upvalue) {
  const char *name = capture_prototype(translator, function)->upvalues[upvalue].name;
  lua_pushnil(translator->L);
  return capture(translator, (Probe){ACCESS_UPVALUE, function.probe, .upvalue = upvalue}, name);
}

static bool is_constant_integer(const Translator *translator, Value value, Word *constant) {
  return value_is_number(value) && value.numeric == NUMERIC_INTEGER &&
         is_constant(translator, value.number, constant);
}

static Value index_table(Translator *translator, Value table, Value key) {
  const String *string = key.category == CATEGORY_STRING ? key.detail : NULL;
  Word constant;
  if (string)
    lua_pushlstring(translator->L, string->text, string->length);
  else if (is_constant_integer(translator, key, &constant))
    lua_pushinteger(translator->L, constant.integer);
  else
    refuse(translator,
           "a Lua table can only be indexed by a constant; put its items in a gpu.buffer");
  return capture(translator, (Probe){ACCESS_FIELD, .parent = table.probe},
                 string ? string->text : NULL);
}

static Value index_input(Translator *translator, Value input, Value key) {
  const Probe *probe = &translator->probes[input.probe];
  value_require_number(translator, key, "a position in a buffer or an iterator");
  int position =
      emit_conversion(translator, SCALAR_I64, operator_to_integer(translator, key).number);
  int item = emit(translator, (Step){DO_READ, .operand_count = 1, .operands = {position},
                                     .index = probe->slot});
  if (!probe->result.item.tuple) return value_field(translator, item, probe->result.item, 0);
  return (Value){.category = CATEGORY_TUPLE, .number = item, .probe = input.probe};
}

/* A tuple is a list, so its fields count from 1. */
static Value index_tuple(Translator *translator, Value tuple, Value key) {
  Type type = translator->probes[tuple.probe].result.item;
  Word field;
  if (!is_constant_integer(translator, key, &field) || field.integer < 1 ||
      field.integer > type.count)
    refuse(translator, "a field of %s must be a constant from 1 to %d", type_name(type).text,
           type.count);
  return value_field(translator, tuple.number, type, (int)field.integer - 1);
}

static Value index_wide(Translator *translator, Value wide, Value key) {
  Word half;
  if (!is_constant_integer(translator, key, &half) || half.integer < 1 || half.integer > 2)
    refuse(translator, "a half of %s must be the constant 1 or 2", scalar_name(wide.cast));
  return value_half(translator, wide, (int)half.integer);
}

Value capture_index(Translator *translator, Value object, Value key) {
  ValueKind kind = capture_kind(translator, object);
  if (kind == KIND_TABLE) return index_table(translator, object, key);
  if (kind == KIND_INPUT) return index_input(translator, object, key);
  if (object.category == CATEGORY_TUPLE) return index_tuple(translator, object, key);
  if (object.category == CATEGORY_WIDE) return index_wide(translator, object, key);
  refuse(translator, "what is indexed %s", value_describe(translator, object));
}

Value capture_length(Translator *translator, Value object) {
  ValueKind kind = capture_kind(translator, object);
  const Probe *probe = &translator->probes[object.probe];
  if (object.category == CATEGORY_TUPLE) return value_integer(translator, probe->result.item.count);
  if (object.category == CATEGORY_WIDE) return value_integer(translator, 2);
  if (kind == KIND_TABLE) {
    lua_pushnil(translator->L);
    return capture(translator, (Probe){ACCESS_LENGTH, .parent = object.probe}, NULL);
  }
  if (kind != KIND_INPUT)
    refuse(translator, "the operand of # %s", value_describe(translator, object));
  if (!probe->result.detail)
    refuse(translator, "an unbounded iterator has no length; use :take(n)");
  return value_number(NUMERIC_INTEGER,
                      emit(translator, (Step){DO_LENGTH, SCALAR_I64, .index = probe->slot}));
}
