#include <cmath>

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

BOOST_AUTO_TEST_SUITE_END()

}  // namespace cubesvd::test
