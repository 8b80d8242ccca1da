#include "bindings/translate/bytecode.h"

#include <limits.h>
#include <string.h>

typedef struct Reader {
  Arena *arena;
  const char *source;
  char *at, *end;
} Reader;

/* Lua's loader does not validate a binary chunk, so a function may hold any bytes. */
static _Noreturn void damaged(const Reader *reader) {
  raise_error(reader->arena->L, "the function's bytecode is damaged");
}

static const char *read_bytes(Reader *reader, size_t count) {
  if (count > (size_t)(reader->end - reader->at)) damaged(reader);
  reader->at += count;
  return reader->at - count;
}

static int read_byte(Reader *reader) { return *(const unsigned char *)read_bytes(reader, 1); }

/* Reads a number of seven bits a byte, the highest bits first. The last byte has its top bit
 * set. */
static int read_int(Reader *reader) {
  for (int value = 0; value <= INT_MAX >> 7;) {
    int byte = read_byte(reader);
    value = value << 7 | (byte & 0x7f);
    if (byte & 0x80) return value;
  }
  damaged(reader);
}

static String read_string(Reader *reader) {
  size_t size = (size_t)read_int(reader);
  if (size == 0) return (String){0};
  return (String){arena_string(reader->arena, read_bytes(reader, size - 1), size - 1), size - 1};
}

static void *read_array(Reader *reader, int *count, size_t size) {
  *count = read_int(reader);
  if (*count > reader->end - reader->at) damaged(reader);
  return arena_allocate(reader->arena, (size_t)*count, size);
}

static Instruction decode(uint32_t bits) {
  int b = (int)(bits >> 16 & 0xff), c = (int)(bits >> 24), bx = (int)(bits >> 15),
      ax = (int)(bits >> 7);
  return (Instruction){.opcode = bits & 0x7f,
                       .a = ax & 0xff,
                       .b = b,
                       .c = c,
                       .k = bx & 1,
                       .signed_b = b - 0x7f,
                       .signed_c = c - 0x7f,
                       .bx = bx,
                       .signed_bx = bx - 0xffff,
                       .ax = ax,
                       .jump = ax - 0xffffff};
}

static void read_instructions(Reader *reader, Prototype *prototype) {
  prototype->instructions = read_array(reader, &prototype->instruction_count, sizeof(Instruction));
  if (prototype->instruction_count == 0) damaged(reader);
  for (int i = 0; i < prototype->instruction_count; i++) {
    uint32_t bits = 0;
    memcpy(&bits, read_bytes(reader, sizeof bits), sizeof bits);
    prototype->instructions[i] = decode(bits);
    if (prototype->instructions[i].opcode >= OPCODE_COUNT) damaged(reader);
  }
}

static void read_constants(Reader *reader, Prototype *prototype) {
  prototype->constants = read_array(reader, &prototype->constant_count, sizeof(Constant));
  for (int i = 0; i < prototype->constant_count; i++) {
    Constant *constant = &prototype->constants[i];
    constant->kind = read_byte(reader);
    if (constant->kind == CONSTANT_INTEGER || constant->kind == CONSTANT_FLOAT)
      memcpy(&constant->number, read_bytes(reader, sizeof(Word)), sizeof(Word));
    if (constant->kind == CONSTANT_STRING || constant->kind == CONSTANT_LONG_STRING)
      constant->string = read_string(reader);
  }
}

static void read_upvalues(Reader *reader, Prototype *prototype) {
  prototype->upvalues = read_array(reader, &prototype->upvalue_count, sizeof(Upvalue));
  for (int i = 0; i < prototype->upvalue_count; i++) {
    const unsigned char *bytes = (const unsigned char *)read_bytes(reader, 3);
    prototype->upvalues[i] = (Upvalue){bytes[0], bytes[1], NULL};
  }
}

/* Each instruction has its line as a difference from the previous line, or has a marker that says
 * to take the next entry of the list of absolute lines. */
