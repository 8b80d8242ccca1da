#include "bindings/translate/translator.h"

#include "bindings/core/objects.h"
#include "bindings/translate/capture.h"
#include "bindings/translate/frame.h"

#include <string.h>

void refuse(const Translator *translator, const char *format, ...) {
  lua_State *L = translator->L;
  const Frame *frame = translator->frame;
  const Prototype *prototype = frame ? frame->prototype : translator->root;
  int line = 0;
  if (prototype) line = frame ? prototype->instructions[frame->pc].line : prototype->first_line;
  va_list arguments;
  va_start(arguments, format);
  const char *reason = lua_pushvfstring(L, format, arguments);
  va_end(arguments);
  if (!prototype) raise_error(L, "%s", reason);
  if (line == 0) raise_error(L, "%s: %s", prototype->source, reason);
  raise_error(L, "%s:%d: %s", prototype->source, line, reason);
}

static void grow_steps(Translator *translator) {
  Code *code = &translator->code;
  translator->step_capacity = code->count > 0 ? 4 * code->count : 256;
  Step *steps = arena_reserve(&translator->arena, (size_t)translator->step_capacity * sizeof(Step));
  if (code->count > 0) memcpy(steps, code->steps, (size_t)code->count * sizeof(Step));
  code->steps = steps;
}

int emit(Translator *translator, Step step) {
  Code *code = &translator->code;
  if (code->count == CODE_MAX_STEPS)
    refuse(translator, "with its helpers inlined, the function has more than %d steps",
           CODE_MAX_STEPS);
  if (code->count == translator->step_capacity) grow_steps(translator);
  step.block = translator->block;
  code->steps[code->count] = step;
  return code->count++;
}

int emit_unary(Translator *translator, Operation operation, Scalar type, int a) {
  return emit(translator, (Step){operation, type, 1, .operands = {a}});
}

int emit_binary(Translator *translator, Operation operation, Scalar type, int a, int b) {
  return emit(translator, (Step){operation, type, 2, .operands = {a, b}});
}

int emit_constant(Translator *translator, Scalar type, Word constant) {
  return emit(translator, (Step){DO_CONSTANT, type, .constant = constant});
}

int emit_truth(Translator *translator, bool truth) {
  return emit_constant(translator, SCALAR_BOOL, (Word){.integer = truth});
}

bool is_constant(const Translator *translator, int step, Word *constant) {
  *constant = translator->code.steps[step].constant;
  return translator->code.steps[step].operation == DO_CONSTANT;
}

int emit_conversion(Translator *translator, Scalar type, int value) {
  Scalar from = translator->code.steps[value].type;
  Word constant;
  if (from == type) return value;
  if (from == SCALAR_I64 && type == SCALAR_U64 && is_constant(translator, value, &constant))
    return emit_constant(translator, type, constant);
  return emit_unary(translator, DO_CONVERT, type, value);
}

static void begin(Translator *translator, lua_State *L, Signature signature, InputTypes inputs) {
  luaL_checkstack(L, 2 * LUA_MINSTACK, NULL);
  *translator = (Translator){.L = L, .inputs = inputs, .function.signature = signature};
  Arena *arena = &translator->arena;
  arena_begin(arena, L);
  translator->code = (Code){.block_count = 1};
  translator->probes = arena_reserve(arena, MAX_PROBES * sizeof(Probe));
  translator->prototypes = arena_allocate(arena, MAX_PROBES, sizeof(Prototype *));
  lua_newtable(L);
  translator->probe_keys = lua_gettop(L);
  lua_newtable(L);
  translator->probe_values = lua_gettop(L);
}

static void add_argument(Translator *translator, Values *arguments, Value value) {
  if (arguments->count == FUNCTION_MAX_ARGUMENTS)
    refuse(translator, "the items are more than %d arguments, since a 128-bit integer is two",
           FUNCTION_MAX_ARGUMENTS);
  arguments->list[arguments->count++] = value;
}

