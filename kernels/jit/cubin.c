#include "kernels/jit/cubin.h"

#include <elf.h>
#include <stdint.h>

enum { STO_CUDA_ENTRY = 0x10, FIRST_ABI_WITH_WIDE_FLAGS = 8 };

/* A Text's bytes are aligned as malloc's are, but a section's offset may be anything. */
#define READ(Type, cubin, offset)                                                                  \
  (*(Type *)memcpy(&(Type){0}, (cubin)->data + (offset), sizeof(Type)))

static Elf64_Ehdr header_of(const Text *cubin) { return READ(Elf64_Ehdr, cubin, 0); }

static Elf64_Shdr section_of(const Text *cubin, size_t index) {
  return READ(Elf64_Shdr, cubin, header_of(cubin).e_shoff + index * sizeof(Elf64_Shdr));
}

static bool holds(const Text *cubin, uint64_t offset, uint64_t bytes) {
  return offset <= cubin->length && bytes <= cubin->length - offset;
}

/* Sections of shared memory and of zeros have a size, and no bytes in the file. In relocatable
 * code they have types of NVIDIA's own. */
static bool is_whole(const Text *cubin) {
  Elf64_Ehdr header = header_of(cubin);
  if (!holds(cubin, header.e_shoff, header.e_shnum * sizeof(Elf64_Shdr)) ||
      !holds(cubin, header.e_phoff, header.e_phnum * sizeof(Elf64_Phdr)))
    return false;
  for (size_t i = 0; i < header.e_shnum; i++) {
    Elf64_Shdr section = section_of(cubin, i);
    bool has_bytes = section.sh_type != SHT_NOBITS &&
                     !(section.sh_type > SHT_LOPROC && section.sh_flags & SHF_WRITE);
    if (has_bytes && !holds(cubin, section.sh_offset, section.sh_size)) return false;
  }
  for (size_t i = 0; i < header.e_phnum; i++) {
    Elf64_Phdr segment = READ(Elf64_Phdr, cubin, header.e_phoff + i * sizeof(Elf64_Phdr));
    if (!holds(cubin, segment.p_offset, segment.p_filesz)) return false;
  }
  return true;
}

/* A string of the string table in section `table`, or NULL if there is no such string. */
static const char *string_at(const Text *cubin, size_t table, size_t offset) {
  if (table >= header_of(cubin).e_shnum) return NULL;
  Elf64_Shdr strings = section_of(cubin, table);
  if (strings.sh_type != SHT_STRTAB || offset >= strings.sh_size) return NULL;
  const char *string = cubin->data + strings.sh_offset + offset;
  return memchr(string, '\0', strings.sh_size - offset) ? string : NULL;
}

/* Lists the kernels of a section, and returns whether all of its symbols are sound. */
static bool read_symbols(const Text *cubin, Elf64_Shdr section, Text *kernels) {
  for (size_t i = 0; section.sh_type == SHT_SYMTAB && i < section.sh_size / sizeof(Elf64_Sym);
       i++) {
    Elf64_Sym symbol = READ(Elf64_Sym, cubin, section.sh_offset + i * sizeof(Elf64_Sym));
    const char *name = string_at(cubin, section.sh_link, symbol.st_name);
    if (!name || (symbol.st_shndx >= header_of(cubin).e_shnum && symbol.st_shndx < SHN_LORESERVE))
      return false;
    if (kernels && ELF64_ST_TYPE(symbol.st_info) == STT_FUNC && symbol.st_other & STO_CUDA_ENTRY &&
        symbol.st_shndx != SHN_UNDEF)
      text_add_item(kernels, name);
  }
  return true;
}

static bool has_sound_tables(const Text *cubin) {
  Elf64_Ehdr header = header_of(cubin);
  if (header.e_shentsize != sizeof(Elf64_Shdr) || header.e_shnum == 0) return false;
  if (header.e_phnum > 0 && header.e_phentsize != sizeof(Elf64_Phdr)) return false;
  for (size_t i = 0; i < header.e_shnum; i++) {
    Elf64_Shdr section = section_of(cubin, i);
    if (!string_at(cubin, header.e_shstrndx, section.sh_name) ||
        section.sh_link >= header.e_shnum || !read_symbols(cubin, section, NULL))
      return false;
  }
  return true;
}

bool architecture_runs(int architecture, int built, bool specific) {
  return specific ? built == architecture
                  : built / 10 == architecture / 10 && built <= architecture;
}

