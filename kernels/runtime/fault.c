#include "kernels/runtime/fault.h"

#include "kernels/expr/number_text.h"

static Error *describe_range(const long long *value, long long notes) {
  return error_new(
      "range %lld of the %s is out of bounds: %lld %s from position %lld on, in %lld items%s",
      value[0], notes & RANGE_IS_DESTINATION ? "destination" : "source", value[2],
      notes & RANGE_COUNTS_BYTES ? "bytes" : "items", value[1], value[3],
      notes & RANGE_FITS_AS_BYTES ? "; its size would fit as a byte count, but copy_batched counts "
                                    "items (memcpy_batched counts bytes)"
                                  : "");
}

/* A batched copy's report also says whether the number is a size or an offset, and gives the number
 * of its range. */
static Error *describe_fraction(const long long *value) {
  NumberText number = number_text((Word){.integer = value[0]}.number, 17);
  if (!value[1]) return error_new("the number %s has no integer representation", number.text);
  return error_new("range %lld has the %s %s, which has no integer representation", value[2],
                   value[1] == NUMBER_IS_SIZE ? "size" : "offset", number.text);
}

static Error *describe_segment(long long segment, long long start, long long end,
                               long long length) {
  const char *rule = end < start                  ? "never fall"
                     : segment == 0 && start != 0 ? "start at 0"
                     : start < 0 || end > length  ? "stay within the input"
                                                  : "end at the input's length";
  return error_new("segment %lld runs from offset %lld to %lld, in %lld items; offsets must %s",
                   segment, start, end, length, rule);
}

static Error *describe(const FaultReport *report) {
  const long long *value = report->values;
  if (report->kind >= FAULT_RANGE) return describe_range(value, report->kind - FAULT_RANGE);
  switch ((FaultKind)report->kind) {
  case FAULT_POSITION:
    if (value[1] == UNBOUNDED) return error_new("position %lld is out of range", value[0]);
    return error_new("position %lld is out of range for %lld items (positions count from 0)",
                     value[0], value[1]);
  case FAULT_DIVISION: return error_new("integer division of %lld by zero", value[0]);
  case FAULT_NOT_WHOLE: return describe_fraction(value);
  case FAULT_ZERO_STEP: return error_new("a 'for' loop's step is zero");
  case FAULT_ENDLESS_LOOP:
    return error_new("a loop made more than %d trips for one item", MAX_LOOP_TRIPS);
  case FAULT_SHORT_OUTPUT:
    return error_new("the output is too short: it holds %lld items, and the result has at least "
                     "%lld",
                     value[1], value[0]);
  case FAULT_SEGMENT: return describe_segment(value[0], value[1], value[2], value[3]);
  case FAULT_SHORT_SEGMENT:
    if (value[2] == 0)
      return error_new("segment %lld is empty, so it needs the option init", value[0]);
    return error_new("segment %lld is too short: it has %lld items, and k is %lld", value[0],
                     value[1], value[2]);
  case FAULT_EDGE:
    return error_new("the edges must rise, but edge %lld is not above edge %lld", value[0],
                     value[0] - 1);
  case FAULT_RANGE_SIZE:
    return error_new("range %lld has the size %lld; a size is from 0 to 2^40", value[0], value[1]);
  case FAULT_RANGE:
  case FAULT_NONE: break;
  }
  return error_new("the device's fault report is damaged");
}

Error *fault_take(Engine *engine, int *site) {
  FaultReport report = *engine->fault_report;
  if (report.kind == FAULT_NONE) return NULL;
  engine->fault_report->kind = FAULT_NONE;
  *site = (int)(report.call & ((1U << FAULT_SITE_BITS) - 1));
  TRY(device_set_bytes(engine->device, &engine->fault_latch->claimed, 0, sizeof(uint64_t)));
  return describe(&report);
}
