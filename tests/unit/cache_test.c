/* The size limits of the cache, on disk and in memory, and its use from several threads. */
#include "kernels/jit/cache.h"
#include "kernels/jit/source.h"
#include "tests/unit/helpers.h"

#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

/* An image of IMAGE_BYTES and its checksum fill one block. LIMIT has space for CAPACITY blocks. */
enum { IMAGE_BYTES = 4000, CAPACITY = 32, HOUR = 3600 };
#define LIMIT "128K"

static Store store;

static void open_store(const char *limit) {
  setenv("GPUSH_CACHE_SIZE", limit, true);
  assert_works(store_open(&store));
}

static Digest key_of(int number) { return digest_of(&number, sizeof number); }

static Path path_of(int number) {
  Path path;
  assert_works(store_path(&store, key_of(number), &path));
  return path;
}

static Error *write_entry(int number) {
  char bytes[IMAGE_BYTES];
  memset(bytes, number, sizeof bytes);
  return store_write(&store, key_of(number), &(Text){.data = bytes, .length = sizeof bytes});
}

static bool use_entry(int number) {
  Text image = {0};
  Path path = path_of(number);
  bool found = store_read(&path, key_of(number), &image);
  text_free(&image);
  return found;
}

static bool exists(Path path) { return access(path.text, F_OK) == 0; }

static int count_entries(int written) {
  int count = 0;
  for (int i = 0; i < written; i++) count += exists(path_of(i));
  return count;
}

static void set_age(Path path, int seconds) {
  struct timespec then = {.tv_sec = time(NULL) - seconds};
  assert_int_equal(utimensat(AT_FDCWD, path.text, (struct timespec[]){then, then}, 0), 0);
}

/* Entry 0 is the oldest. */
static void fill_store(void) {
  open_store(LIMIT);
  for (int i = 0; i < CAPACITY; i++) {
    assert_works(write_entry(i));
    set_age(path_of(i), (CAPACITY - i) * HOUR);
  }
  assert_int_equal(count_entries(CAPACITY), CAPACITY);
}

static void the_store_stays_within_its_limit(void **state) {
  (void)state;
  fill_store();
  for (int i = CAPACITY; i < 4 * CAPACITY; i++) {
    assert_works(write_entry(i));
    assert_true(use_entry(i));
    assert_in_range(count_entries(i + 1), CAPACITY * 7 / 8, CAPACITY);
  }
}

static void the_least_recently_used_entries_are_pruned(void **state) {
  (void)state;
  fill_store();
  assert_true(use_entry(0));
  assert_works(write_entry(CAPACITY));
  for (int i = 0; i <= CAPACITY; i++)
    assert_int_equal(exists(path_of(i)), i == 0 || i > CAPACITY / 8);
}

static void a_lower_limit_or_a_lost_size_counter_is_noticed(void **state) {
  (void)state;
  fill_store();
  open_store("64k");
  assert_works(write_entry(CAPACITY));
  assert_in_range(count_entries(CAPACITY + 1), 1, CAPACITY / 2);
  assert_int_equal(unlink(in_folder("cache/.gpush-tally").text), 0);
  open_store("32K");
  assert_works(write_entry(CAPACITY + 1));
  assert_in_range(count_entries(CAPACITY + 2), 1, CAPACITY / 4);
  open_store("1K");
  assert_fails(write_entry(0), "larger than GPUSH_CACHE_SIZE");
}

static void a_bad_limit_is_refused(void **state) {
  (void)state;
  const char *limits[] = {"500", "M", "-1G", "1.5G", "2GB", "1T", "99999999999999999999G"};
  for (int i = 0; i < COUNT_OF(limits); i++) {
    setenv("GPUSH_CACHE_SIZE", limits[i], true);
    assert_fails(store_open(&store), "must be a size such as 500M");
  }
  open_store("3m");
  assert_int_equal(store.limit, 3 << 20);
  open_store("");
  assert_int_equal(store.limit, 1 << 30);
}

