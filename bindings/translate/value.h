/* What the translator knows of the value in a Lua register. */
#pragma once

#include "bindings/translate/translator.h"

typedef enum Form {
  FORM_UNUSABLE, /* Not yet set, or a different thing on each path that leads here. */
  FORM_SCALAR,   /* Nil, a boolean or a number; which of them may be decided on the device. */
  FORM_TUPLE,    /* An item of a captured input. */
  FORM_CAPTURED, /* A table, function or input, known by its probe. */
  FORM_STRING,   /* A constant, good only as a key. */
  FORM_FUNCTION, /* One that is defined within the device function. */
} Form;

/* On the device, a scalar that may be of several kinds has a tag. A boolean is its own tag, and a
 * value is true if its tag is odd. */
enum { TAG_FALSE, TAG_TRUE, TAG_NIL, TAG_NUMBER };
enum {
  MAY_BE_FALSE = 1 << TAG_FALSE,
  MAY_BE_TRUE = 1 << TAG_TRUE,
  MAY_BE_NIL = 1 << TAG_NIL,
  MAY_BE_NUMBER = 1 << TAG_NUMBER,
  MAY_BE_BOOLEAN = MAY_BE_FALSE | MAY_BE_TRUE,
  MAY_BE_TRUTHY = MAY_BE_TRUE | MAY_BE_NUMBER,
};

/* Where two meet, in an operation or from two paths, the later in this list wins. So a float of
 * Lua's own gives way to an f32, and an f32 to what is explicitly f64. */
typedef enum Numeric {
  NUMERIC_INTEGER,
  NUMERIC_UNSIGNED,
  NUMERIC_FLOAT,
  NUMERIC_F32,
  NUMERIC_F64
} Numeric;

typedef struct Value {
  Form form;
  int kinds;  /* MAY_BE_... */
  int tag;    /* A step, if there are several kinds. */
  int number; /* The step of a number or of a tuple. */
  Numeric numeric;
  Scalar cast;                /* The type of the number as a result. */
  int probe;                  /* Of what is captured, or of a tuple's input. */
  const void *detail;         /* The String, or the function's Prototype. */
  const struct Frame *parent; /* The frame that defined the function. */
  const char *name;           /* Of what was captured, for messages. */
} Value;

typedef struct Values {
  int count;
  Value *list;
} Values;

Values values_new(Translator *translator, int count);
Values values_of_tuple(Translator *translator, Value tuple);

/* Nil past the end, as in Lua. */
Value values_at(Values values, int index);

Scalar numeric_scalar(Numeric numeric);
static inline Numeric numeric_join(Numeric a, Numeric b) { return a > b ? a : b; }
static inline bool numeric_is_float(Numeric numeric) { return numeric >= NUMERIC_FLOAT; }

/* Nil, false or true. */
Value value_of_tag(int tag);

Value value_boolean(const Translator *translator, int step);
Value value_number(Numeric numeric, int step);
Value value_integer(Translator *translator, int64_t integer);
Value value_float(Translator *translator, double number);
Value value_constant(Translator *translator, const Constant *constant);

/* What a step of any scalar type is in Lua: integers widen to 64 bits. */
Value value_of_step(Translator *translator, int step);
Value value_field(Translator *translator, int item, Type type, int field);

static inline bool value_is_number(Value value) {
  return value.form == FORM_SCALAR && value.kinds == MAY_BE_NUMBER;
}
static inline bool value_is_boolean(Value value) {
  return value.form == FORM_SCALAR && !(value.kinds & ~MAY_BE_BOOLEAN);
}
static inline bool kinds_are_mixed(int kinds) { return (kinds & (kinds - 1)) != 0; }

/* The step that holds the value's number, converted. */
int value_as(Translator *translator, Value value, Numeric numeric);

/* The step of a scalar's tag, as `type`. */
int value_tag(Translator *translator, Value value, Scalar type);

/* A bool step: whether Lua takes the value for true. */
int value_truth(Translator *translator, Value value);

/* Completes a sentence: "is nil ('limit')", "is a boolean". */
const char *value_describe(const Translator *translator, Value value);

/* Refuses what is not surely a number. `role` is the subject of the message. */
void value_require_number(const Translator *translator, Value value, const char *role);