static void read_lines(Reader *reader, Prototype *prototype) {
  enum { ABSOLUTE = -0x80 };
  int count = read_int(reader), line = prototype->first_line;
  if (count > prototype->instruction_count) damaged(reader);
  const signed char *steps = (const signed char *)read_bytes(reader, (size_t)count);
  int absolute_lines = read_int(reader);
  for (int i = 0; i < count; i++) {
    if (steps[i] == ABSOLUTE) {
      read_int(reader);
      line = read_int(reader);
      absolute_lines--;
    } else if (__builtin_add_overflow(line, steps[i], &line)) {
      damaged(reader);
    }
    prototype->instructions[i].line = line;
  }
  if (absolute_lines != 0) damaged(reader);
}

static void read_names(Reader *reader, Prototype *prototype) {
  for (int locals = read_int(reader); locals > 0; locals--) {
    read_string(reader);
    read_int(reader);
    read_int(reader);
  }
  int count = read_int(reader);
  if (count > prototype->upvalue_count) damaged(reader);
  for (int i = 0; i < count; i++) prototype->upvalues[i].name = read_string(reader).text;
}

static void read_prototype(Reader *reader, Prototype *prototype) {
  read_string(reader);
  prototype->source = reader->source;
  prototype->first_line = read_int(reader);
  read_int(reader);
  prototype->parameter_count = read_byte(reader);
  read_byte(reader);
  prototype->register_count = read_byte(reader);
  read_instructions(reader, prototype);
  read_constants(reader, prototype);
  read_upvalues(reader, prototype);
  prototype->children = read_array(reader, &prototype->child_count, sizeof(Prototype));
  for (int i = 0; i < prototype->child_count; i++) read_prototype(reader, &prototype->children[i]);
  read_lines(reader, prototype);
  read_names(reader, prototype);
}

/* Checks the signature, version, format and sizes, and the sample integer (0x5678) and float
 * (370.5). */
static void read_header(Reader *reader) {
  static const char header[] = "\x1bLua\x54\0\x19\x93\r\n\x1a\n\4\10\10"
                               "\x78\x56\0\0\0\0\0\0\0\0\0\0\0\x28\x77\x40";
  if (memcmp(read_bytes(reader, sizeof header - 1), header, sizeof header - 1) != 0)
    raise_error(reader->arena->L, "this Lua's bytecode is not that of Lua 5.4 with 64-bit numbers");
  read_byte(reader);
}

static int count_piece(lua_State *L, const void *bytes, size_t size, void *total) {
  (void)L, (void)bytes;
  *(size_t *)total += size;
  return 0;
}

static int copy_piece(lua_State *L, const void *bytes, size_t size, void *reader) {
  (void)L;
  if (size > 0) ((Reader *)reader)->end = mempcpy(((Reader *)reader)->end, bytes, size);
  return 0;
}

const Prototype *bytecode_read(Arena *arena) {
  lua_State *L = arena->L;
  lua_Debug about;
  lua_pushvalue(L, -1);
  lua_getinfo(L, ">S", &about);
  size_t size = 0;
  lua_dump(L, count_piece, &size, false);
  char *bytes = arena_reserve(arena, size);
  Reader reader = {arena, arena_string(arena, about.short_src, strlen(about.short_src)), bytes,
                   bytes};
  lua_dump(L, copy_piece, &reader, false);
  read_header(&reader);
  Prototype *prototype = arena_allocate(arena, 1, sizeof *prototype);
  read_prototype(&reader, prototype);
  return prototype;
}

static int digest_piece(lua_State *L, const void *bytes, size_t size, void *digester) {
  (void)L;
  digester_add(digester, bytes, size);
  return 0;
}

Digest bytecode_digest(lua_State *L) {
  Digester digester = {0};
  lua_dump(L, digest_piece, &digester, true);
  return digester_finish(&digester);
}