static void only_gpushs_own_files_are_deleted(void **state) {
  (void)state;
  const char *kept[] = {"cache/notes.gpush", "cache/0123456789abcdef0123456789abcdef",
                        "cache/0123456789abcdef0123456789abcdef.gpush.bak", "cache/.gpush-1-0.txt",
                        "cache/below/0123456789abcdef0123456789abcdef.gpush"};
  fill_store();
  assert_works(folder_make(in_folder("cache/below").text));
  for (int i = 0; i < COUNT_OF(kept); i++) {
    write_file(kept[i], "mine");
    set_age(in_folder(kept[i]), 1000 * HOUR);
  }
  write_file("cache/.gpush-1-0", "being written");
  write_file("cache/.gpush-2-0", "abandoned");
  set_age(in_folder("cache/.gpush-2-0"), 1000 * HOUR);
  assert_works(write_entry(CAPACITY));
  assert_false(exists(in_folder("cache/.gpush-2-0")));
  assert_works(store_clear(&store.folder));
  assert_int_equal(count_entries(CAPACITY + 1), 0);
  assert_true(exists(in_folder("cache/.gpush-1-0")));
  for (int i = 0; i < COUNT_OF(kept); i++) assert_true(exists(in_folder(kept[i])));
}

enum { THREADS = 8 };

/* cmocka's assertions work only on the main thread, so `work` returns an Error, or NULL. */
static void run_threads(void *(*work)(void *)) {
  pthread_t threads[THREADS];
  int numbers[THREADS];
  void *errors[THREADS];
  for (int i = 0; i < THREADS; i++) {
    numbers[i] = i;
    assert_int_equal(pthread_create(&threads[i], NULL, work, &numbers[i]), 0);
  }
  for (int i = 0; i < THREADS; i++) pthread_join(threads[i], &errors[i]);
  for (int i = 0; i < THREADS; i++) assert_works(errors[i]);
}

static void *write_and_read(void *thread) {
  for (int i = 0; i < 8 * CAPACITY; i++) {
    int number = (i * (1 + *(int *)thread)) % (4 * CAPACITY);
    Path path;
    Text image = {0};
    TRY(write_entry(number));
    TRY(store_path(&store, key_of(number), &path));
    bool wrong = store_read(&path, key_of(number), &image) && image.data[99] != (char)number;
    text_free(&image);
    if (wrong) return error_new("entry %d is wrong", number);
  }
  return NULL;
}

/* While one thread prunes, the others go on writing, so the store may exceed its limit until it is
 * next pruned. */
static void pruning_is_safe_beside_other_writers(void **state) {
  (void)state;
  open_store(LIMIT);
  run_threads(write_and_read);
  for (int i = 0; i <= CAPACITY; i++) assert_works(write_entry(i));
  assert_in_range(count_entries(4 * CAPACITY), 1, CAPACITY);
}

/* Finds host code that returns `number` as text, and checks that it does. */
static Error *find_numbered(Cache *cache, Device *device, int number, Module **module) {
  char source[100];
  (void)snprintf(source, sizeof source,
                 "extern \"C\" const char *gpush_entry(void *, void *) { return \"%d\"; }", number);
  UserBuild user = {.options = &(Text){0}, .identity = &(Text){0}};
  TRY(cache_find_build(cache, device, (Build){.source = source, .user = &user}, module));
  bool is_right = strtol((*module)->entry(NULL, NULL), NULL, 10) == number;
  return is_right ? NULL : error_new("the code of %d is another's", number);
}

static void *compile_and_run(void *thread) {
  Cache cache = {0};
  Device *device = NULL;
  Module *module = NULL;
  Error *error = device_open_host(&device);
  for (int i = 0; !error && i < 3; i++)
    error = find_numbered(&cache, device, (*(int *)thread + i) % 3, &module);
  if (!error && cache.warned_of_disk) error = error_new("the disk failed");
  cache_clear(&cache, device);
  device_close(device);
  return error;
}

static void threads_with_their_own_caches_share_the_store(void **state) {
  (void)state;
  open_store("");
  run_threads(compile_and_run);
}

static void *run_request(void *request) {
  request_run(request);
  return NULL;
}

