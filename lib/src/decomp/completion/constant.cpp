#include "decomp/completion/constant.hpp"

#include <cmath>
#include <numbers>

#include "cubesvd/linalg/vector.hpp"
#include "tensor/shape.hpp"

namespace cubesvd {
namespace {

// The first basis vectors of the discrete cosine transform. They are orthonormal, and the first is
// constant.
Matrix cosine_basis(Index size, Index columns) {
  Matrix basis(size, columns);
  for (Index i = 0; i < size; ++i) {
    for (Index k = 0; k < columns; ++k) {
      const double angle = std::numbers::pi * (i + 0.5) * (k % size) / size;
      basis(i, k) = std::cos(angle) * std::sqrt((k % size == 0 ? 1.0 : 2.0) / size);
    }
  }
  return basis;
}

}  // namespace

std::optional<double> common_value(const TensorOperator& x, const Context& context) {
  constexpr double kRounding = 1e-9;
  if (x.entries() == 0) return std::nullopt;
  const double sum = x.sums(
      1, [](auto, double value, auto sums) { sums[0] += value; }, context)[0];
  const double mean = sum / static_cast<double>(x.entries());
  const double squares = x.sums(
      1, [mean](auto, double value, auto sums) { sums[0] += std::pow(value - mean, 2); },
      context)[0];
  return std::sqrt(squares) <= kRounding * x.norm() ? std::optional(mean) : std::nullopt;
}

Result<Decomposition> constant_model(const Shape& shape, const ModelKind& kind, double value,
                                     double norm, const DecomposeOptions& options) {
  const Shape ranks = kind.ranks.empty() ? Shape(shape.size(), 1) : kind.ranks;
  const double weight = value * std::sqrt(cells_in(shape));
  std::vector<Matrix> factors;
  std::vector<std::vector<double>> singular_values;
  for (Mode mode = 0; mode < shape.size(); ++mode) {
    Matrix& factor = factors.emplace_back(cosine_basis(shape[mode], ranks[mode]));
    if (options.nonnegative) std::ranges::fill(factor.values(), factor(0, 0));
    singular_values.emplace_back(ranks[mode], 0.0);
    singular_values.back()[0] = std::abs(weight);
  }
  Report report{.stop_reason = StopReason::exact,
                .notices = {"all known values are equal, so the model has that value everywhere"},
                .measures = {.ridge = options.ridge.value_or(0)}};
  if (kind.form == Form::cp) {
    // The weights of a CP model are not negative, so the first mode takes the sign.
    if (value < 0) scale(factors[0].values(), -1);
    return {{CpModel(singular_values[0], std::move(factors)), norm, 1}, std::move(report)};
  }
  DenseTensor core(ranks);
  core.values()[0] = weight;
  return {{TuckerModel(std::move(core), std::move(factors)), std::move(singular_values), norm, 1},
          std::move(report)};
}

}  // namespace cubesvd
