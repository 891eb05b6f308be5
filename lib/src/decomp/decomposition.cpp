#include "cubesvd/decomp/decomposition.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "cubesvd/base/checked.hpp"
#include "cubesvd/linalg/vector.hpp"
#include "cubesvd/tensor/products.hpp"
#include "cubesvd/tensor/unfolding.hpp"
#include "decomp/factors.hpp"
#include "decomp/sweeps.hpp"
#include "tensor/shape.hpp"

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

Decomposition::Decomposition(CpModel model, double norm, double fit)
    : model_(std::move(model)), singular_values_(order(), cp().weights()), norm_(norm), fit_(fit) {}

const TuckerModel& Decomposition::tucker() const {
  if (is_cp()) throw InvalidArgument("a CP model has no core");
  return std::get<TuckerModel>(model_);
}

const CpModel& Decomposition::cp() const {
  if (!is_cp()) throw InvalidArgument("this needs a CP model");
  return std::get<CpModel>(model_);
}

std::span<const Matrix> Decomposition::factors() const {
  return is_cp() ? cp().factors() : tucker().factors();
}

const Matrix& Decomposition::factor(Mode mode) const {
  if (mode >= order()) throw InvalidArgument("the mode is outside the model");
  return factors()[mode];
}

Shape Decomposition::shape() const { return factor_sizes(factors()); }

Shape Decomposition::ranks() const {
  Shape sizes;
  for (const Matrix& factor : factors()) sizes.push_back(narrow<Index>(factor.columns()));
  return sizes;
}

double Decomposition::energy(Mode mode, Index component) const {
  if (norm_ == 0) return component == 0 ? 1 : 0;
  // Components that fill in unknown cells, or cancel each other, can outweigh the data.
  const std::vector<double>& values = singular_values_.at(mode);
  return std::pow(values.at(component) / std::max(norm_, cubesvd::norm(values)), 2);
}

double Decomposition::energy(Mode mode) const {
  double sum = 0;
  for (Index i = 0; i < singular_values_.at(mode).size(); ++i) sum += energy(mode, i);
  return std::min(sum, 1.0);
}

std::vector<double> Decomposition::direction(Mode mode,
                                             std::span<const std::span<const double>> rows) const {
  if (mode >= order() || rows.size() != order()) throw InvalidArgument("each mode needs one row");
  if (is_cp()) {
    std::vector<double> product = cp().weights();
    for (const Mode other : other_modes(order(), mode)) {
      require_length(ranks(), other, rows[other].size());
      std::ranges::transform(product, rows[other], product.begin(), std::multiplies{});
    }
    return product;
  }
  std::optional<DenseTensor> rest;
  for (Mode other = 0; other < order(); ++other) {
    if (other != mode)
      rest = times_vector(rest ? *rest : tucker().core(), other < mode ? 0 : 1, rows[other]);
  }
  return {rest->values().begin(), rest->values().end()};
}

Decomposition Decomposition::with_factors(std::vector<Matrix> factors) const {
  if (is_cp()) return {CpModel(cp().weights(), std::move(factors)), norm_, fit_};
  return {TuckerModel(tucker().core(), std::move(factors)), singular_values_, norm_, fit_};
}

DenseTensor reconstruct(const Decomposition& model, const Selection& selection,
                        const Context& context) {
  return model.is_cp() ? reconstruct(model.cp(), selection, context)
                       : reconstruct(model.tucker(), selection, context);
}

Matrix slice_gram(const Decomposition& model, Mode mode) {
  const double unit = model.norm() > 0 ? 1 / model.norm() : 1;
  if (!model.is_cp()) {
    Matrix unfolded = unfold(model.tucker().core(), mode);
    scale(unfolded.values(), unit);
    return gram(unfolded);
  }
  std::vector<double> weights = model.cp().weights();
  scale(weights, unit);
  Matrix result = product_of_others(column_grams(model.factors()), mode);
  scale_columns(result, weights);
  for (Count r = 0; r < weights.size(); ++r) scale(result.row(r), weights[r]);
  return result;
}

Decomposition as_projection(TuckerModel model, std::vector<std::vector<double>> singular_values,
                            double norm) {
  // ‖X - model‖² = ‖X‖² - ‖core‖², so nothing is reconstructed.
  const double lost = norm == 0 ? 0 : 1 - std::pow(cubesvd::norm(model.core()) / norm, 2);
  return {std::move(model), std::move(singular_values), norm, fit_for_loss(lost)};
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