static void run_two_requests(BuildRequest requests[2]) {
  pthread_t threads[2];
  for (int i = 0; i < 2; i++)
    assert_int_equal(pthread_create(&threads[i], NULL, run_request, &requests[i]), 0);
  for (int i = 0; i < 2; i++) pthread_join(threads[i], NULL);
}

#define RETURNING(text)                                                                            \
  "extern \"C\" const char *gpush_entry(void *, void *) { return \"" text "\"; }"

static Build user_build(const char *source) {
  static const Text empty = {0};
  static const UserBuild user = {.options = &empty, .identity = &empty};
  return (Build){.source = source, .user = &user};
}

static void requests_run_on_other_threads_and_are_loaded_later(void **state) {
  (void)state;
  open_store("");
  Cache cache = {0};
  Build builds[2] = {user_build(RETURNING("first")), user_build(RETURNING("second"))};
  BuildRequest requests[2];
  for (int i = 0; i < 2; i++) cache_request_build(&cache, 0, builds[i], &requests[i]);
  run_two_requests(requests);
  assert_int_equal(cache.stats.compiles, 0);

  Device *device = NULL;
  assert_works(device_open_host(&device));
  for (int i = 0; i < 2; i++) {
    Module *module = NULL, *found = NULL;
    assert_works(cache_load(&cache, device, &requests[i], &module));
    assert_string_equal(module->entry(NULL, NULL), i == 0 ? "first" : "second");
    assert_works(cache_find_build(&cache, device, builds[i], &found));
    assert_ptr_equal(found, module);
  }
  assert_int_equal(cache.stats.compiles, 2);
  assert_int_equal(cache.stats.memory_hits, 2);
  assert_int_equal(device->activity.loads, 2);

  /* A second request for loaded code finds it on disk, and does not load it again. */
  Module *module = NULL;
  cache_request_build(&cache, 0, builds[0], &requests[0]);
  request_run(&requests[0]);
  assert_works(cache_load(&cache, device, &requests[0], &module));
  assert_string_equal(module->entry(NULL, NULL), "first");
  assert_int_equal(cache.stats.disk_hits, 1);
  assert_int_equal(device->activity.loads, 2);
  cache_clear(&cache, device);
  device_close(device);
}

static void count_notice(void *count, const char *message) {
  assert_non_null(strstr(message, "will not be kept"));
  ++*(int *)count;
}

static void a_requests_failures_are_reported_when_it_is_loaded(void **state) {
  (void)state;
  setenv("GPUSH_CACHE_SIZE", "big", true);
  int notices = 0;
  Cache cache = {.listener = {count_notice, &notices}};
  BuildRequest requests[2];
  cache_request_build(&cache, 0, user_build("#error on purpose"), &requests[0]);
  cache_request_build(&cache, 0, user_build(RETURNING("works")), &requests[1]);
  run_two_requests(requests);
  assert_int_equal(notices, 0);

  Device *device = NULL;
  Module *module = NULL;
  assert_works(device_open_host(&device));
  assert_fails(cache_load(&cache, device, &requests[0], &module), "on purpose");
  assert_works(cache_load(&cache, device, &requests[1], &module));
  assert_string_equal(module->entry(NULL, NULL), "works");
  assert_int_equal(notices, 1);
  assert_int_equal(cache.stats.compiles, 1);
  cache_clear(&cache, device);
  device_close(device);
}

/* Builds in the background with a compiler that fails by `script`, and then asks for the code.
 * Returns how often the compiler ran. */
static size_t count_failing_compiles(const char *script) {
  Text text = {0};
  text_format(&text, "#!/bin/sh\n[ $1 = --version ] && exit\necho >> \"$0.runs\"\n%s", script);
  write_file("cxx", text_string(&text));
  text_free(&text);
  write_file("cxx.runs", "");
  assert_int_equal(chmod(in_folder("cxx").text, S_IRWXU), 0);
  setenv("GPUSH_CXX", in_folder("cxx").text, true);
  Cache cache = {0};
  Device device = {0};
  Program program;
  Module *module = NULL;
  program_begin(&program, TARGET_HOST, "timing", "timer");
  assert_works(background_open(&cache.background, 1));
  assert_fails(cache_find(&cache, &device, &program, &module), "not been built yet");
  cache_collect(&cache, &device, HOUR);
  assert_fails(cache_find(&cache, &device, &program, &module), "cxx");
  background_free(&cache.background);
  unsetenv("GPUSH_CXX");
  assert_works(file_read(in_folder("cxx.runs").text, &text));
  size_t runs = text.length;
  text_free(&text);
  return runs;
}

