#include "kernels/support/demangle.h"

#include "kernels/support/library.h"
#include "kernels/support/text.h"

#include <ctype.h>
#include <dlfcn.h>

/* The C++ library is opened and not linked, so that a bundle carries no copy of it. Such a copy
 * would hide the newer one that the machine's own compiler needs. */
char *demangle(const char *symbol) {
  char *(*decode)(const char *, char *, size_t *, int *) = NULL;
  if (!text_starts_with(symbol, "_Z")) return NULL;
  void *library = dlopen("libstdc++.so.6", RTLD_NOW | RTLD_LOCAL);
  if (!library || library_bind(library, &(LibrarySymbol){"__cxa_demangle", &decode}, 1))
    return NULL;
  return decode(symbol, NULL, NULL, NULL);
}

static bool starts_unnamed_scope(const char *declaration, const char *at) {
  if (at > declaration && (isalnum((unsigned char)at[-1]) || at[-1] == '_')) return false;
  return text_starts_with(at, "(anonymous namespace)::") || text_starts_with(at, "_INTERNAL_");
}

char *demangle_as_source(const char *symbol) {
  char *declaration = demangle(symbol);
  for (char *at = declaration; at && *at;) {
    const char *end = starts_unnamed_scope(declaration, at) ? strstr(at, "::") : NULL;
    if (end)
      memmove(at, end + strlen("::"), strlen(end + strlen("::")) + 1);
    else
      at++;
  }
  return declaration;
}
