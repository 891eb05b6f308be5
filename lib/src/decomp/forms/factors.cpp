#include "decomp/forms/factors.hpp"

#include <algorithm>
#include <cmath>

#include "base/parallel.hpp"
#include "cubesvd/base/checked.hpp"
#include "cubesvd/linalg/blas.hpp"
#include "cubesvd/linalg/lapack.hpp"
#include "cubesvd/linalg/vector.hpp"
#include "tensor/shape.hpp"

namespace cubesvd {
namespace {

// Reduces each column's `term`s with `combine`, starting from 0. The blocks of rows do not depend
// on the number of threads, so neither does the rounding.
template <class Combine, class Term = std::identity>
std::vector<double> reduce_columns(const Matrix& factor, Combine combine, Term term = {}) {
  const Count blocks = factor.rows() / row_grain(factor) + 1;
  std::vector<std::vector<double>> partials(blocks);
  parallel_for(
      blocks,
      [&](Count block) {
        std::vector partial(factor.columns(), 0.0);
        const Range range = piece(factor.rows(), block, blocks);
        for (Count i = range.begin; i < range.end; ++i) {
          for (Count j = 0; j < partial.size(); ++j)
            partial[j] = combine(partial[j], term(factor(i, j)));
        }
        partials[block] = std::move(partial);
      },
      1);
  for (Count block = 1; block < blocks; ++block)
    std::ranges::transform(partials[0], partials[block], partials[0].begin(), combine);
  return std::move(partials[0]);
}

}  // namespace

Shape factor_sizes(std::span<const Matrix> factors) {
  Shape sizes;
  for (const Matrix& factor : factors) sizes.push_back(narrow<Index>(factor.rows()));
  return sizes;
}

std::vector<double> fix_signs(Matrix& factor) {
  std::vector<double> largest = reduce_columns(factor, [](double most, double value) {
    return std::abs(value) > std::abs(most) ? value : most;
  });
  for (double& sign : largest) sign = sign < 0 ? -1 : 1;
  scale_columns(factor, largest);
  return largest;
}

std::vector<double> column_norms(const Matrix& factor) {
  std::vector<double> norms =
      reduce_columns(factor, std::plus{}, [](double value) { return value * value; });
  for (double& length : norms) length = std::sqrt(length);
  return norms;
}

void scale_columns(Matrix& factor, std::span<const double> scales) {
  parallel_for(
      factor.rows(),
      [&](Count i) {
        std::ranges::transform(factor.row(i), scales, factor.row(i).begin(), std::multiplies{});
      },
      row_grain(factor));
}

Matrix orthonormalize_columns(Matrix& factor) {
  // Orthonormalising through the Gram matrix is many times faster than Householder QR, but it
  // squares the condition number. So it is used only for a well-conditioned factor.
  constexpr double kWellConditioned = 1e-3;
  Eigenpairs pairs = symmetric_eigenpairs(gram(transposed(factor)));
  if (pairs.values.back() > kWellConditioned * pairs.values.front()) {
    Matrix inverse = pairs.vectors;
    for (Count j = 0; j < inverse.rows(); ++j) {
      scale(inverse.row(j), 1 / std::sqrt(pairs.values[j]));
      scale(pairs.vectors.row(j), std::sqrt(pairs.values[j]));
    }
    factor = multiply(factor, transposed(inverse));
    return std::move(pairs.vectors);
  }
  Matrix rows = transpose(factor);
  orthonormalize_rows(rows);
  Matrix r_factor = multiply(rows, factor);
  factor = transpose(rows);
  return r_factor;
}

Matrix product_of_others(std::span<const Matrix> grams, Mode mode) {
  Matrix product(grams[0].rows(), grams[0].rows(), Buffer<double>(grams[0].values().size(), 1.0));
  for (const Mode other : other_modes(grams.size(), mode))
    std::ranges::transform(product.values(), grams[other].values(), product.values().begin(),
                           std::multiplies{});
  return product;
}

Matrix column_cosines(const Matrix& a, const Matrix& b) {
  Matrix cosines = multiply(transposed(a), b);
  const std::vector<double> left = column_norms(a);
  const std::vector<double> right = column_norms(b);
  for (Count r = 0; r < left.size(); ++r) {
    for (Count s = 0; s < right.size(); ++s)
      cosines(r, s) = left[r] * right[s] > 0 ? std::abs(cosines(r, s)) / left[r] / right[s] : 0;
  }
  return cosines;
}

std::vector<Count> match_columns(Matrix similarity) {
  std::vector<Count> columns(similarity.rows());
  for (Count pair = 0; pair < columns.size(); ++pair) {
    const Count best = std::ranges::max_element(similarity.values()) - similarity.values().begin();
    const Count row = best / columns.size();
    columns[row] = best % columns.size();
    // Take the matched row and column out of the search.
    for (Count i = 0; i < columns.size(); ++i)
      similarity(row, i) = similarity(i, columns[row]) = -1;
  }
  return columns;
}

std::vector<double> column_sums(const Matrix& factor) {
  return reduce_columns(factor, std::plus{});
}

std::vector<Matrix> column_grams(std::span<const Matrix> factors) {
  std::vector<Matrix> grams;
  for (const Matrix& factor : factors) grams.push_back(gram(transposed(factor)));
  return grams;
}

std::vector<Mode> whole_modes(std::span<const Matrix> factors, const Selection& selection,
                              const Context& context) {
  const Shape shape = factor_sizes(factors);
  const auto inside = [](std::optional<Index> index, Index size) {
    return !index || *index < size;
  };
  if (!std::ranges::equal(selection, shape, inside))
    throw InvalidArgument("the selection is outside the model");
  std::vector<Mode> whole = all_modes(shape.size());
  std::erase_if(whole, [&](Mode mode) { return selection[mode].has_value(); });
  context.require_memory(dense_bytes(select(shape, whole)), "the approximation",
                         "select a part of it with `at`");
  return whole;
}

}  // namespace cubesvd
