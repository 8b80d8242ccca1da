/* In the history file, each entry starts a line, and its further lines start with a tab. Shells
 * that share the file append to it under a lock. A shell that finds more than twice MAX_ENTRIES in
 * the file rewrites it with only the latest MAX_ENTRIES. */
#include "shell/history.h"

#include "kernels/support/atomic_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <readline/history.h>

enum { MAX_ENTRIES = 5000, MAX_TRIES = 3 };

static Path file;

static void stop_saving_on(Error *error) {
  if (!error) return;
  fprintf(stderr, "gpush: the history will not be saved: %s\n", error->message);
  error_free(error);
  file.text[0] = '\0';
}

static Error *cannot_write(void) { return file_error("write", file.text); }

static Error *make_folder(void) {
  Path folder = file;
  *strrchr(folder.text, '/') = '\0';
  return folder_make(folder.text);
}

/* Opens and locks the file; closing the descriptor unlocks it. A failure to lock is ignored, since
 * appending is safe even on a file system without locks. */
static Error *open_locked(int *descriptor) {
  TRY(make_folder());
  for (int tries = 1;; tries++) {
    *descriptor = open(file.text, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (*descriptor < 0) return cannot_write();
    flock(*descriptor, LOCK_EX);
    struct stat status;
    if (fstat(*descriptor, &status) != 0 || status.st_nlink > 0 || tries == MAX_TRIES) return NULL;
    close(*descriptor); /* Another shell replaced the file during the wait. */
  }
}

static void encode(const char *entry, Text *text) {
  for (; *entry; entry++) {
    text_append(text, entry, 1);
    if (*entry == '\n') text_add(text, "\t");
  }
  text_add(text, "\n");
}

/* Reads one entry. Returns where the next entry starts. */
static const char *decode(const char *at, Text *entry) {
  for (;; at += strlen("\n\t")) {
    size_t length = strcspn(at, "\n");
    text_append(entry, at, length);
    at += length;
    if (at[0] == '\0') return at;
    if (at[1] != '\t') return at + 1;
    text_add(entry, "\n");
  }
}

static int add_all(const char *at) {
  int count = 0;
  for (; *at; count++) {
    Text entry = {0};
    at = decode(at, &entry);
    if (entry.length > 0) add_history(text_string(&entry));
    text_free(&entry);
  }
  return count;
}

/* Writes Readline's history over the file. A symbolic link is followed, and not replaced. */
static Error *rewrite(void) {
  Text text = {0};
  char *real = realpath(file.text, NULL);
  for (HIST_ENTRY **entry = history_list(); entry && *entry; entry++) encode((*entry)->line, &text);
  Error *error = real ? text_status(&text) : cannot_write();
  if (!error) error = atomic_file_replace(real, text.data, text.length);
  text_free(&text);
  free(real);
  return error;
}

/* A file that cannot be written is still worth reading. */
static Error *load(void) {
  int descriptor = -1;
  struct stat status;
  Error *error = open_locked(&descriptor);
  Text text = {0};
  if (stat(file.text, &status) == 0 && S_ISREG(status.st_mode))
    error_free(file_read(file.text, &text));
  if (add_all(text_string(&text)) > 2 * MAX_ENTRIES && !error) error = rewrite();
  text_free(&text);
  if (descriptor >= 0) close(descriptor);
  return error;
}

void history_start(const char *path) {
  using_history();
  stifle_history(MAX_ENTRIES);
  if (!path) return;
  Error *error = path_format(&file, "%s", path);
  stop_saving_on(error ? error : load());
}

static Error *append(const char *entry) {
  int descriptor = -1;
  TRY(open_locked(&descriptor));
  Text text = {0};
  encode(entry, &text);
  Error *error = text_status(&text);
  errno = ENOSPC; /* A short write does not set errno. */
  if (!error && write(descriptor, text.data, text.length) != (ssize_t)text.length)
    error = cannot_write();
  text_free(&text);
  close(descriptor);
  return error;
}

static bool repeats_last(const char *entry) {
  const HIST_ENTRY *last = history_get(history_base + history_length - 1);
  return last && strcmp(last->line, entry) == 0;
}

void history_add(const char *entry) {
  entry += strspn(entry, " \t\r\n");
  if (*entry == '\0' || repeats_last(entry)) return;
  add_history(entry);
  if (file.text[0]) stop_saving_on(append(entry));
}
