#include "kernels/jit/build_folder.h"

#include "kernels/support/atomic_file.h"
#include "kernels/support/process.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define PREFIX ".gpush-scratch-"
#define RANDOM_PART "XXXXXX"

/* A new folder is unlocked for a moment, so only one older than this can count as abandoned. */
enum { GRACE_SECONDS = 60 };

bool path_is_plain(const char *path) {
  for (const char *at = path; *at; at++)
    if ((unsigned char)*at <= ' ' || strchr("!\"#$&'()*,:;<=>?[\\]^`{|}~", *at)) return false;
  return true;
}

/* The folder in which build folders are made. Its real path must be plain, because nvcc pastes the
 * path of its working folder into shell commands. */
static const char *find_root(Path *root) {
  bool found = realpath(folder_for_temporaries(), root->text) != NULL;
  return found && path_is_plain(root->text) ? root->text : "/tmp";
}

static int open_folder(const char *path) {
  return open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
}

/* The message leaves out the folder's random name. It is then the same for every state of a sweep,
 * which reports it only once. */
static Error *cannot_compile(ErrorKind kind, const char *reason) {
  Path root;
  return error_of_kind(kind,
                       "cannot compile in %s: %s; free some space there, or set TMPDIR to another "
                       "folder",
                       find_root(&root), reason);
}

static Error *disk_full_error(void) { return cannot_compile(ERROR_DISK_FULL, "the disk is full"); }

/* A failure to lock is ignored. On a file system without locks, build_folder_remove_abandoned
 * cannot take the lock either, and so leaves the folder alone. */
Error *build_folder_open(BuildFolder *folder) {
  Path buffer;
  const char *root = find_root(&buffer);
  TRY(path_format(&folder->path, "%s/" PREFIX RANDOM_PART, root));
  if (!mkdtemp(folder->path.text))
    return cannot_compile(error_kind_of_errno(errno), strerror(errno));
  folder->lock = open_folder(folder->path.text);
  if (folder->lock >= 0) flock(folder->lock, LOCK_EX | LOCK_NB);
  return NULL;
}

void build_folder_close(BuildFolder *folder) {
  folder_remove(folder->path.text);
  if (folder->lock >= 0) close(folder->lock);
}

Error *build_folder_path(const BuildFolder *folder, const char *name, Path *path) {
  return path_format(path, "%s/%s", folder->path.text, name);
}

Error *build_folder_write(const BuildFolder *folder, const char *name, const void *bytes,
                          size_t length) {
  Path path;
  TRY(build_folder_path(folder, name, &path));
  Error *error = atomic_file_replace(path.text, bytes, length);
  if (!error || error->kind != ERROR_DISK_FULL) return error;
  error_free(error);
  return disk_full_error();
}

Error *build_folder_read(const BuildFolder *folder, const char *name, Text *contents) {
  return folder_read(folder->path.text, name, contents);
}

/* A compiler's exit status does not tell why it failed, so this looks for the words of GCC, nvcc,
 * NVRTC and the C library. */
ErrorKind build_log_error_kind(const char *log) {
  static const char *const full_disk[] = {"No space left on device", "Disk quota exceeded",
                                          "fatal error: when writing output to"};
  static const char *const no_resources[] = {"Killed",
                                             "Kill signal",
                                             "out of memory",
                                             "memory exhausted",
                                             "allocate memory",
                                             "temporarily unavailable",
                                             "Too many open files"};
  for (int i = 0; i < COUNT_OF(full_disk); i++)
    if (strstr(log, full_disk[i])) return ERROR_DISK_FULL;
  for (int i = 0; i < COUNT_OF(no_resources); i++)
    if (strstr(log, no_resources[i])) return ERROR_NO_RESOURCES;
  return ERROR_GENERAL;
}

/* On a full disk the log has a line for each tool that gave up, and no line says what to do. So the
 * log is replaced by a message that does. */
Error *build_folder_run(const BuildFolder *folder, const char *const *command, Text *log) {
  Error *error = process_run(command, folder->path.text, log);
  if (!error) return NULL;
  ErrorKind kind = build_log_error_kind(text_string(log));
  if (error->kind == ERROR_GENERAL) error->kind = kind;
  if (kind != ERROR_DISK_FULL) return error;
  error_free(error);
  return disk_full_error();
}

/* The object exports only its entry point. Otherwise two objects that were built from different
 * versions of CCCL would share their static variables. */
Error *build_folder_compile(const BuildFolder *folder, const char *const *command,
                            const char *source_name, const char *source, Text *log, Text *image) {
  static const char exports[] = "{ global: gpush_entry; local: *; };\n";
  TRY(build_folder_write(folder, source_name, source, strlen(source)));
  TRY(build_folder_write(folder, "exports.map", exports, strlen(exports)));
  TRY(build_folder_run(folder, command, log));
  return build_folder_read(folder, "program.so", image);
}

static bool is_abandoned(int descriptor) {
  struct stat status;
  return fstat(descriptor, &status) == 0 && status.st_uid == geteuid() &&
         time(NULL) - status.st_mtime > GRACE_SECONDS && flock(descriptor, LOCK_EX | LOCK_NB) == 0;
}

static Error *remove_if_abandoned(const char *root, const char *name) {
  BuildFolder folder;
  TRY(path_format(&folder.path, "%s/%s", root, name));
  folder.lock = open_folder(folder.path.text);
  if (folder.lock < 0) return NULL;
  if (is_abandoned(folder.lock))
    build_folder_close(&folder);
  else
    close(folder.lock);
  return NULL;
}

void build_folder_remove_abandoned(void) {
  Path buffer;
  const char *root = find_root(&buffer);
  DIR *listing = opendir(root);
  if (!listing) return;
  for (struct dirent *file = NULL; (file = readdir(listing));)
    if (text_starts_with(file->d_name, PREFIX) &&
        strlen(file->d_name) == strlen(PREFIX RANDOM_PART))
      error_free(remove_if_abandoned(root, file->d_name));
  closedir(listing);
}
