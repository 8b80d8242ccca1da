#include "kernels/user/variables.h"

#include "kernels/backend/stream.h"
#include "kernels/jit/cubin.h"
#include "kernels/support/demangle.h"

#include <stdlib.h>

enum { MAX_LISTED = 12 };

/* Names for an error message. */
typedef struct NameList {
  Text text;
  int count;
} NameList;

static void add_name(NameList *list, const char *name) {
  if (list->count < MAX_LISTED) text_format(&list->text, "%s%s", list->count ? ", " : "", name);
  if (list->count++ == MAX_LISTED) text_add(&list->text, " and more");
}

typedef struct Search {
  const char *wanted;
  NameList all, fitting;
  CubinVariable found;
  bool is_exact;
} Search;

/* The toolkit's headers define hundreds of variables. */
static bool is_from_toolkit(const char *name) {
  static const char *const prefixes[] = {
      "cuda::", "cub::", "thrust::", "cooperative_groups::", "std::", "__", "$"};
  for (int i = 0; i < COUNT_OF(prefixes); i++)
    if (text_starts_with(name, prefixes[i])) return true;
  return false;
}

static bool ends_with_scoped(const char *name, const char *ending) {
  size_t length = strlen(name), wanted = strlen(ending);
  return length > wanted + 2 && text_starts_with(name + length - wanted - 2, "::") &&
         strcmp(name + length - wanted, ending) == 0;
}

static void consider(void *context, CubinVariable variable) {
  Search *search = context;
  char *declaration = demangle_as_source(variable.symbol);
  const char *name = declaration ? declaration : variable.symbol, *wanted = search->wanted;
  bool is_exact = strcmp(name, wanted + (text_starts_with(wanted, "::") ? 2 : 0)) == 0 ||
                  strcmp(variable.symbol, wanted) == 0;
  bool fits = !is_from_toolkit(name) && ends_with_scoped(name, wanted);
  if (!is_from_toolkit(name)) add_name(&search->all, name);
  if (fits) add_name(&search->fitting, name);
  if (!search->is_exact && (is_exact || fits)) search->found = variable;
  search->is_exact |= is_exact;
  free(declaration);
}

static Error *judge(const Search *search, const char *kernel) {
  if (search->is_exact || search->fitting.count == 1) return NULL;
  if (search->fitting.count > 1)
    return error_new("'%s' could be any of %s; give its namespace", search->wanted,
                     text_string(&search->fitting.text));
  return error_new("the code of %s has no __constant__ or __device__ variable '%s'; it has %s",
                   kernel, search->wanted,
                   search->all.count ? text_string(&search->all.text) : "none");
}

/* The driver loads a module's variables when one is first used, as it does a kernel. */
Error *variable_find(const Routine *routine, Device *device, const char *name, Variable *variable) {
  Search search = {.wanted = name};
  cubin_visit_variables(&routine->module->code.cubin, consider, &search);
  Error *error = judge(&search, routine_name(routine));
  text_free(&search.all.text);
  text_free(&search.fitting.text);
  TRY(error);
  device_expect_wait(device);
  TRY(streams_allow_load(device));
  variable->is_constant = search.found.is_constant;
  return device->backend->find_variable(device, routine->module->handle, search.found.symbol,
                                        &variable->address, &variable->bytes);
}