static void a_background_build_is_repeated_only_if_it_lacked_resources(void **state) {
  (void)state;
  open_store("");
  assert_int_equal(count_failing_compiles("echo error: expected a type; exit 1"), 1);
  assert_int_equal(count_failing_compiles("echo virtual memory exhausted; exit 1"), 2);
  assert_int_equal(count_failing_compiles("kill -KILL $$"), 2);
}

/* This happens if a user's header changes and changes back while builds are being started. */
static void background_builds_of_one_shape_are_told_apart(void **state) {
  (void)state;
  Background background = {0};
  BackgroundBuild *builds[2];
  assert_works(background_open(&background, 1));
  for (int i = 0; i < 2; i++)
    builds[i] = background_add(&background, &(BuildRequest){.error = error_new("on purpose")});
  for (int i = 0; i < 2; i++) assert_ptr_equal(background_take(&background, HOUR), builds[i]);
  background_free(&background);
}

static int loaded;

static Error *load(Device *device, const void *image, void **module) {
  (void)device, (void)image, (void)module;
  loaded++;
  return NULL;
}

static void unload(Device *device, void *module) {
  (void)device, (void)module;
  loaded--;
}

static Error *wait_for(Device *device) {
  (void)device;
  return NULL;
}

/* Finds a program, after storing a dummy image under its key so that nothing has to be compiled. */
static void find_program(Cache *cache, Device *device, int number) {
  Program program;
  Text source = {0};
  Digest key;
  Module *module = NULL;
  program_begin(&program, TARGET_DEVICE, "timing", "timer");
  program_constant(&program, "NUMBER", number);
  assert_works(source_assemble(&program, &source));
  assert_works(build_key(&(Build){.target = TARGET_DEVICE, .source = source.data}, &key));
  text_free(&source);
  assert_works(store_write(&store, key, &(Text){.data = "code", .length = 4}));
  assert_works(cache_find(cache, device, &program, &module));
}

static void the_least_recently_used_code_is_unloaded(void **state) {
  (void)state;
  need_toolkit();
  open_store("");
  Device device = {.backend = &(Backend){.load = load, .unload = unload, .wait = wait_for}};
  Cache cache = {0};
  for (int i = 0; i < CACHE_MAX_LOADED; i++) find_program(&cache, &device, i);
  find_program(&cache, &device, 0);
  find_program(&cache, &device, CACHE_MAX_LOADED);
  assert_int_equal(loaded, CACHE_MAX_LOADED);
  find_program(&cache, &device, 0);
  find_program(&cache, &device, 2);
  assert_int_equal(cache.stats.memory_hits, 3);
  find_program(&cache, &device, 1);
  assert_int_equal(cache.stats.disk_hits, CACHE_MAX_LOADED + 2);
  cache_clear(&cache, &device);
  assert_int_equal(loaded, 0);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      FOLDER_TEST(the_store_stays_within_its_limit),
      FOLDER_TEST(the_least_recently_used_entries_are_pruned),
      FOLDER_TEST(a_lower_limit_or_a_lost_size_counter_is_noticed),
      FOLDER_TEST(a_bad_limit_is_refused),
      FOLDER_TEST(only_gpushs_own_files_are_deleted),
      FOLDER_TEST(pruning_is_safe_beside_other_writers),
      FOLDER_TEST(threads_with_their_own_caches_share_the_store),
      FOLDER_TEST(requests_run_on_other_threads_and_are_loaded_later),
      FOLDER_TEST(a_requests_failures_are_reported_when_it_is_loaded),
      FOLDER_TEST(a_background_build_is_repeated_only_if_it_lacked_resources),
      FOLDER_TEST(background_builds_of_one_shape_are_told_apart),
      FOLDER_TEST(the_least_recently_used_code_is_unloaded),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
