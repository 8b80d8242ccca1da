#include "kernels/support/error.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static Error no_host_memory = {ERROR_NO_HOST_MEMORY, "out of host memory"};

static Error *format_error(ErrorKind kind, const char *format, va_list arguments) {
  char *message = NULL;
  Error *error = malloc(sizeof *error);
  if (!error || vasprintf(&message, format, arguments) < 0) {
    free(error);
    return &no_host_memory;
  }
  *error = (Error){kind, message};
  return error;
}

Error *error_new(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  Error *error = format_error(ERROR_GENERAL, format, arguments);
  va_end(arguments);
  return error;
}

Error *error_of_kind(ErrorKind kind, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  Error *error = format_error(kind, format, arguments);
  va_end(arguments);
  return error;
}

ErrorKind error_kind_of_errno(int number) {
  switch (number) {
  case ENOSPC:
  case EDQUOT: return ERROR_DISK_FULL;
  case ENOMEM:
  case EAGAIN:
  case EMFILE:
  case ENFILE: return ERROR_NO_RESOURCES;
  default: return ERROR_GENERAL;
  }
}

Error *error_no_host_memory(void) { return &no_host_memory; }

void error_free(Error *error) {
  if (!error || error == &no_host_memory) return;
  free((char *)error->message);
  free(error);
}
