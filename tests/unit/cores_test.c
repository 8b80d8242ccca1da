/* Reading a cgroup's share of the CPU, from folders that are laid out as the kernel's are. */
#include "kernels/support/cgroup.h"
#include "kernels/support/cores.h"
#include "tests/unit/helpers.h"

static int64_t cores_for(const char *membership) {
  write_file("membership", membership);
  return cores_of_cgroup(in_folder("membership").text, folder.text);
}

static void version_2_takes_the_lowest_quota_of_the_ancestors(void **state) {
  (void)state;
  assert_works(folder_make(in_folder("job/step").text));
  write_file("job/step/cpu.max", "max 100000\n");
  assert_int_equal(cores_for("0::/job/step\n"), CGROUP_NO_LIMIT);
  write_file("job/cpu.max", "250000 100000\n");
  assert_int_equal(cores_for("0::/job/step\n"), 3);
  write_file("job/step/cpu.max", "20000 10000\n");
  assert_int_equal(cores_for("0::/job/step\n"), 2);
  assert_int_equal(cores_for(""), CGROUP_NO_LIMIT);
}

static void version_1_is_found_in_a_container(void **state) {
  (void)state;
  const char *membership = "5:cpuset:/a\n4:cpu,cpuacct:/docker/a\n0::/\n";
  assert_works(folder_make(in_folder("cpu").text));
  write_file("cpu/cpu.cfs_period_us", "100000\n");
  write_file("cpu/cpu.cfs_quota_us", "-1\n");
  assert_int_equal(cores_for(membership), CGROUP_NO_LIMIT);
  write_file("cpu/cpu.cfs_quota_us", "400000\n");
  assert_int_equal(cores_for(membership), 4);
  assert_int_equal(cores_for("1:cpu:/\n"), 4);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      FOLDER_TEST(version_2_takes_the_lowest_quota_of_the_ancestors),
      FOLDER_TEST(version_1_is_found_in_a_container),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
