/* Reading a cgroup's memory limit, from folders that are laid out as the kernel's are. */
#include "kernels/support/memory_limit.h"
#include "tests/unit/helpers.h"

static int64_t limit_for(const char *membership, int64_t machine_swap) {
  write_file("membership", membership);
  return memory_limit_of_cgroup(in_folder("membership").text, folder.text, machine_swap);
}

static void version_2_takes_the_lowest_limit_of_the_ancestors(void **state) {
  (void)state;
  assert_works(folder_make(in_folder("job/step").text));
  write_file("job/step/memory.max", "max\n");
  assert_int_equal(limit_for("0::/job/step\n", 500), NO_MEMORY_LIMIT);
  write_file("job/memory.max", "4000\n");
  assert_int_equal(limit_for("0::/job/step\n", 0), 4000);
  assert_int_equal(limit_for("0::/job/step\n", 500), 4500);
  write_file("job/step/memory.swap.max", "0\n");
  assert_int_equal(limit_for("0::/job/step\n", 500), 4000);
  assert_int_equal(limit_for("0::/other\n", 0), NO_MEMORY_LIMIT);
  write_file("memory.max", "3000\n");
  assert_int_equal(limit_for("0::/\n", 0), 3000);
}

/* A container sees its own cgroup at the mount, and a path that exists only outside it. */
static void version_1_is_found_in_a_container(void **state) {
  (void)state;
  const char *membership = "5:devices:/docker/a\n4:memory:/docker/a\n0::/\n";
  assert_works(folder_make(in_folder("memory").text));
  write_file("memory/memory.limit_in_bytes", "9223372036854771712\n");
  assert_int_equal(limit_for(membership, 1 << 30), NO_MEMORY_LIMIT);
  write_file("memory/memory.limit_in_bytes", "4000\n");
  assert_int_equal(limit_for(membership, 500), 4500);
  write_file("memory/memory.memsw.limit_in_bytes", "4200\n");
  assert_int_equal(limit_for(membership, 500), 4200);
}

static void a_system_without_cgroups_has_no_limit(void **state) {
  (void)state;
  assert_int_equal(limit_for("", 0), NO_MEMORY_LIMIT);
  assert_int_equal(memory_limit_of_cgroup(in_folder("missing").text, "/", 0), NO_MEMORY_LIMIT);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      FOLDER_TEST(version_2_takes_the_lowest_limit_of_the_ancestors),
      FOLDER_TEST(version_1_is_found_in_a_container),
      FOLDER_TEST(a_system_without_cgroups_has_no_limit),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
