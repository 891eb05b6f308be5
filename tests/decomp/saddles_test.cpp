#include <cmath>

#include "cubesvd/base/random.hpp"
#include "cubesvd/decomp/hooi.hpp"
#include "support/check.hpp"
#include "support/files.hpp"

namespace cubesvd::test {

BOOST_FIXTURE_TEST_SUITE(saddles_test, Files)

BOOST_AUTO_TEST_CASE(hooi_leaves_a_start_whose_modes_disagree) {
  // No two entries share a label, so all singular values tie, and each component can fit one entry.
  for (const Index size : {3U, 4U, 7U}) {
    Entries entries(3);
    for (Index i = 0; i < size; ++i) entries.add(Shape{i, (i + 1) % size, (i + 2) % size}, 1);
    const SparseTensor x(Shape(3, size), entries);
    for (Index rank = 1; rank < size; ++rank) {
      BOOST_TEST_INFO(size << " at rank " << rank);
      const double best = 1 - std::sqrt(static_cast<double>(size - rank) / size);
      BOOST_CHECK(near(hooi(*make_operator(x), {.start = {.ranks = {rank}}}).value.fit(), best));
    }
  }
}

BOOST_AUTO_TEST_CASE(a_sweep_that_is_undone_is_not_convergence) {
  Count stalled = 0;
  for (std::uint64_t seed = 1; seed <= 20; ++seed) {
    Random random(seed);
    Entries entries(3);
    const auto draw = [&] { return static_cast<Index>(random.below(12)); };
    for (int i = 0; i < 150; ++i)
      entries.add(Shape{draw(), draw(), draw()}, random.uniform() - 0.5);
    const SparseTensor x(Shape(3, 12), entries);
    const Report report = hooi(*make_operator(x, true), {.start = {.ranks = {2}}}).report;
    if (report.stop_reason != StopReason::stalled) continue;
    ++stalled;
    BOOST_CHECK(!report.converged() && mentions(report.notices, {"was undone"}));
    BOOST_CHECK_EQUAL(report.fits.back(), report.fits.end()[-2]);
  }
  BOOST_CHECK_GT(stalled, 0);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace cubesvd::test
