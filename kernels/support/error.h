/* Errors as values: a function that can fail returns NULL, or an Error that its caller owns. */
#pragma once

#define PRINTF_LIKE(format_at) __attribute__((format(printf, (format_at), (format_at) + 1)))
#define COUNT_OF(array) ((int)(sizeof(array) / sizeof((array)[0])))

typedef enum ErrorKind {
  ERROR_GENERAL,
  ERROR_NO_MEMORY,   /* Worth another try once garbage is collected. */
  ERROR_UNSUPPORTED, /* A valid request that this machine cannot serve. */
  ERROR_DISK_FULL,
} ErrorKind;

typedef struct Error {
  ErrorKind kind;
  const char *message;
} Error;

Error *error_new(const char *format, ...) PRINTF_LIKE(1) __attribute__((returns_nonnull));
Error *error_of_kind(ErrorKind kind, const char *format, ...) PRINTF_LIKE(2)
    __attribute__((returns_nonnull));

/* For a failed malloc. Allocates nothing. */
Error *error_no_host_memory(void) __attribute__((returns_nonnull));

/* Accepts NULL. */
void error_free(Error *error);

#define TRY(call)                                                                                  \
  do {                                                                                             \
    Error *try_error = (call);                                                                     \
    if (try_error) return try_error;                                                               \
  } while (0)
