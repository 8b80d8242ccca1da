/* Turns a function's steps into its C++ texts and the facts that its callers need. */
#include "kernels/expr/code_text.h"
#include "kernels/expr/derived.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static void summarise(const Analysis *analysis, const Text *body, Function *function) {
  for (int id = 0; id < analysis->code->count; id++) {
    if (!analysis->facts[id].needed) continue;
    const Step *step = step_at(analysis, id);
    function->cost += cost_of(analysis, id);
    function->computes_divisor |= divides_by_computed(analysis, id);
    function->has_slow_math |= is_slow_math(analysis, id);
    function->has_loop |= step->operation == DO_TRIP;
    if (step->operation == DO_RESULT)
      function->bounds = analysis->facts[step->operands[0]].interval;
    int divisor = captured_divisor(analysis, step);
    if (divisor >= 0)
      function->divisors |= (uint64_t)1 << divisor;
    else
      function->can_fault |= step_can_fault(analysis->code, analysis->facts, step);
  }
  int counts[] = {function->value_count, function->input_count, function->cost,
                  function->can_fault};
  Digester digester = {0};
  digester_add(&digester, counts, sizeof counts);
  digester_add(&digester, &function->signature, sizeof function->signature);
  digester_add(&digester, &function->result, sizeof function->result);
  digester_add(&digester, function->derived, (size_t)function->derived_count * sizeof(Derived));
  digester_add(&digester, body->data, body->length);
  function->digest = digester_finish(&digester);
}

static int count_64_bit_steps(const Analysis *analysis) {
  int count = 0;
  for (int id = 0; id < analysis->code->count; id++) count += needs_64_bits(analysis, id);
  return count;
}

static void write_quick_test(const Analysis *analysis, Text *text) {
  text_add(text, "true");
  for (int id = 0; id < analysis->code->count; id++) {
    const Step *step = step_at(analysis, id);
    Interval assumed = analysis->facts[id].interval;
    if (analysis->facts[id].is_assumed && step->operation == DO_CAPTURED)
      text_format(text, " && c%d - u64(%" PRId64 ") <= %" PRId64, step->index, assumed.low,
                  assumed.high - assumed.low);
  }
}

/* The texts are the body, the quick body and its test, with a zero byte between them. */
static void write_texts(const Code *code, Facts *facts, Function *function, Text *texts) {
  Analysis analysis = {code, facts};
  code_write_body(&analysis, function, texts);
  summarise(&analysis, texts, function);
  text_add_item(texts, "");

  int before = count_64_bit_steps(&analysis);
  code_assume_small_values(code, function, facts);
  bool gains = function->divisors || count_64_bit_steps(&analysis) < before;
  if (gains && function->signature.count == 1) code_write_body(&analysis, function, texts);
  text_add_item(texts, "");
  write_quick_test(&analysis, texts);
}

Error *code_finish(Code *code, Function *function, Text *texts) {
  Facts *facts = calloc((size_t)code->count, sizeof *facts);
  if (!facts) return error_no_host_memory();
  code_find_facts(code, facts);
  if (code_derive_divisors(code, facts, function)) {
    memset(facts, 0, (size_t)code->count * sizeof *facts);
    code_find_facts(code, facts);
  }
  code_find_arguments(code, facts, function);
  write_texts(code, facts, function, texts);
  free(facts);
  return text_status(texts);
}

void function_point_to(Function *function, const char *texts) {
  const char *quick_body = texts + strlen(texts) + 1;
  function->body = texts;
  function->quick_body = *quick_body ? quick_body : NULL;
  function->quick_test = *quick_body ? quick_body + strlen(quick_body) + 1 : NULL;
}
