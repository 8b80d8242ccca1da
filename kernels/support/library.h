/* Shared libraries that are opened at run time: their functions, and the libraries beside them. */
#pragma once

typedef struct LibrarySymbol {
  const char *name;
  void *pointer; /* The address of the function pointer that receives the symbol's address. */
} LibrarySymbol;

#define LIBRARY_QUOTE(name) #name
#define LIBRARY_SYMBOL(table, name)                                                                \
  { LIBRARY_QUOTE(name), &(table)->name }

/* Loads the library `name` from the folder of one that is open, if it is there. */
void library_open_beside(void *library, const char *name);

/* Returns the name of the first symbol that the library lacks, or NULL. */
const char *library_bind(void *library, const LibrarySymbol *symbols, int count);
