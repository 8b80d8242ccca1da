#include "kernels/support/atomic_file.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#define PREFIX ".gpush-"

static Error *failure(const AtomicFile *draft) { return file_error("write", draft->target.text); }

static int folder_length(const Path *path) {
  const char *slash = strrchr(path->text, '/');
  return slash ? (int)(slash - path->text) + 1 : 0;
}

/* Unlike realpath, also follows a link to a file that is yet to be made. */
static Error *follow_links(AtomicFile *draft) {
  enum { MAX_LINKS = 40 };
  for (int i = 0; i < MAX_LINKS; i++) {
    Path link = draft->target, to = {""};
    if (readlink(link.text, to.text, sizeof to.text - 1) < 0) return NULL;
    int kept = to.text[0] == '/' ? 0 : folder_length(&link);
    TRY(path_format(&draft->target, "%.*s%s", kept, link.text, to.text));
  }
  errno = ELOOP;
  return failure(draft);
}

/* mkstemp would always make the file private, and the umask cannot be read without changing it. */
static Error *open_temporary(AtomicFile *draft) {
  Path path;
  int descriptor = -1;
  for (unsigned attempt = 0; descriptor < 0; attempt++) {
    TRY(path_format(&path, "%.*s" PREFIX "%d-%u", folder_length(&draft->target), draft->target.text,
                    (int)getpid(), attempt));
    descriptor =
        open(path.text, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, draft->is_private ? 0600 : 0666);
    if (descriptor < 0 && errno != EEXIST) return failure(draft);
  }
  draft->temporary = path;
  draft->file = fdopen(descriptor, "wb");
  if (draft->file) return NULL;
  close(descriptor);
  return error_no_host_memory();
}

bool atomic_file_is_name(const char *name) {
  int end = 0;
  (void)sscanf(name, PREFIX "%*[0-9]-%*[0-9]%n", &end);
  return end > 0 && !name[end];
}

Error *atomic_file_open_private(AtomicFile *draft, const char *path) {
  draft->is_private = true;
  TRY(path_format(&draft->target, "%s", path));
  return open_temporary(draft);
}

Error *atomic_file_open(AtomicFile *draft, const char *path) {
  TRY(path_format(&draft->target, "%s", path));
  struct stat old;
  bool exists = stat(path, &old) == 0;
  if (exists && !S_ISREG(old.st_mode)) {
    draft->file = fopen(path, "wbe");
    return draft->file ? NULL : failure(draft);
  }
  /* Renaming needs no permission on the old file, so a read-only one would not be safe from it. */
  if (exists && access(path, W_OK) != 0) return failure(draft);
  TRY(follow_links(draft));
  TRY(open_temporary(draft));
  /* Some file systems have no permissions to keep. */
  if (exists) (void)fchmod(fileno(draft->file), old.st_mode & ACCESSPERMS);
  return NULL;
}

/* A file system that cannot tell its size reports no blocks. */
Error *atomic_file_check_room(const AtomicFile *draft, double bytes) {
  struct statvfs disk;
  if (!draft->temporary.text[0] || fstatvfs(fileno(draft->file), &disk) != 0) return NULL;
  double room = (double)disk.f_bfree * (double)disk.f_frsize;
  if (disk.f_blocks == 0 || bytes <= room) return NULL;
  return error_new("cannot write %s: it needs %.0f bytes, and the disk has %.0f free",
                   draft->target.text, bytes, room);
}

Error *atomic_file_write(AtomicFile *draft, const void *bytes, size_t length) {
  return fwrite(bytes, 1, length, draft->file) == length ? NULL : failure(draft);
}

/* Without the sync, a crash could leave the new name on a file whose bytes never arrived. */
Error *atomic_file_commit(AtomicFile *draft) {
  if (fflush(draft->file) != 0) return failure(draft);
  if (!draft->temporary.text[0]) return NULL;
  if (!draft->is_private && fsync(fileno(draft->file)) != 0 && errno != EINVAL)
    return failure(draft);
  if (rename(draft->temporary.text, draft->target.text) != 0) return failure(draft);
  draft->temporary.text[0] = '\0';
  return NULL;
}

void atomic_file_close(AtomicFile *draft) {
  if (draft->file) (void)fclose(draft->file);
  if (draft->temporary.text[0]) unlink(draft->temporary.text);
  draft->file = NULL;
  draft->temporary.text[0] = '\0';
}
