#pragma once

#include "base/parallel.hpp"
#include "cubesvd/decomp/tucker_model.hpp"

// What the decompositions all do with factor matrices.
namespace cubesvd {

/// The least number of rows that is worth giving to a thread.
[[nodiscard]] inline Count row_grain(const Matrix& factor) {
  return 1 + kUsualGrain / (factor.columns() + 1);
}

/// The number of rows of each.
[[nodiscard]] Shape factor_sizes(std::span<const Matrix> factors);

/// Makes the largest entry of each column positive, and returns the sign that each column got.
std::vector<double> fix_signs(Matrix& factor);

[[nodiscard]] std::vector<double> column_norms(const Matrix& factor);
void scale_columns(Matrix& factor, std::span<const double> scales);

/// Replaces `factor` by an orthonormal Q, and returns the R for which it was Q R.
Matrix orthonormalize_columns(Matrix& factor);

/// The Hadamard (elementwise) product of all `grams` except that of `mode`. A `mode` past the last
/// leaves none out.
[[nodiscard]] Matrix product_of_others(std::span<const Matrix> grams, Mode mode);
/// The magnitude of the cosine of each column of `a` with each of `b`.
[[nodiscard]] Matrix column_cosines(const Matrix& a, const Matrix& b);

/// Greedy matching of the rows and columns of a square similarity matrix, the most similar pair
/// first. Returns each row's column.
[[nodiscard]] std::vector<Count> match_columns(Matrix similarity);

/// The sum of each column.
[[nodiscard]] std::vector<double> column_sums(const Matrix& factor);

/// Uᵀ U of each.
[[nodiscard]] std::vector<Matrix> column_grams(std::span<const Matrix> factors);

/// The modes that `selection` takes whole.
/// @throws InvalidArgument if it is outside the factors.
/// @throws LimitExceeded if that part of the tensor is over the memory budget.
[[nodiscard]] std::vector<Mode> whole_modes(std::span<const Matrix> factors,
                                            const Selection& selection, const Context& context);

}  // namespace cubesvd
