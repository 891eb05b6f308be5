#include "decomp/completion/completer.hpp"

#include <cmath>
#include <numeric>

#include "cubesvd/linalg/vector.hpp"
#include "decomp/forms/cell_design.hpp"
#include "decomp/forms/factors.hpp"
#include "decomp/objectives/normal_equations.hpp"
#include "tensor/shape.hpp"

namespace cubesvd {
namespace {

double offset_at(const Offsets& offsets, std::span<const Index> cell) {
  double sum = 0;
  for (Mode mode = 0; mode < offsets.size(); ++mode) sum += offsets[mode][cell[mode]];
  return sum;
}

}  // namespace

Ridge KnownCells::ridge(double weight) const {
  // Epsilon of the reweighting. It caps the penalty on a vanishing component at 50 times the
  // density of known cells, which is the weight of the data term, so the component can recover.
  constexpr double kRelativeEpsilon = 0.02;
  return {weight, kRelativeEpsilon * weight * cells_in(x->shape()) /
                      std::max<double>(static_cast<double>(x->entries()), 1)};
}

Completer::Completer(std::unique_ptr<LowRank> components, std::optional<double> pseudo_count,
                     bool is_nonnegative)
    : components_(std::move(components)),
      pseudo_count_(pseudo_count.value_or(0)),
      is_nonnegative_(is_nonnegative) {
  if (!pseudo_count) return;
  for (const Matrix& factor : components_->factors) offsets_.emplace_back(factor.rows(), 0.0);
}

Completer::Completer(const Completer& other)
    : components_(other.components_->clone()),
      offsets_(other.offsets_),
      pseudo_count_(other.pseudo_count_),
      is_nonnegative_(other.is_nonnegative_) {}

// A label's offset is fitted as one more coefficient of its factor row, with a regressor of 1.
double Completer::fit_mode(const KnownCells& known, Mode mode, Ridge ridge) {
  Matrix& factor = components_->factors[mode];
  const Count rank = factor.columns();
  const bool has_offsets = !offsets_.empty();
  RowProblem problem{.mode = mode,
                     .design = components_->design(mode),
                     .is_nonnegative = is_nonnegative_,
                     .has_explained_part = has_offsets};
  Matrix rows(factor.rows(), rank + (has_offsets ? 1 : 0));
  for (Count i = 0; i < rows.rows(); ++i) {
    std::ranges::copy(factor.row(i), rows.row(i).begin());
    if (has_offsets) rows(i, rank) = offsets_[mode][i];
  }
  problem.centre = column_sums(rows);
  scale(problem.centre, 1 / static_cast<double>(rows.rows()));
  problem.penalty = Matrix(rows.columns(), rows.columns());
  const Matrix components_penalty = components_->penalty(mode, ridge);
  for (Count r = 0; r < rank; ++r)
    std::ranges::copy(components_penalty.row(r), problem.penalty.row(r).begin());
  if (has_offsets) {
    problem.penalty(rank, rank) = pseudo_count_;
    problem.design = [this, mode, rank, components_design = std::move(problem.design)](
                         std::span<const Index> cell, std::span<double> design) {
      components_design(cell, design.first(rank));
      design[rank] = 1;
      // The explained part of the value: the offsets of the other modes.
      design[rank + 1] = offset_at(offsets_, cell) - offsets_[mode][cell[mode]];
    };
  }
  const double squared_error = fit_observed_rows(*known.kernel, problem, rows);
  for (Count i = 0; i < rows.rows(); ++i) {
    std::ranges::copy(rows.row(i).first(rank), factor.row(i).begin());
    if (has_offsets) offsets_[mode][i] = rows(i, rank);
  }
  return squared_error;
}

double Completer::sweep(const KnownCells& known, double ridge, const Context& context) {
  double squared_error = 0;
  for (Mode mode = 0; mode < known.x->order(); ++mode) {
    context.check_stop();
    squared_error = fit_mode(known, mode, known.ridge(ridge));
    components_->renormalize(mode, context);
  }
  const CellMap less_offsets = [this](std::span<const Index> cell, double value) {
    return value - offset_at(offsets_, cell);
  };
  return components_->fit_core(*known.x, less_offsets, known.ridge(ridge), context)
      .value_or(squared_error);
}

void Completer::sweep_until_stable(const KnownCells& known, double ridge, int most,
                                   const Context& context) {
  constexpr double kTolerance = 2e-3;
  double squared_error = sweep(known, ridge, context);
  for (int count = 1; count < most; ++count) {
    const double before = squared_error;
    squared_error = sweep(known, ridge, context);
    if (count >= 2 && std::abs(before - squared_error) <= kTolerance * squared_error) break;
  }
}

CellMap Completer::residual() const {
  const std::vector<Matrix>& factors = components_->factors;
  return [this, less_components = value_plus_model(1, -1, components_->design(factors.size() - 1),
                                                   factors.back())](std::span<const Index> cell,
                                                                    double value) {
    return less_components(cell, value - offset_at(offsets_, cell));
  };
}

Decomposition Completer::to_decomposition(double scale, double norm, double fit,
                                          const Context& context) const {
  // The first mode takes the mean, so that the others' offsets read as deviations.
  Offsets offsets = offsets_;
  for (Mode mode = 1; mode < offsets.size(); ++mode) {
    const double mean = std::reduce(offsets[mode].begin(), offsets[mode].end()) /
                        static_cast<double>(offsets[mode].size());
    for (double& offset : offsets[mode]) offset -= mean;
    for (double& offset : offsets[0]) offset += mean;
  }
  return components_->to_decomposition(offsets, scale, norm, fit, context);
}

}  // namespace cubesvd
