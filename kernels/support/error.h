/* Errors as values: a function that can fail returns NULL, or an Error that its caller owns. */
#pragma once

#define PRINTF_LIKE(format_at) __attribute__((format(printf, (format_at), (format_at) + 1)))
#define COUNT_OF(array) ((int)(sizeof(array) / sizeof((array)[0])))

/* Code that handles a particular error tests its kind, never its message. */
typedef enum ErrorKind {
  ERROR_GENERAL,
  ERROR_NO_MEMORY,      /* Out of device or pinned memory. Collecting garbage may free enough. */
  ERROR_NO_HOST_MEMORY, /* A malloc for gpush's own use failed. */
  ERROR_UNSUPPORTED,    /* A valid call that this machine cannot run. */
  ERROR_DISK_FULL,
  ERROR_NO_RESOURCES, /* The system lacked memory, processes or descriptors. A retry may succeed. */
  ERROR_DEVICE_FAULT, /* The GPU refuses all further work until the process restarts. */
  ERROR_POSTPONED,    /* The code is being built on another thread. The call has changed nothing. */
} ErrorKind;

typedef struct Error {
  ErrorKind kind;
  const char *message;
} Error;

/* Makes an error of the kind ERROR_GENERAL. */
Error *error_new(const char *format, ...) PRINTF_LIKE(1) __attribute__((returns_nonnull));
Error *error_of_kind(ErrorKind kind, const char *format, ...) PRINTF_LIKE(2)
    __attribute__((returns_nonnull));

/* The kind of error that a value of errno stands for. */
ErrorKind error_kind_of_errno(int number);

/* The error for a failed malloc. Allocates nothing. */
Error *error_no_host_memory(void) __attribute__((returns_nonnull));

/* Accepts NULL. */
void error_free(Error *error);

/* Returns from the calling function if `call` gives an error. */
#define TRY(call)                                                                                  \
  do {                                                                                             \
    Error *try_error = (call);                                                                     \
    if (try_error) return try_error;                                                               \
  } while (0)
