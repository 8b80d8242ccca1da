#include "bindings/translate/closure.h"
const Closure *closure_bind(Call *call, int index, Signature signature) {
  (void)index, (void)signature;
  raise_error(call->L, "the translator is not in this build");
}
