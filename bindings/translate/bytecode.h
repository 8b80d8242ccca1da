/* Reads Lua 5.4's bytecode, as lua_dump writes it. Lua installs no header for the format, but the
 * format and the opcodes are the same in all 5.4 releases. */
#pragma once

#include "bindings/translate/arena.h"
#include "kernels/support/digest.h"

// clang-format off
typedef enum Opcode {
  OP_MOVE, OP_LOADI, OP_LOADF, OP_LOADK, OP_LOADKX, OP_LOADFALSE, OP_LFALSESKIP, OP_LOADTRUE,
  OP_LOADNIL, OP_GETUPVAL, OP_SETUPVAL, OP_GETTABUP, OP_GETTABLE, OP_GETI, OP_GETFIELD, OP_SETTABUP,
  OP_SETTABLE, OP_SETI, OP_SETFIELD, OP_NEWTABLE, OP_SELF, OP_ADDI, OP_ADDK, OP_SUBK, OP_MULK,
  OP_MODK, OP_POWK, OP_DIVK, OP_IDIVK, OP_BANDK, OP_BORK, OP_BXORK, OP_SHRI, OP_SHLI, OP_ADD,
  OP_SUB, OP_MUL, OP_MOD, OP_POW, OP_DIV, OP_IDIV, OP_BAND, OP_BOR, OP_BXOR, OP_SHL, OP_SHR,
  OP_MMBIN, OP_MMBINI, OP_MMBINK, OP_UNM, OP_BNOT, OP_NOT, OP_LEN, OP_CONCAT, OP_CLOSE, OP_TBC,
  OP_JMP, OP_EQ, OP_LT, OP_LE, OP_EQK, OP_EQI, OP_LTI, OP_LEI, OP_GTI, OP_GEI, OP_TEST, OP_TESTSET,
  OP_CALL, OP_TAILCALL, OP_RETURN, OP_RETURN0, OP_RETURN1, OP_FORLOOP, OP_FORPREP, OP_TFORPREP,
  OP_TFORCALL, OP_TFORLOOP, OP_SETLIST, OP_CLOSURE, OP_VARARG, OP_VARARGPREP, OP_EXTRAARG,
  OPCODE_COUNT,
} Opcode;
// clang-format on

/* Whether the opcode is a test, which may skip the next instruction. */
static inline bool opcode_is_test(Opcode opcode) { return opcode >= OP_EQ && opcode <= OP_TESTSET; }

/* A decoded instruction. It has the fields of every instruction format; the opcode says which
 * apply. */
typedef struct Instruction {
  Opcode opcode;
  int a, b, c;
  bool k;
  int signed_b, signed_c, bx, signed_bx, ax, jump;
  int line; /* 0 if the function was stripped of its debug information. */
} Instruction;

/* The values are Lua's own type tags. */
typedef enum ConstantKind {
  CONSTANT_NIL = 0,
  CONSTANT_FALSE = 1,
  CONSTANT_TRUE = 17,
  CONSTANT_INTEGER = 3,
  CONSTANT_FLOAT = 19,
  CONSTANT_STRING = 4,
  CONSTANT_LONG_STRING = 20,
} ConstantKind;

typedef struct String {
  const char *text; /* Ends in a zero byte. NULL for a name that was stripped. */
  size_t length;
} String;

typedef struct Constant {
  ConstantKind kind;
  Word number;
  String string;
} Constant;

typedef struct Upvalue {
  bool is_register; /* Whether `index` is a register of the enclosing function, or its upvalue. */
  int index;
  const char *name;
} Upvalue;

typedef struct Prototype {
  const char *source;
  int first_line;
  int parameter_count, register_count;
  int instruction_count, constant_count, upvalue_count, child_count;
  Instruction *instructions;
  Constant *constants;
  Upvalue *upvalues;
  struct Prototype *children;
} Prototype;

/* Both work on the Lua function at the top of the stack. */
const Prototype *bytecode_read(Arena *arena);
Digest bytecode_digest(lua_State *L);
