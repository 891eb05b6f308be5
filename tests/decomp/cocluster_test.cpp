#include "cubesvd/decomp/cocluster.hpp"

#include "cubesvd/base/error.hpp"
#include "support/check.hpp"
#include "support/samples.hpp"

namespace cubesvd::test {

BOOST_AUTO_TEST_SUITE(cocluster_test)

BOOST_AUTO_TEST_CASE(the_example_of_dhillon_mallela_and_modha) {
  const SparseTensor x =
      to_sparse(DenseTensor({6, 6}, {5, 5, 5, 0, 0, 0, 5, 5, 5, 0, 0, 0, 0, 0, 0, 5, 5, 5,
                                     0, 0, 0, 5, 5, 5, 4, 4, 0, 4, 4, 4, 4, 4, 4, 0, 4, 4}));
  for (std::uint64_t seed = 1; seed <= 5; ++seed) {
    const Coclustering found = cocluster(x, {.groups = {3, 2}, .seed = seed}).value;
    BOOST_CHECK(found.groups == (std::vector<Shape>{{0, 0, 1, 1, 2, 2}, {0, 0, 0, 1, 1, 1}}));
    BOOST_CHECK(near(found.blocks.values(), Values{30, 0, 0, 30, 20, 20}));
    BOOST_CHECK(near(reconstruct(found).values().first(6), Values{5.4, 5.4, 4.2, 0, 0, 0}));
    BOOST_CHECK(near(found.information_kept, 0.6));
  }
  const auto [all, report] = cocluster(x, {.groups = {9}});
  BOOST_CHECK(near(all.information_kept, all.information));
  BOOST_CHECK(mentions(report.notices, {"cut to 6,6"}));
}

BOOST_AUTO_TEST_CASE(planted_blocks_of_order_four) {
  Random random(1);
  Entries entries(4);
  for (int i = 0; i < 3000; ++i) {
    const Count block = random.below(3);
    Shape cell(4);
    for (Index& index : cell)
      index = static_cast<Index>(3 * random.below(10) +
                                 (random.below(10) == 0 ? random.below(3) : block));
    entries.add(cell, 1);
  }
  for (const auto& groups : cocluster({Shape(4, 30), entries}, {.groups = {3}}).value.groups) {
    for (Index i = 0; i < 30; ++i) BOOST_CHECK_EQUAL(groups[i], i % 3);
  }
  CHECK_FAILS(cocluster(tensor_of({{1, 1, 2}, {2, 2, -1}}), {.groups = {2}}), DataError,
              "negative");
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace cubesvd::test
