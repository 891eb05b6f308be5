#include "cubesvd/decomp/decomposition.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "cubesvd/base/checked.hpp"
#include "cubesvd/linalg/vector.hpp"
#include "cubesvd/tensor/products.hpp"
#include "cubesvd/tensor/unfolding.hpp"
#include "decomp/forms/cell_design.hpp"
#include "decomp/forms/factors.hpp"
#include "decomp/methods/sweeps.hpp"
#include "tensor/entry_order.hpp"
#include "tensor/shape.hpp"

namespace cubesvd {
namespace {

// What differs between the forms, as one overload each.

FormTerms terms_for(const TuckerModel& /*model*/) { return {"core", "singular value"}; }
FormTerms terms_for(const CpModel& /*model*/) { return {"weights", "weight"}; }

std::span<const double> core_of(const TuckerModel& model) { return model.core().values(); }
std::span<const double> core_of(const CpModel& model) { return model.weights(); }

TuckerModel on_factors(const TuckerModel& model, std::vector<Matrix> factors) {
  return {model.core(), std::move(factors)};
}
CpModel on_factors(const CpModel& model, std::vector<Matrix> factors) {
  return {model.weights(), std::move(factors)};
}

using FactorRows = std::span<const std::span<const double>>;

std::vector<double> direction_of(const TuckerModel& model, Mode mode, FactorRows rows) {
  // Each product removes a mode, so the next to contract is first, or second once `mode` is first.
  std::optional<DenseTensor> rest;
  for (const Mode other : other_modes(model.order(), mode))
    rest = times_vector(rest ? *rest : model.core(), other < mode ? 0 : 1, rows[other]);
  return {rest->values().begin(), rest->values().end()};
}
std::vector<double> direction_of(const CpModel& model, Mode mode, FactorRows rows) {
  std::vector<double> product = model.weights();
  for (const Mode other : other_modes(rows.size(), mode)) {
    if (rows[other].size() != model.rank()) throw InvalidArgument("a row needs a value per weight");
    std::ranges::transform(product, rows[other], product.begin(), std::multiplies{});
  }
  return product;
}

// After a fold-in the factors are not orthonormal, so their Gram matrices are needed.
Matrix slice_gram_of(const TuckerModel& model, Mode mode, double unit) {
  DenseTensor core = model.core();
  scale(core.values(), unit);
  DenseTensor weighted = core;
  for (const Mode other : other_modes(model.order(), mode))
    weighted = times_matrix(weighted, other, gram(transposed(model.factor(other))));
  return multiply(unfold(weighted, mode), transposed(unfold(core, mode)));
}
Matrix slice_gram_of(const CpModel& model, Mode mode, double unit) {
  std::vector<double> weights = model.weights();
  scale(weights, unit);
  Matrix result = product_of_others(column_grams(model.factors()), mode);
  scale_columns(result, weights);
  for (Count r = 0; r < weights.size(); ++r) scale(result.row(r), weights[r]);
  return result;
}

}  // namespace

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
  if (form() != Form::tucker) throw InvalidArgument("a CP model has no core");
  return std::get<TuckerModel>(model_);
}

const CpModel& Decomposition::cp() const {
  if (form() != Form::cp) throw InvalidArgument("this needs a CP model");
  return std::get<CpModel>(model_);
}

std::span<const Matrix> Decomposition::factors() const {
  return visit([](const auto& model) { return model.factors(); });
}

FormTerms Decomposition::terms() const {
  return visit([](const auto& model) { return terms_for(model); });
}

std::span<const double> Decomposition::core_values() const {
  return visit([](const auto& model) { return core_of(model); });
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
  return visit([&](const auto& model) { return direction_of(model, mode, rows); });
}

Decomposition Decomposition::with_factors(std::vector<Matrix> factors) const {
  return visit([&](const auto& model) {
    return Decomposition(on_factors(model, std::move(factors)), *this);
  });
}

DenseTensor reconstruct(const Decomposition& model, const Selection& selection,
                        const Context& context) {
  return model.visit([&](const auto& form) { return reconstruct(form, selection, context); });
}

std::vector<double> values_at(const Decomposition& model, const Entries& cells) {
  require_inside(model.shape(), cells);
  const CellMap value_in =
      value_plus_model(0, 1, cell_design(model, model.order() - 1), model.factors().back());
  std::vector<double> values(cells.size());
  std::vector<Index> cell(model.order());
  for (Count entry = 0; entry < values.size(); ++entry) {
    cells.read_cell(entry, cell);
    values[entry] = value_in(cell, 0);
  }
  return values;
}

Matrix slice_gram(const Decomposition& model, Mode mode) {
  const double unit = model.norm() > 0 ? 1 / model.norm() : 1;
  return model.visit([&](const auto& form) { return slice_gram_of(form, mode, unit); });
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
