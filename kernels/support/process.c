#include "kernels/support/process.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static _Thread_local int cancel_descriptor = -1;

void process_cancel_on(int descriptor) { cancel_descriptor = descriptor; }

const char *process_variable(const char *name) {
  const char *value = getenv(name);
  return value && *value ? value : NULL;
}

/* Looks for an executable in one folder, whose name has `length` characters. The path is made
 * absolute, since the program will be started in another folder. Links are not resolved, because
 * wrappers such as ccache act on the name that they are called by. */
static bool find_in(const char *folder, int length, const char *name, Path *path) {
  char here[PATH_MAX] = "";
  const char *start = length > 0 ? folder : name;
  if (*start != '/' && !getcwd(here, sizeof here)) return false;
  Error *error = path_format(path, "%s%s%.*s%s%s", here, *here ? "/" : "", length, folder,
                             length > 0 ? "/" : "", name);
  struct stat status;
  bool found = !error && access(path->text, X_OK) == 0 && stat(path->text, &status) == 0 &&
               S_ISREG(status.st_mode);
  error_free(error);
  return found;
}

bool process_find(const char *name, Path *path) {
  if (strchr(name, '/')) return find_in("", 0, name, path);
  const char *folders = getenv("PATH");
  if (!folders) folders = "/usr/bin:/bin";
  while (*folders) {
    int length = (int)strcspn(folders, ":");
    if (find_in(folders, length, name, path)) return true;
    folders += length + (folders[length] == ':');
  }
  return false;
}

/* nvcc would take an empty NVCC_CCBIN for the name of a compiler. */
static bool is_inherited(const char *variable) {
  return !text_starts_with(variable, "TMPDIR=") && !text_starts_with(variable, "LC_ALL=") &&
         strcmp(variable, "NVCC_CCBIN=") != 0;
}

/* The environment of the child, in a list that the caller frees. TMPDIR is relative, so it needs no
 * quoting in the shell commands that nvcc runs, whatever the folder is called. */
static char **make_environment(void) {
  size_t count = 0, kept = 0;
  while (environ && environ[count]) count++;
  char **list = calloc(count + 3, sizeof *list);
  if (!list) return NULL;
  list[kept++] = "TMPDIR=.";
  list[kept++] = "LC_ALL=C";
  for (size_t i = 0; i < count; i++)
    if (is_inherited(environ[i])) list[kept++] = environ[i];
  return list;
}

/* A program that can be cancelled leads a process group, so that one signal reaches its children
 * too. It does not inherit the signal mask, since the threads that can be cancelled block all. */
static int spawn_with(const char *const *arguments, const posix_spawn_file_actions_t *actions,
                      pid_t *child) {
  posix_spawnattr_t attributes;
  sigset_t none;
  int failure = posix_spawnattr_init(&attributes);
  if (failure) return failure;
  sigemptyset(&none);
  posix_spawnattr_setsigmask(&attributes, &none);
  if (cancel_descriptor >= 0)
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK);
  char **environment = make_environment();
  failure = environment ? posix_spawn(child, arguments[0], actions, &attributes,
                                      (char *const *)arguments, environment)
                        : ENOMEM;
  free(environment);
  posix_spawnattr_destroy(&attributes);
  return failure;
}

static int spawn(const char *const *arguments, const char *folder, int output, pid_t *child) {
  posix_spawn_file_actions_t actions;
  int failure = posix_spawn_file_actions_init(&actions);
  if (failure) return failure;
  posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addchdir_np(&actions, folder);
  failure = spawn_with(arguments, &actions, child);
  posix_spawn_file_actions_destroy(&actions);
  return failure;
}

/* The pipe closes when the last process of the group has died, after which none can write to the
 * folder. Only a daemon that has left the group could keep it open for longer. */
static void kill_group(pid_t leader, int pipe_end) {
  enum { MAX_WAIT_MS = 1000 };
  kill(-leader, SIGKILL);
  poll(&(struct pollfd){.fd = pipe_end}, 1, MAX_WAIT_MS);
}

static void read_to_end(pid_t child, int pipe_end, Text *output) {
  char block[4096];
  for (;;) {
    struct pollfd ready[] = {{pipe_end, POLLIN, 0}, {cancel_descriptor, POLLIN, 0}};
    if (poll(ready, COUNT_OF(ready), -1) < 0 && errno == EINTR) continue;
    if (ready[1].revents) {
      kill_group(child, pipe_end);
      return;
    }
    ssize_t got = read(pipe_end, block, sizeof block);
    if (got > 0) text_append(output, block, (size_t)got);
    if (got == 0 || (got < 0 && errno != EINTR)) return;
  }
}

/* SIGKILL is how Linux ends a process when memory runs out. */
static Error *wait_for_exit(pid_t child, const char *name, const Text *output) {
  /* If the host program ignores SIGCHLD, there is no status to collect. A failure then shows only
   * when the output file turns out to be missing. */
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
  if (WIFSIGNALED(status))
    return error_of_kind(WTERMSIG(status) == SIGKILL ? ERROR_NO_RESOURCES : ERROR_GENERAL,
                         "%s was stopped: %s", name, strsignal(WTERMSIG(status)));
  if (WEXITSTATUS(status) != 0) return error_new("%s failed:\n%s", name, text_string(output));
  return text_status(output);
}

Error *process_run(const char *const *arguments, const char *folder, Text *output) {
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0) return file_error("make", "a pipe");
  pid_t child = 0;
  int failure = spawn(arguments, folder, ends[1], &child);
  close(ends[1]);
  if (!failure) read_to_end(child, ends[0], output);
  close(ends[0]);
  if (failure)
    return error_of_kind(error_kind_of_errno(failure), "cannot run %s: %s", arguments[0],
                         strerror(failure));
  return wait_for_exit(child, arguments[0], output);
}
