#include "cubesvd/base/checked.hpp"
#include "cubesvd/linalg/blas.hpp"
#include "cubesvd/linalg/vector.hpp"
#include "cubesvd/spectral/gram_operator.hpp"

namespace cubesvd {

DenseGram::DenseGram(Matrix a) : scaled_(std::move(a)), column_sums_(scaled_.columns()) {
  // Rough nanoseconds for each cell of A. Forming G pays its cost once for each row of A.
  constexpr double kApplyCostPerCell = 0.8;
  constexpr double kMatrixCostPerCell = 0.03;
  const double largest = largest_magnitude(scaled_.values());
  const double divisor = largest > 0 ? largest : 1;
  for (double& value : scaled_.values()) value /= divisor;
  const auto cells = static_cast<double>(scaled_.values().size());
  properties_ = {.size = narrow<Index>(scaled_.rows()),
                 .scale = divisor,
                 .trace = dot(scaled_.values(), scaled_.values()),
                 .apply_cost = kApplyCostPerCell * cells,
                 .matrix_cost = kMatrixCostPerCell * cells * static_cast<double>(scaled_.rows())};
}

void DenseGram::apply(std::span<const double> x, std::span<double> y) {
  multiply_into(column_sums_, transposed(scaled_), x);
  multiply_into(y, scaled_, column_sums_);
}

Matrix DenseGram::matrix() const { return gram(scaled_); }

}  // namespace cubesvd
