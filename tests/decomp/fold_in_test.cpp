#include <algorithm>

#include "cubesvd/decomp/decompose.hpp"
#include "cubesvd/linalg/vector.hpp"
#include "support/check.hpp"
#include "support/naive.hpp"
#include "support/samples.hpp"

namespace cubesvd::test {
namespace {

// Row r is the slice along `mode` that the model would have for a factor row with a 1 at r.
Matrix slice_basis(const Decomposition& model, Mode mode) {
  std::vector<Matrix> factors(model.factors().begin(), model.factors().end());
  const Index rank = model.ranks()[mode];
  factors[mode] = Matrix(rank, rank);
  for (Index r = 0; r < rank; ++r) factors[mode](r, r) = 1;
  return naive::unfold(
      reconstruct(model.with_factors(std::move(factors)), Selection(model.order())), mode);
}

// By the SVD of the basis itself, where the library takes the normal equations.
Values dense_least_squares(Matrix basis, std::span<const double> slice, bool is_partial) {
  for (Count cell = 0; is_partial && cell < slice.size(); ++cell) {
    for (Count r = 0; slice[cell] == 0 && r < basis.rows(); ++r) basis(r, cell) = 0;
  }
  const Svd svd = thin_svd(std::move(basis));
  const Matrix left = transpose(svd.u);
  const Matrix right = transpose(svd.v);
  Values row(left.columns(), 0.0);
  for (Count k = 0; k < svd.values.size(); ++k)
    add_scaled(row, dot(right.row(k), slice) / svd.values[k], left.row(k));
  return row;
}

// Folds in one to three random slices, a quarter of whose cells are absent.
Decomposition checked_fold(const Decomposition& model, Mode mode, bool is_partial, Random& random) {
  const Index known = model.shape()[mode];
  Shape shape = model.shape();
  shape[mode] += 1 + static_cast<Index>(random.below(3));
  DenseTensor more = random_dense(shape, random);
  for (double& value : more.values()) value = random.below(4) == 0 ? 0 : value;

  Decomposition grown = fold_in(model, to_sparse(more), kLeastSquares, {.is_partial = is_partial});
  const Matrix slices = naive::unfold(more, mode);
  for (Index i = 0; i < shape[mode]; ++i) {
    const auto row = grown.factor(mode).row(i);
    BOOST_CHECK(i < known
                    ? near(row, model.factor(mode).row(i), 0)
                    : near(row,
                           dense_least_squares(slice_basis(model, mode), slices.row(i), is_partial),
                           1e-7));
  }
  return grown;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(fold_in_test)

BOOST_AUTO_TEST_CASE(any_sequence_of_folds_matches_dense_least_squares) {
  for (std::uint64_t seed = 0; seed < 12; ++seed) {
    Random random(seed);
    const Shape shape = std::array{Shape{14, 12}, Shape{6, 5, 7}, Shape{4, 3, 5, 4}}[seed % 3];
    const DenseTensor x = random_dense(shape, random);
    for (const MethodInfo& method : decomposition_methods()) {
      if (method_named(method.name).objective != &kLeastSquares) continue;
      BOOST_TEST_INFO_SCOPE(method.name << ", seed " << seed);
      Decomposition model = decompose(*make_operator(x), {.method = std::string(method.name),
                                                          .ranks = {seed % 2 == 0 ? 2U : 3U}})
                                .value;
      for (int fold = 0; fold < 6; ++fold) {
        const Mode mode = random.below(shape.size());
        model = checked_fold(model, mode, random.below(3) == 0, random);
      }
    }
  }
}

BOOST_AUTO_TEST_CASE(a_nonnegative_model_gets_nonnegative_rows) {
  const SparseTensor x = tensor_of({{1, 1, 1}, {2, 2, 2}});
  const DecomposeOptions options{.method = "cp", .ranks = {2}, .nonnegative = true};
  const Decomposition model = decompose(*make_operator(x), options).value;
  Decomposition grown =
      fold_in(model, tensor_of({{3, 1, 5}, {3, 2, -4}}), kLeastSquares, {.is_nonnegative = true});
  BOOST_CHECK(near(reconstruct(grown, {2, std::nullopt}).values(), Values{5, 0}, 1e-6));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace cubesvd::test