/* A tuple arrives as an argument for each field, and a wide integer as its halves. */
static Values emit_parameters(Translator *translator, Signature signature) {
  Values arguments = values_new(translator, FUNCTION_MAX_ARGUMENTS);
  arguments.count = 0;
  for (int i = 0; i < signature.count; i++) {
    int item = emit(translator, (Step){DO_PARAMETER, .index = i});
    for (int field = 0; field < signature.parameters[i].count; field++) {
      Value value = value_field(translator, item, signature.parameters[i], field);
      bool is_wide = value.category == CATEGORY_WIDE;
      add_argument(translator, &arguments, is_wide ? value_half(translator, value, 1) : value);
      if (is_wide) add_argument(translator, &arguments, value_half(translator, value, 2));
    }
  }
  return arguments;
}

static Type emit_result(Translator *translator, Value value, int field) {
  bool is_boolean = value_is_boolean(value);
  if (!is_boolean && !value_is_number(value) && value.category != CATEGORY_WIDE)
    refuse(translator, "the function must return numbers or booleans, and its result %d %s",
           field + 1, value_describe(translator, value));
  int step = is_boolean ? value_truth(translator, value) : value.number;
  emit(translator, (Step){DO_RESULT, .operand_count = 1, .operands = {step}, .index = field});
  return type_of(is_boolean ? SCALAR_BOOL : value.cast);
}

/* Several results, or one item of a captured buffer of tuples, leave as a tuple. */
static Type emit_results(Translator *translator, Values results) {
  if (results.count == 1 && results.list[0].category == CATEGORY_TUPLE)
    results = values_of_tuple(translator, results.list[0]);
  if (results.count == 0) refuse(translator, "the function returns nothing");
  if (results.count > TYPE_MAX_FIELDS)
    refuse(translator, "the function returns %d values, and a tuple holds at most %d",
           results.count, TYPE_MAX_FIELDS);
  Type type = {0};
  for (int i = 0; i < results.count; i++)
    raise_on_error(translator->L, type_append(&type, emit_result(translator, results.list[i], i)));
  type.tuple = results.count > 1;
  emit(translator, (Step){.operation = DO_RETURN});
  return type;
}

static const char *push_texts(Translator *translator, Function *function) {
  lua_State *L = translator->L;
  Text *text = push_text(L);
  raise_on_error(L, code_finish(&translator->code, function, text));
  const char *texts = lua_pushlstring(L, text_string(text), text->length);
  text_free(text);
  lua_remove(L, -2);
  return texts;
}

static Translation *push_translation(Translator *translator) {
  lua_State *L = translator->L;
  size_t probe_bytes = (size_t)translator->probe_count * sizeof(Probe);
  Translation *translation = lua_newuserdatauv(L, sizeof *translation + probe_bytes, 2);
  translation->function = translator->function;
  translation->nils = translator->nils;
  translation->warned_site = 0;
  translation->probe_count = translator->probe_count;
  memcpy(translation->probes, translator->probes, probe_bytes);
  lua_pushvalue(L, translator->probe_keys);
  lua_setiuservalue(L, -2, 1);

  function_point_to(&translation->function, push_texts(translator, &translation->function));
  lua_setiuservalue(L, -2, 2);
  return translation;
}

const Translation *translator_run(lua_State *L, int index, Signature signature, InputTypes inputs) {
  Translator translator;
  begin(&translator, L, signature, inputs);
  Value function = capture_root(&translator, index);
  if (capture_kind(&translator, function) == KIND_FUNCTION)
    translator.root = capture_prototype(&translator, function);
  Values results;
  if (!frame_call(&translator, function, emit_parameters(&translator, signature), &results))
    refuse(&translator, "the function never returns: its loop has no way out");
  translator.function.result = emit_results(&translator, results);
  const Translation *translation = push_translation(&translator);
  lua_replace(L, translator.arena.anchor);
  lua_settop(L, translator.arena.anchor);
  return translation;
}
