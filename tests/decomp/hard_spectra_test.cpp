#include <cmath>

#include "cubesvd/decomp/hosvd.hpp"
#include "cubesvd/linalg/vector.hpp"
#include "support/check.hpp"
#include "support/samples.hpp"

// Inputs on which a plain Lanczos run reports success with wrong values.
namespace cubesvd::test {
namespace {

using Rows = std::vector<Values>;

Decomposition check_first_mode(const SparseTensor& x, const Values& expected,
                               Solver solver = Solver::automatic) {
  Decomposition result =
      hosvd(*make_operator(x), {.ranks = {static_cast<Index>(expected.size())}, .solver = solver})
          .value;
  BOOST_CHECK(each_near(result.singular_values()[0], expected));
  for (const Matrix& factor : result.tucker().factors())
    BOOST_CHECK(has_orthonormal_columns(factor));
  return result;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(hard_spectra_test)

BOOST_AUTO_TEST_CASE(repeated_values_in_connected_data) {
  Rows rows;
  for (int i = 1; i <= 3000; ++i) {
    for (int k = 1; k <= 1 + (i - 1) % 60; ++k) rows.push_back({1.0 * i, 1.0 * i, 1.0 * k, 1});
    rows.push_back({1.0 * i, 3001, 1, 1});
  }
  check_first_mode(tensor_of(rows), {55.050885, 7.745967, 7.745967, 7.745967, 7.745967});
}

BOOST_AUTO_TEST_CASE(repeated_values_on_a_diagonal) {
  check_first_mode(diagonal(3000, [](Index i) { return i <= 8 ? 100 : 1 + (i - 1) % 50; }),
                   Values(8, 100));
}

BOOST_AUTO_TEST_CASE(a_ring_by_either_solver) {
  Rows rows;
  for (int i = 1; i <= 20; ++i) {
    rows.push_back({1.0 * i, 1.0 * i, 1, 1});
    rows.push_back({1.0 * i, 1.0 + i % 20, 1, 1});
  }
  for (const Solver solver : {Solver::automatic, Solver::lanczos, Solver::lapack}) {
    check_first_mode(tensor_of(rows), {2, 1.975377, 1.975377, 1.902113, 1.902113}, solver);
  }
}

BOOST_AUTO_TEST_CASE(rank_one_asked_for_two) {
  const DenseTensor ones({3000, 2, 2}, Buffer<double>(12'000, 1.0));
  BOOST_CHECK_EQUAL(check_first_mode(to_sparse(ones), {109.544512, 0}).fit(), 1);
}

BOOST_AUTO_TEST_CASE(a_multiple_of_the_identity) {
  check_first_mode(diagonal(3000, [](Index) { return 10; }), Values(5, 10));
}

BOOST_AUTO_TEST_CASE(tiny_values) {
  check_first_mode(diagonal(3000, [](Index i) { return 1e-12 / i; }), {1e-12, 5e-13, 3.333333e-13});
}

BOOST_AUTO_TEST_CASE(scaling_scales_the_values_and_nothing_else) {
  Random random(1);
  const SparseTensor x = random_sparse({200, 150, 100}, 3000, random);
  const Decomposition plain = hosvd(*make_operator(x), {.ranks = {4}}).value;
  for (const double factor : {1e150, 1e-150}) {
    Entries entries = x.entries();
    scale(entries.values, factor);
    Values expected = plain.singular_values()[0];
    scale(expected, factor);
    const Decomposition scaled = check_first_mode({x.shape(), entries}, expected);
    BOOST_CHECK(near(scaled.fit(), plain.fit(), 1e-9));
    for (Mode mode = 0; mode < 3; ++mode)
      BOOST_CHECK(near(scaled.tucker().factor(mode), plain.tucker().factor(mode), 1e-7));
  }
}

BOOST_AUTO_TEST_CASE(ranks_by_energy_and_ranks_that_are_cut) {
  const SparseTensor x = diagonal(3, [](Index i) { return 4 - i; });
  BOOST_CHECK(hosvd(*make_operator(x), {.energy = 0.9}).value.tucker().ranks() == (Shape{2, 2, 2}));
  const auto [cut, report] = hosvd(*make_operator(x), {.ranks = {10}});
  BOOST_CHECK(cut.tucker().ranks() == (Shape{3, 3, 3}));
  BOOST_CHECK(mentions(report.notices, {"cut to 3,3,3"}));
}

BOOST_AUTO_TEST_CASE(an_absent_cell_is_a_zero) {
  const SparseTensor x = one_cell_absent();
  BOOST_CHECK(near(
      value_at(hosvd(*make_operator(x), {.ranks = {1}}).value.tucker(), Shape{1, 1, 1}), 3.391156));
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace cubesvd::test
