/* Fills a struct of function pointers from a shared library. */
#pragma once

typedef struct LibrarySymbol {
  const char *name;
  void *pointer; /* The address of the function pointer that receives the symbol's address. */
} LibrarySymbol;

#define LIBRARY_QUOTE(name) #name
#define LIBRARY_SYMBOL(table, name)                                                                \
  { LIBRARY_QUOTE(name), &(table)->name }

/* Returns the name of the first symbol that the library lacks, or NULL. */
const char *library_bind(void *library, const LibrarySymbol *symbols, int count);
