/* What the translator knows of the value in a Lua register. */
#pragma once

#include "bindings/translate/translator.h"

typedef enum Category {
  CATEGORY_UNUSABLE, /* Not yet set, or a different object on each path that leads here. */
  CATEGORY_SCALAR,   /* Nil, a boolean or a number. Which one may be known only on the device. */
  CATEGORY_TUPLE,    /* An item of a captured input. */
  CATEGORY_WIDE,     /* An i128 or a u128, which Lua sees as the list {high, low}. */
  CATEGORY_CAPTURED, /* A captured table, function or input, identified by its probe. */
  CATEGORY_STRING,   /* A string constant, usable only as a key. */
  CATEGORY_FUNCTION, /* A function that is defined inside the device function. */
} Category;

/* A tag says whether a scalar is false, true, nil or a number. It exists on the device only if
 * several tags are possible. A boolean is its own tag, and Lua takes a value for true if its tag is
 * odd. */
enum { TAG_FALSE, TAG_TRUE, TAG_NIL, TAG_NUMBER };
enum {
  MAY_BE_FALSE = 1 << TAG_FALSE,
  MAY_BE_TRUE = 1 << TAG_TRUE,
  MAY_BE_NIL = 1 << TAG_NIL,
  MAY_BE_NUMBER = 1 << TAG_NUMBER,
  MAY_BE_BOOLEAN = MAY_BE_FALSE | MAY_BE_TRUE,
  MAY_BE_TRUTHY = MAY_BE_TRUE | MAY_BE_NUMBER,
};

/* The type of a number. When two meet, in an operation or from two paths, the result has the type
 * that is later in this list. So a Lua float (NUMERIC_FLOAT) yields to an f32, and an f32 to an
 * explicit f64. */
typedef enum Numeric {
  NUMERIC_INTEGER,
  NUMERIC_UNSIGNED,
  NUMERIC_FLOAT,
  NUMERIC_F32,
  NUMERIC_F64
} Numeric;

typedef struct Value {
  Category category;
  int tag_set; /* The tags that the value may have, as MAY_BE_ bits. */
  int tag;     /* The step of the tag, if several are possible. */
  int number;  /* The step of a number, a wide integer or a tuple. */
  Numeric numeric;
  Scalar cast;                /* The number's type if the function returns it. */
  int probe;                  /* The probe of a captured object, or of a tuple's input. */
  const void *detail;         /* The String, or the function's Prototype. */
  const struct Frame *parent; /* The frame that defined the function. */
  const char *name;           /* The name of a captured value, for messages. */
  Origin origin;
} Value;

typedef struct Values {
  int count;
  Value *list;
} Values;

Values values_new(Translator *translator, int count);
Values values_of_tuple(Translator *translator, Value tuple);

/* Gives nil past the end of the list, as Lua does. */
Value values_at(Values values, int index);

Scalar numeric_scalar(Numeric numeric);
static inline Numeric numeric_join(Numeric a, Numeric b) { return a > b ? a : b; }
static inline bool numeric_is_float(Numeric numeric) { return numeric >= NUMERIC_FLOAT; }

/* The value nil, false or true. */
Value value_of_tag(int tag);

Value value_boolean(const Translator *translator, int step);
Value value_number(Numeric numeric, int step);
Value value_integer(Translator *translator, int64_t integer);
Value value_float(Translator *translator, double number);
Value value_constant(Translator *translator, const Constant *constant);

/* The Lua value of a step of any scalar type. The step is converted to the type that it computes
 * as. */
Value value_of_step(Translator *translator, int step);
Value value_field(Translator *translator, int item, Type type, int field);

/* Half 1 of a wide integer is the high one, and half 2 the low one. */
Value value_half(Translator *translator, Value wide, int half);

static inline bool value_is_number(Value value) {
  return value.category == CATEGORY_SCALAR && value.tag_set == MAY_BE_NUMBER;
}
static inline bool value_is_boolean(Value value) {
  return value.category == CATEGORY_SCALAR && !(value.tag_set & ~MAY_BE_BOOLEAN);
}
static inline bool has_several_tags(int tag_set) { return (tag_set & (tag_set - 1)) != 0; }

/* The step of the value's number, converted to `numeric`. */
int value_as(Translator *translator, Value value, Numeric numeric);

/* The step of a scalar's tag, as `type`. */
int value_tag(Translator *translator, Value value, Scalar type);

/* A bool step: whether Lua takes the value for true. */
int value_truth(Translator *translator, Value value);

/* The end of a sentence about the value: "is nil ('limit')", "is a boolean". */
const char *value_describe(const Translator *translator, Value value);

/* Refuses the function unless the value is certainly a number. `role` is the subject of the
 * message. */
void value_require_number(const Translator *translator, Value value, const char *role);
