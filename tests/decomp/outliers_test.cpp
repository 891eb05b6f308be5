#include "cubesvd/analysis/outliers.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "cubesvd/analysis/tracking.hpp"
#include "support/check.hpp"
#include "support/samples.hpp"

namespace cubesvd::test {
namespace {

// Hours by sensors: a daily wave from about 12 to 28.
DenseTensor readings(Random& random) {
  DenseTensor x({120, 16});
  for (Shape cell(2, 0); double& value : x.values()) {
    value =
        20 + 0.1 * cell[1] + (5 + 0.2 * cell[1]) * std::sin(0.2618 * cell[0]) + 0.1 * noise(random);
    next_cell(cell, x.shape());
  }
  return x;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(outliers_test)

BOOST_AUTO_TEST_CASE(spikes_within_the_range_are_found_beside_a_huge_one) {
  Random random(1);
  DenseTensor x = readings(random);
  const std::set<Shape> spikes{{6, 3}, {42, 7}, {100, 0}};
  const double truth = x.at(Shape{100, 0});
  x.at(Shape{6, 3}) -= 4;
  x.at(Shape{42, 7}) += 4;
  x.at(Shape{100, 0}) = 1e6;
  for (const bool is_partial : {false, true}) {
    const Outliers found = find_outliers(to_sparse(x), is_partial, {.listed = 4}).value;
    BOOST_CHECK(spikes ==
                (std::set{found.cells[0].cell, found.cells[1].cell, found.cells[2].cell}));
    BOOST_CHECK_EQUAL(found.cells[0].value, 1e6);
    BOOST_CHECK(near(found.cells[0].expected, truth, 0.05));
    BOOST_CHECK_LT(found.cells[3].score, 10);
  }
}

BOOST_AUTO_TEST_CASE(a_slice_cannot_hide_in_a_component_of_its_own) {
  for (const bool is_shifted : {false, true}) {
    Random random(2);
    DenseTensor x = readings(random);
    for (Index hour = 0; hour < x.shape()[0]; ++hour)
      x.at(Shape{hour, 5}) += is_shifted ? 30 : 3 * std::sin(hour);
    const OutlyingSlice worst = find_outliers(to_sparse(x), false).value.slices.at(0);
    BOOST_CHECK(worst.mode == 1 && worst.index == 5 && worst.score > 5);
    BOOST_CHECK_EQUAL(worst.value - worst.expected > 10, is_shifted);
  }
}

BOOST_AUTO_TEST_CASE(a_huge_count_is_listed_and_takes_over_no_window) {
  Random random(3);
  Entries entries(3);
  const auto draw = [&](Count size) { return static_cast<Index>(random.below(size)); };
  while (entries.size() < 3000) entries.add(Shape{draw(12), draw(50), draw(40)}, 1 + draw(5));
  const Shape order{7, 50, 3};
  entries.add(order, 80'000);
  const SparseTensor x({12, 51, 40}, entries);
  const Outliers found = find_outliers(x, false).value;
  BOOST_CHECK(found.method == "poisson" && found.cells[0].cell == order);
  BOOST_CHECK_LT(found.cells[0].expected, 1);
  BOOST_CHECK(found.slices[0].mode == 1 && found.slices[0].index == 50);

  const Tracking tracking = track(x, false, {.window = 3, .step = 3}).value;
  BOOST_CHECK(tracking.outliers.size() == 1 && tracking.outliers[0].cell == order);
  BOOST_CHECK(tracking.windows[2].fits_badly && tracking.windows[2].fit < 0.001);
  for (const TrackedComponent& component : tracking.windows[2].components)
    BOOST_CHECK_LT(component.weight, 100);
}

BOOST_AUTO_TEST_CASE(wrong_calls) {
  CHECK_FAILS(find_outliers(one_cell_absent(), true), DataError, "at least 10");
  CHECK_FAILS(find_outliers(one_cell_absent(), false, {{.method = "hosvd"}}), InvalidArgument,
              "poisson");
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace cubesvd::test
