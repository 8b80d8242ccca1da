#include "kernels/jit/build_folder.h"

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

/* A new folder is without its lock for a moment. */
enum { GRACE_SECONDS = 60 };

bool path_is_plain(const char *path) {
  for (const char *at = path; *at; at++)
    if ((unsigned char)*at <= ' ' || strchr("!\"#$&'()*,:;<=>?[\\]^`{|}~", *at)) return false;
  return true;
}

/* nvcc puts the real path of its working folder into shell commands. */
static const char *find_root(Path *root) {
  bool found = realpath(folder_for_temporaries(), root->text) != NULL;
  return found && path_is_plain(root->text) ? root->text : "/tmp";
}

static int open_folder(const char *path) {
  return open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
}

/* It leaves out the folder's random name, so that a sweep can tell it once for all its states. */
static Error *cannot_compile(const char *reason) {
  Path root;
  return error_new("cannot compile in %s: %s; free some space there, or set TMPDIR to another "
                   "folder",
                   find_root(&root), reason);
}

Error *build_folder_is_full(void) { return cannot_compile("the disk is full"); }

/* Where the lock cannot be taken, those who clean up cannot take it either. */
Error *build_folder_open(BuildFolder *build_folder) {
  Path buffer;
  const char *root = find_root(&buffer);
  TRY(path_format(&build_folder->path, "%s/" PREFIX RANDOM_PART, root));
  if (!mkdtemp(build_folder->path.text)) return cannot_compile(strerror(errno));
  build_folder->lock = open_folder(build_folder->path.text);
  if (build_folder->lock >= 0) flock(build_folder->lock, LOCK_EX | LOCK_NB);
  return NULL;
}

void build_folder_close(BuildFolder *build_folder) {
  folder_remove(build_folder->path.text);
  if (build_folder->lock >= 0) close(build_folder->lock);
}

Error *build_folder_path(const BuildFolder *build_folder, const char *name, Path *path) {
  return path_format(path, "%s/%s", build_folder->path.text, name);
}

Error *build_folder_write(const BuildFolder *build_folder, const char *name, const void *bytes,
                          size_t length) {
  Path path;
  TRY(build_folder_path(build_folder, name, &path));
  Error *error = file_replace(path.text, bytes, length);
  if (!error || error->kind != ERROR_DISK_FULL) return error;
  error_free(error);
  return build_folder_is_full();
}

static bool is_abandoned(int folder) {
  struct stat status;
  return fstat(folder, &status) == 0 && status.st_uid == geteuid() &&
         time(NULL) - status.st_mtime > GRACE_SECONDS && flock(folder, LOCK_EX | LOCK_NB) == 0;
}

static Error *remove_if_abandoned(const char *root, const char *name) {
  BuildFolder build_folder;
  TRY(path_format(&build_folder.path, "%s/%s", root, name));
  build_folder.lock = open_folder(build_folder.path.text);
  if (build_folder.lock < 0) return NULL;
  if (is_abandoned(build_folder.lock))
    build_folder_close(&build_folder);
  else
    close(build_folder.lock);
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