Error *cubin_check(const Text *cubin, const char *name, int architecture) {
  if (cubin->length < SELFMAG || memcmp(cubin->data, ELFMAG, SELFMAG) != 0)
    return error_new("%s is no CUBIN, fatbin or PTX: it does not start as one does", name);
  if (cubin->length < sizeof(Elf64_Ehdr))
    return error_new("%s is truncated: it has only %zu bytes", name, cubin->length);
  Elf64_Ehdr header = header_of(cubin);
  if (header.e_machine != EM_CUDA || header.e_ident[EI_CLASS] != ELFCLASS64)
    return error_new("%s is an ELF file for a CPU or another device, and no CUBIN; cuobjdump -xelf "
                     "all extracts the CUBINs of a program, library or object",
                     name);
  if (!is_whole(cubin))
    return error_new("%s is truncated or damaged: its sections reach past its %zu bytes", name,
                     cubin->length);
  if (!has_sound_tables(cubin)) return error_new("%s is damaged: its tables are not valid", name);
  bool is_wide = header.e_ident[EI_ABIVERSION] >= FIRST_ABI_WITH_WIDE_FLAGS;
  int built = (int)(header.e_flags >> (is_wide ? 8 : 0) & 0xff);
  if (architecture_runs(architecture, built, false)) return NULL;
  return error_new("%s is for sm_%d, and this GPU is sm_%d; build it again, or give its PTX", name,
                   built, architecture);
}

bool cubin_is_relocatable(const Text *cubin) { return header_of(cubin).e_type == ET_REL; }

void cubin_list_kernels(const Text *cubin, Text *symbols) {
  for (size_t i = 0; i < header_of(cubin).e_shnum; i++)
    read_symbols(cubin, section_of(cubin, i), symbols);
}

/* A kernel's section .nv.info.SYMBOL is a list of these. In FORMAT_SIZED, `size` bytes follow. */
typedef struct Attribute {
  uint8_t format, kind;
  uint16_t size;
} Attribute;

enum { FORMAT_SIZED = 4, KIND_REQUIRED_BLOCK = 0x10, KIND_BLOCKS_ARE_CLUSTERS = 0x5b };

/* Finds the section whose name is `prefix` and then a kernel's symbol. */
static bool find_section(const Text *cubin, const char *prefix, const char *symbol,
                         Elf64_Shdr *section) {
  for (size_t i = 0; i < header_of(cubin).e_shnum; i++) {
    *section = section_of(cubin, i);
    const char *name = string_at(cubin, header_of(cubin).e_shstrndx, section->sh_name);
    if (text_starts_with(name, prefix) && strcmp(name + strlen(prefix), symbol) == 0) return true;
  }
  return false;
}

/* Whether the kernel has the attribute. If so, this copies `bytes` of its value. */
static bool read_attribute(const Text *cubin, const char *symbol, int kind, void *value,
                           size_t bytes) {
  Elf64_Shdr section;
  if (!find_section(cubin, ".nv.info.", symbol, &section) ||
      !holds(cubin, section.sh_offset, section.sh_size))
    return false;
  size_t at = section.sh_offset, end = at + section.sh_size;
  while (at + sizeof(Attribute) + bytes <= end) {
    Attribute attribute = READ(Attribute, cubin, at);
    at += sizeof attribute;
    if (attribute.kind == kind) {
      memcpy(value, cubin->data + at, bytes);
      return true;
    }
    if (attribute.format == FORMAT_SIZED) at += attribute.size;
  }
  return false;
}

void cubin_required_block(const Text *cubin, const char *symbol, int threads[3]) {
  const size_t bytes = 3 * sizeof *threads;
  if (!read_attribute(cubin, symbol, KIND_REQUIRED_BLOCK, threads, bytes))
    memset(threads, 0, bytes);
}

bool cubin_counts_clusters(const Text *cubin, const char *symbol) {
  return read_attribute(cubin, symbol, KIND_BLOCKS_ARE_CLUSTERS, &(char){0}, 0);
}

/* A user's __constant__ variables are in bank 3. The other banks are the driver's. */
static void visit_symbol(const Text *cubin, Elf64_Shdr table, Elf64_Sym symbol, CubinVisitor *visit,
                         void *context) {
  if (ELF64_ST_TYPE(symbol.st_info) == STT_SECTION || symbol.st_shndx >= header_of(cubin).e_shnum)
    return;
  const char *section =
      string_at(cubin, header_of(cubin).e_shstrndx, section_of(cubin, symbol.st_shndx).sh_name);
  bool is_constant = strcmp(section, ".nv.constant3") == 0;
  if (is_constant || text_starts_with(section, ".nv.global"))
    visit(context, (CubinVariable){string_at(cubin, table.sh_link, symbol.st_name), symbol.st_size,
                                   is_constant});
}

void cubin_visit_variables(const Text *cubin, CubinVisitor *visit, void *context) {
  for (size_t i = 0; i < header_of(cubin).e_shnum; i++) {
    Elf64_Shdr table = section_of(cubin, i);
    for (size_t j = 0; table.sh_type == SHT_SYMTAB && j < table.sh_size / sizeof(Elf64_Sym); j++)
      visit_symbol(cubin, table, READ(Elf64_Sym, cubin, table.sh_offset + j * sizeof(Elf64_Sym)),
                   visit, context);
  }
}

bool cubin_has_shared_memory(const Text *cubin, const char *symbol) {
  return find_section(cubin, ".nv.shared.", symbol, &(Elf64_Shdr){0});
}
