#include "kernels/support/atomic_file.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#define PREFIX ".gpush-"

static Error *write_error(const AtomicFile *atomic) {
  return file_error("write", atomic->target.text);
}

static int folder_length(const Path *path) {
  const char *slash = strrchr(path->text, '/');
  return slash ? (int)(slash - path->text) + 1 : 0;
}

Error *atomic_file_follow_links(Path *path) {
  enum { MAX_LINKS = 40 };
  for (int i = 0; i < MAX_LINKS; i++) {
    Path link = *path, to = {""};
    if (readlink(link.text, to.text, sizeof to.text - 1) < 0) return NULL;
    int prefix_length = to.text[0] == '/' ? 0 : folder_length(&link);
    TRY(path_format(path, "%.*s%s", prefix_length, link.text, to.text));
  }
  errno = ELOOP;
  return file_error("write", path->text);
}

/* Creates the temporary file beside the target. mkstemp is not used: it always makes the file
 * private, and correcting that needs the umask, which cannot be read without changing it. */
static Error *open_temporary(AtomicFile *atomic) {
  Path path;
  int descriptor = -1;
  for (unsigned attempt = 0; descriptor < 0; attempt++) {
    TRY(path_format(&path, "%.*s" PREFIX "%d-%u", folder_length(&atomic->target),
                    atomic->target.text, (int)getpid(), attempt));
    descriptor =
        open(path.text, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, atomic->is_private ? 0600 : 0666);
    if (descriptor < 0 && errno != EEXIST) return write_error(atomic);
  }
  atomic->temporary = path;
  atomic->file = fdopen(descriptor, "wb");
  if (atomic->file) return NULL;
  close(descriptor);
  return error_no_host_memory();
}

bool atomic_file_is_temporary_name(const char *name) {
  int end = 0;
  (void)sscanf(name, PREFIX "%*[0-9]-%*[0-9]%n", &end);
  return end > 0 && !name[end];
}

Error *atomic_file_open(AtomicFile *atomic, const char *path) {
  TRY(path_format(&atomic->target, "%s", path));
  struct stat old;
  bool exists = stat(path, &old) == 0;
  if (exists && !S_ISREG(old.st_mode)) {
    atomic->file = fopen(path, "wbe");
    return atomic->file ? NULL : write_error(atomic);
  }
  /* rename() ignores the permissions of the old file, so it would replace a read-only file. */
  if (exists && access(path, W_OK) != 0) return write_error(atomic);
  TRY(atomic_file_follow_links(&atomic->target));
  TRY(open_temporary(atomic));
  /* A failure is ignored, since some file systems have no permissions. */
  if (exists) (void)fchmod(fileno(atomic->file), old.st_mode & ACCESSPERMS);
  return NULL;
}

/* A file system that does not know its size reports zero blocks, and is not checked. */
Error *atomic_file_check_space(const AtomicFile *atomic, double bytes) {
  struct statvfs disk;
  if (!atomic->temporary.text[0] || fstatvfs(fileno(atomic->file), &disk) != 0) return NULL;
  double available = (double)disk.f_bfree * (double)disk.f_frsize;
  if (disk.f_blocks == 0 || bytes <= available) return NULL;
  return error_new("cannot write %s: it needs %.0f bytes, and the disk has %.0f free",
                   atomic->target.text, bytes, available);
}

Error *atomic_file_write(AtomicFile *atomic, const void *bytes, size_t length) {
  return fwrite(bytes, 1, length, atomic->file) == length ? NULL : write_error(atomic);
}

/* Without the fsync, a crash of the machine could leave the target renamed but incomplete. */
Error *atomic_file_commit(AtomicFile *atomic) {
  if (fflush(atomic->file) != 0) return write_error(atomic);
  if (!atomic->temporary.text[0]) return NULL;
  if (!atomic->is_private && fsync(fileno(atomic->file)) != 0 && errno != EINVAL)
    return write_error(atomic);
  if (rename(atomic->temporary.text, atomic->target.text) != 0) return write_error(atomic);
  atomic->temporary.text[0] = '\0';
  return NULL;
}

void atomic_file_close(AtomicFile *atomic) {
  if (atomic->file) (void)fclose(atomic->file);
  if (atomic->temporary.text[0]) unlink(atomic->temporary.text);
  atomic->file = NULL;
  atomic->temporary.text[0] = '\0';
}

Error *atomic_file_replace(const char *path, const void *bytes, size_t length) {
  AtomicFile atomic = {.is_private = true};
  Error *error = path_format(&atomic.target, "%s", path);
  if (!error) error = open_temporary(&atomic);
  if (!error) error = atomic_file_write(&atomic, bytes, length);
  if (!error) error = atomic_file_commit(&atomic);
  atomic_file_close(&atomic);
  return error;
}
