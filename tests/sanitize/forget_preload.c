/* Keeps a preloaded sanitizer out of the compilers that gpush starts, which leak on purpose. */
#include <stdlib.h>

__attribute__((constructor)) static void forget_preload(void) { unsetenv("LD_PRELOAD"); }
