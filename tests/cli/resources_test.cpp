#include <fmt/format.h>

#include <thread>

#include "cubesvd/base/limits.hpp"
#include "support/check.hpp"
#include "support/cli.hpp"
#include "support/files.hpp"

namespace cubesvd::test {

BOOST_FIXTURE_TEST_SUITE(resources_test, Files)

BOOST_AUTO_TEST_CASE(the_tightest_control_group_sets_the_defaults) {
  write("v2/proc/self/cgroup", "0::/slurm/job7/step0\n");
  write("v2/sys/fs/cgroup/slurm/job7/step0/memory.max", "max\n");
  write("v2/sys/fs/cgroup/slurm/job7/step0/cpu.max", "max 100000\n");
  write("v2/sys/fs/cgroup/slurm/job7/memory.max", "5000000\n");
  write("v2/sys/fs/cgroup/slurm/cpu.max", "50000 100000\n");
  // In a container the path is the host's, and the group's own files are at the top.
  write("v1/proc/self/cgroup", "5:memory:/docker/abc\n4:cpu,cpuacct:/docker/abc\n");
  write("v1/sys/fs/cgroup/memory/memory.limit_in_bytes", "5000000\n");
  write("v1/sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "100000\n");
  write("v1/sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n");
  for (const char* root : {"v1", "v2"}) {
    BOOST_CHECK_EQUAL(machine_limits(path(root)).memory, 5'000'000);
    BOOST_CHECK_EQUAL(machine_limits(path(root)).cores, 1);
  }
  write("v1/sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "-1\n");
  BOOST_CHECK_EQUAL(machine_limits(path("v1")).cores, std::thread::hardware_concurrency());
}

// Sanitizers map terabytes, and replace the allocator.
#if !CUBESVD_IS_SANITIZED

BOOST_AUTO_TEST_CASE(a_limit_on_address_space_gives_an_answer_or_an_error) {
  cli_text({"generate", "--scale", "0.02", "-o", path("in.tns")});
  const auto run_within = [&](int mebibytes, const Strings& options) {
    // A program that spins is ended by the limit on its processor time.
    Strings call{"prlimit",
                 "--cpu=30",
                 fmt::format("--as={}", Count{1} * mebibytes << 20U),
                 app::sibling_program("cubesvd"),
                 "decompose",
                 path("in.tns"),
                 "--method",
                 "cp",
                 "--iterations",
                 "3"};
    call.insert(call.end(), options.begin(), options.end());
    return app::Process(call, {"OMP_NUM_THREADS=64"}).wait();
  };
  for (int mebibytes = 280; mebibytes < 1400; mebibytes += 60) {
    const app::Finished finished = run_within(mebibytes, {});
    BOOST_CHECK_MESSAGE(finished.status == 0 || mentions(finished.err, {"address space"}),
                        mebibytes << " MiB: " << finished.status << ' ' << finished.err);
  }
  BOOST_CHECK_EQUAL(run_within(8000, {}).status, 0);
  BOOST_CHECK(
      mentions(run_within(8000, {"--threads", "64"}).err, {"address space", "--threads 18"}));
}

BOOST_AUTO_TEST_CASE(the_memory_limit_holds_where_no_estimate_is_made) {
  std::string batch = "user,item,given\n";
  std::string given = "sea";
  for (int tag = 0; tag < 2000; ++tag) given += "|x";
  for (int row = 0; row < 3000; ++row) batch += "ada,harbour," + given + '\n';
  BOOST_CHECK(cli_fails({"recommend", stored_model("v1", "train-mix"), "--batch",
                         write("batch.csv", batch), "--memory", "100M"},
                        1, {"limit of 100 MiB", "--memory"}));
}

BOOST_AUTO_TEST_CASE(idle_threads_spin_only_briefly_unless_the_user_decides) {
  const auto spin_count = [](const Strings& environment) {
    Strings call{"env", "-u", "GOMP_SPINCOUNT", "-u", "OMP_WAIT_POLICY", "OMP_DISPLAY_ENV=verbose"};
    call.insert(call.end(), environment.begin(), environment.end());
    call.insert(call.end(), {app::sibling_program("cubesvd"), "--version"});
    return app::Process(call).wait().err;
  };
  BOOST_CHECK(mentions(spin_count({}), {"GOMP_SPINCOUNT = '1500'"}));
  BOOST_CHECK(mentions(spin_count({"GOMP_SPINCOUNT=7"}), {"GOMP_SPINCOUNT = '7'"}));
}

#endif

BOOST_AUTO_TEST_SUITE_END()

}  // namespace cubesvd::test
