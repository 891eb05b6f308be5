#include "cubesvd/base/thread_profile.hpp"
#include "cubesvd/decomp/decompose.hpp"
#include "cubesvd/decomp/hosvd.hpp"
#include "support/check.hpp"
#include "support/samples.hpp"

namespace cubesvd::test {

BOOST_AUTO_TEST_SUITE(many_threads_test)

BOOST_AUTO_TEST_CASE(work_that_is_cut_for_64_threads_gives_the_same_model) {
  Random random(1);
  const SparseTensor signed_x = random_sparse({300, 900, 4000}, 300'000, random);
  const auto x = make_operator(signed_x)->mapped([](auto, double value) { return std::abs(value); },
                                                 false, {});
  for (const std::string method : {"hosvd", "hooi", "cp", "poisson"}) {
    BOOST_TEST_INFO_SCOPE(method);
    DecomposeOptions options{.method = method, .ranks = {5}};
    if (method != "hosvd") options.stopping = {.tolerance = 0, .max_sweeps = 3};
    const double whole = decompose(*x, options, {.threads = 1}).value.fit();
    ThreadProfile profile(64);
    BOOST_CHECK(near(decompose(*x, options, {.threads = 1}).value.fit(), whole, 1e-5));
    BOOST_CHECK_GT(profile.take().mean_parts, 0);
  }
  BOOST_CHECK(ThreadProfile::current() == nullptr);
}

BOOST_AUTO_TEST_CASE(modes_side_by_side_report_and_give_the_same_bits_in_any_budget) {
  Random random(2);
  const SparseTensor sparse = random_sparse({300, 2000, 9000}, 200'000, random);
  const auto x = make_operator(sparse);
  const HosvdOptions options{.ranks = {40}};
  int reports = 0;
  const Context watched{.threads = 2, .on_progress = [&](const Progress& progress) {
                          reports += progress.stage == "singular vectors" ? 1 : 0;
                        }};
  const Decomposition roomy = hosvd(*x, options, watched).value;
  BOOST_CHECK_GT(reports, 3);
  const auto least = static_cast<Count>(hosvd_memory(*x, {40, 40, 40}, options.solver, watched));
  const Decomposition tight =
      hosvd(*x, options, {.threads = 2, .memory_limit = least * 3 / 2}).value;
  for (Mode mode = 0; mode < 3; ++mode)
    BOOST_CHECK(near(tight.factor(mode), roomy.factor(mode), 0));
}

BOOST_AUTO_TEST_CASE(a_profile_runs_each_part_once_and_in_order) {
  ThreadProfile profile(4);
  std::vector<Count> parts;
  profile.run_parts(3, [&](Count part) { parts.push_back(part); });
  BOOST_CHECK(parts == (std::vector<Count>{0, 1, 2}));
  const ThreadProfile::Times times = profile.take();
  BOOST_CHECK_LE(times.serial, times.total);
  BOOST_CHECK_EQUAL(profile.take().largest_parts, 0);
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace cubesvd::test
