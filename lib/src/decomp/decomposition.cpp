#include "cubesvd/decomp/decomposition.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "cubesvd/base/checked.hpp"
#include "cubesvd/tensor/products.hpp"

namespace cubesvd {

Decomposition::Decomposition(TuckerModel model, std::vector<std::vector<double>> singular_values,
                             double norm, double fit)
    : model_(std::move(model)),
      singular_values_(std::move(singular_values)),
      norm_(norm),
      fit_(fit) {
  if (!std::ranges::equal(singular_values_, ranks(),
                          [](const auto& values, Index rank) { return values.size() == rank; })) {
    throw InvalidArgument("each factor column needs one singular value");
  }
}

Shape Decomposition::shape() const {
  Shape sizes;
  for (const Matrix& factor : factors()) sizes.push_back(narrow<Index>(factor.rows()));
  return sizes;
}

Shape Decomposition::ranks() const {
  Shape sizes;
  for (const Matrix& factor : factors()) sizes.push_back(narrow<Index>(factor.columns()));
  return sizes;
}

double Decomposition::energy(Mode mode, Index component) const {
  if (norm_ == 0) return component == 0 ? 1 : 0;
  return std::pow(singular_values_.at(mode).at(component) / norm_, 2);
}

double Decomposition::energy(Mode mode) const {
  double sum = 0;
  for (Index i = 0; i < singular_values_.at(mode).size(); ++i) sum += energy(mode, i);
  return std::min(sum, 1.0);
}

std::vector<double> Decomposition::direction(Mode mode,
                                             std::span<const std::span<const double>> rows) const {
  if (mode >= order() || rows.size() != order()) throw InvalidArgument("each mode needs one row");
  std::optional<DenseTensor> rest;
  for (Mode other = 0; other < order(); ++other) {
    if (other != mode)
      rest = times_vector(rest ? *rest : model_.core(), other < mode ? 0 : 1, rows[other]);
  }
  return {rest->values().begin(), rest->values().end()};
}

Decomposition Decomposition::with_factors(std::vector<Matrix> factors) const {
  return {TuckerModel(model_.core(), std::move(factors)), singular_values_, norm_, fit_};
}

Decomposition as_projection(TuckerModel model, std::vector<std::vector<double>> singular_values,
                            double norm) {
  // ‖X - model‖² = ‖X‖² - ‖core‖², so nothing is reconstructed. The square root would turn the
  // rounding error of an exact model into a residual of up to 1e-6.
  constexpr double kRoundingError = 1e-12;
  const double lost = norm == 0 ? 0 : 1 - std::pow(cubesvd::norm(model.core()) / norm, 2);
  return {std::move(model), std::move(singular_values), norm,
          lost < kRoundingError ? 1 : 1 - std::sqrt(lost)};
}

Decomposition truncate(const Decomposition& hosvd, const Shape& ranks) {
  if (!std::ranges::equal(ranks, hosvd.ranks(),
                          [](Index kept, Index all) { return kept >= 1 && kept <= all; })) {
    throw InvalidArgument("a truncation needs one rank per mode, from 1 to the present one");
  }
  DenseTensor core(ranks);
  Shape cell(ranks.size(), 0);
  for (double& value : core.values()) {
    value = hosvd.tucker().core().at(cell);
    next_cell(cell, ranks);
  }
  std::vector<Matrix> factors;
  auto singular_values = hosvd.singular_values();
  for (Mode mode = 0; mode < ranks.size(); ++mode) {
    const Matrix& whole = hosvd.factor(mode);
    Matrix& kept = factors.emplace_back(Matrix::uninitialized(whole.rows(), ranks[mode]));
    for (Count i = 0; i < whole.rows(); ++i)
      std::ranges::copy(whole.row(i).first(ranks[mode]), kept.row(i).begin());
    singular_values[mode].resize(ranks[mode]);
  }
  return as_projection({std::move(core), std::move(factors)}, std::move(singular_values),
                       hosvd.norm());
}

}  // namespace cubesvd
