#include "cubesvd/decomp/hosvd.hpp"

#include <omp.h>

#include <algorithm>

#include "cubesvd/linalg/vector.hpp"
#include "support/check.hpp"
#include "support/naive.hpp"
#include "support/samples.hpp"

namespace cubesvd::test {
BOOST_AUTO_TEST_SUITE(hosvd_test)

BOOST_AUTO_TEST_CASE(the_thesis_example) {
  const DenseTensor x = thesis_tensor();
  const SparseTensor sparse = to_sparse(x);
  for (const auto& tensor : {make_operator(x), make_operator(sparse)}) {
    const Decomposition full = hosvd(*tensor, {.ranks = {3, 2, 3}}).value;
    BOOST_CHECK(each_near(full.singular_values()[0], {18.069135, 12.494501, 7.962023}));
    BOOST_CHECK(each_near(full.singular_values()[1], {21.517496, 9.110289}));
    BOOST_CHECK(each_near(full.singular_values()[2], {18.927239, 12.527226, 5.552319}));
    BOOST_CHECK_EQUAL(full.fit(), 1);
    BOOST_CHECK(near(reconstruct(full.tucker()).values(), x.values()));
    BOOST_CHECK(near(hosvd(*tensor, {.ranks = {2}}).value.fit(), 0.622443));
  }
}

BOOST_AUTO_TEST_CASE(agrees_with_the_svd_of_each_unfolding) {
  for_each_sample([](const SparseTensor& x, Random&) {
    const DenseTensor dense = to_dense(x);
    const Decomposition result =
        hosvd(*make_operator(x), {.ranks = {3}, .solver = Solver::lanczos}).value;
    for (Mode mode = 0; mode < x.order(); ++mode) {
      Values expected = thin_svd(naive::unfold(dense, mode)).values;
      expected.resize(result.tucker().ranks()[mode], 0.0);
      BOOST_CHECK(near(result.singular_values()[mode], expected, 1e-7));
      BOOST_CHECK(has_orthonormal_columns(result.tucker().factor(mode)));
      const Matrix columns = transpose(result.tucker().factor(mode));
      for (Count j = 0; j < columns.rows(); ++j) {
        BOOST_CHECK_EQUAL(std::ranges::max(columns.row(j)), largest_magnitude(columns.row(j)));
      }
    }
    BOOST_CHECK_SMALL(result.fit() - naive::fit(dense, reconstruct(result.tucker())), 1e-7);
  });
}

BOOST_AUTO_TEST_CASE(order_two_is_the_truncated_svd) {
  // Both singular values are 5, so the two sides must be paired with care.
  const DenseTensor x({3, 2}, {3, 4, -4, 3, 0, 0});
  const Svd svd = to_svd(hosvd(*make_operator(x), {.ranks = {2}}).value);
  BOOST_CHECK(each_near(svd.values, {5, 5}));
  Matrix product = naive::multiply(svd.u, transpose(svd.v));
  scale(product.values(), 5);
  BOOST_CHECK(near(product.values(), x.values()));
}

BOOST_AUTO_TEST_CASE(cells_fibers_and_slices_come_from_the_factors) {
  Random random(1);
  const Shape shape{4, 5, 3, 6};
  const TuckerModel model(random_dense({2, 3, 2, 2}, random),
                          random_factors(shape, {2, 3, 2, 2}, random));
  DenseTensor whole = model.core();
  for (Mode mode = 0; mode < 4; ++mode)
    whole = naive::times_matrix(whole, mode, model.factor(mode));
  BOOST_CHECK(near(reconstruct(model).values(), whole.values()));
  BOOST_CHECK(near(value_at(model, Shape{3, 1, 2, 5}), whole.at(Shape{3, 1, 2, 5}), 1e-12));
  const DenseTensor slice = reconstruct(model, Selection{3, std::nullopt, 2, std::nullopt});
  BOOST_CHECK(slice.shape() == (Shape{5, 6}));
  BOOST_CHECK(near(slice.at(Shape{1, 5}), whole.at(Shape{3, 1, 2, 5}), 1e-12));
  CHECK_FAILS(value_at(model, Shape{4, 0, 0, 0}), InvalidArgument, "outside");
  CHECK_FAILS(reconstruct(model, Context{.memory_limit = 1000}), LimitExceeded, "`at");
}

BOOST_AUTO_TEST_CASE(the_default_is_half_the_energy_within_64) {
  const SparseTensor few = diagonal(10, [](Index) { return 1; });
  const auto [small, report] = hosvd(*make_operator(few));
  BOOST_CHECK(small.tucker().ranks() == (Shape{5, 5, 5}));
  BOOST_CHECK(mentions(report.notices, {"chose rank 5,5,5", "energy 0.5"}));
  const SparseTensor many = diagonal(400, [](Index i) { return 1000 + i; });
  BOOST_CHECK(hosvd(*make_operator(many)).value.tucker().ranks() == (Shape{64, 64, 64}));
}

BOOST_AUTO_TEST_CASE(order_twelve) {
  Random random(2);
  const SparseTensor x = random_sparse(Shape(12, 2), 200, random);
  BOOST_CHECK_EQUAL(hosvd(*make_operator(x), {.ranks = {2}}).value.fit(), 1);
}

BOOST_AUTO_TEST_CASE(a_zero_tensor_has_orthonormal_factors) {
  const SparseTensor x = diagonal(300, [](Index) { return 0; });
  const Decomposition result = hosvd(*make_operator(x), {.ranks = {2}}).value;
  BOOST_CHECK(result.singular_values()[0] == (Values{0, 0}));
  BOOST_CHECK(has_orthonormal_columns(result.tucker().factor(0)));
  BOOST_CHECK_EQUAL(result.fit(), 1);
}

BOOST_AUTO_TEST_CASE(the_context_is_obeyed) {
  Random random(3);
  const SparseTensor x = random_sparse({300, 400, 500}, 60'000, random);
  const auto tensor = make_operator(x);
  const int threads_before = omp_get_max_threads();
  Values fractions;
  const Context watched{.threads = threads_before + 1,
                        .on_progress = [&](const Progress& p) { fractions.push_back(p.fraction); }};
  const Decomposition first = hosvd(*tensor, {.ranks = {4}}, watched).value;
  BOOST_CHECK_EQUAL(omp_get_max_threads(), threads_before);
  BOOST_CHECK(fractions.size() > 2 && std::ranges::is_sorted(fractions) && fractions.back() == 1);
  BOOST_CHECK(hosvd(*tensor, {.ranks = {4}}, watched).value == first);

  std::stop_source stop;
  const Context stopped{.stop = stop.get_token(),
                        .on_progress = [&](const Progress&) { stop.request_stop(); }};
  CHECK_FAILS(hosvd(*tensor, {.ranks = {4}}, stopped), Cancelled);
  CHECK_FAILS(hosvd(*tensor, {.ranks = {300}}, {.memory_limit = 50 << 20}), LimitExceeded,
              "rank 300,300,300", "50 MiB");
}

BOOST_AUTO_TEST_CASE(options_that_do_not_suit) {
  const DenseTensor x = thesis_tensor();
  const auto with = [&](const HosvdOptions& options) { return hosvd(*make_operator(x), options); };
  CHECK_FAILS(with({.ranks = {2, 2}}), InvalidArgument, "one rank or 3");
  CHECK_FAILS(with({.ranks = {0}}), InvalidArgument, "at least 1");
  CHECK_FAILS(with({.ranks = {2}, .energy = 0.5}), InvalidArgument, "not both");
  CHECK_FAILS(with({.energy = 0}), InvalidArgument, "above 0");
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace cubesvd::test
