/* The table of scalar types, from which gpush's C, the prelude, users' kernel signatures and the
 * help all learn what a type is. Valid as C, and as C++ with no headers. Names are prefixed because
 * users' kernels are compiled together with this file.
 *
 *   ID, name     SCALAR_<ID> in C; <name> in Lua, and in C++ (prelude/items.cuh).
 *   size, align  In bytes.
 *   class        GPUSH_<class>, below.
 *   digits       Binary digits without the sign, as in std::numeric_limits. With the class, they
 *                give an integer's range and a float's precision.
 *   computes     The type that an item becomes when a device function reads it. An integer of
 *                128 bits is "wide": a function sees only its two halves.
 *   sums         The type in which items are added up.
 *   npy          NumPy's type code, or NULL if NumPy has no such type.
 *   DLPack       Its DLDataTypeCode.
 *   aliases      In lower case and without spaces, which is how the type parser compares them. */
#pragma once

typedef enum GpushClass { GPUSH_SIGNED, GPUSH_UNSIGNED, GPUSH_FLOAT, GPUSH_BOOLEAN } GpushClass;

// clang-format off
#define GPUSH_SCALARS(ROW)                                                                         \
  /*  ID    name  size align class     digits computes sums npy  DLPack aliases */                 \
  ROW(I8,   i8,   1,   1,    SIGNED,   7,     i64,     i64, "i1", 0,    "int8", "int8_t",          \
                                                                        "signedchar")              \
  ROW(I16,  i16,  2,   2,    SIGNED,   15,    i64,     i64, "i2", 0,    "int16", "int16_t",        \
                                                                        "short")                   \
  ROW(I32,  i32,  4,   4,    SIGNED,   31,    i64,     i64, "i4", 0,    "int32", "int32_t", "int") \
  ROW(I64,  i64,  8,   8,    SIGNED,   63,    i64,     i64, "i8", 0,    "int64", "int64_t",        \
                                                                        "longlong")                \
  ROW(U8,   u8,   1,   1,    UNSIGNED, 8,     i64,     i64, "u1", 1,    "uint8", "uint8_t",        \
                                                                        "byte", "unsignedchar")    \
  ROW(U16,  u16,  2,   2,    UNSIGNED, 16,    i64,     i64, "u2", 1,    "uint16", "uint16_t",      \
                                                                        "unsignedshort")           \
  ROW(U32,  u32,  4,   4,    UNSIGNED, 32,    i64,     i64, "u4", 1,    "uint32", "uint32_t",      \
                                                                        "unsigned", "unsignedint") \
  ROW(U64,  u64,  8,   8,    UNSIGNED, 64,    u64,     u64, "u8", 1,    "uint64", "uint64_t",      \
                                                                        "size_t",                  \
                                                                        "unsignedlonglong")        \
  ROW(I128, i128, 16,  16,   SIGNED,   127,   i128,    i128, NULL, 0,   "int128", "int128_t",      \
                                                                        "__int128")                \
  ROW(U128, u128, 16,  16,   UNSIGNED, 128,   u128,    u128, NULL, 1,   "uint128", "uint128_t",    \
                                                                        "unsigned__int128")        \
  ROW(F16,  f16,  2,   2,    FLOAT,    11,    f32,     f32, "f2", 2,    "float16", "half")         \
  ROW(BF16, bf16, 2,   2,    FLOAT,    8,     f32,     f32, NULL, 4,    "bfloat16")                \
  ROW(F32,  f32,  4,   4,    FLOAT,    24,    f32,     f32, "f4", 2,    "float32", "float")        \
  ROW(F64,  f64,  8,   8,    FLOAT,    53,    f64,     f64, "f8", 2,    "float64", "double")       \
  ROW(BOOL, bool, 1,   1,    BOOLEAN,  1,     bool,    i64, "b1", 6,    "boolean")
// clang-format on

/* The number of each row, by its name: gpush_row_i8 is 0. */
#define GPUSH_ROW_NUMBER(ID, name, ...) gpush_row_##name,
enum { GPUSH_SCALARS(GPUSH_ROW_NUMBER) GPUSH_ROWS };
#undef GPUSH_ROW_NUMBER
