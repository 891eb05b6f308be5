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
  // A component of no weight is then held back by fifty times what the known cells pull.
  constexpr double kSoftness = 0.02;
  return {weight, kSoftness * weight * cells_in(x->shape()) /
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

// A label's offset is one more item of its row, whose design is 1.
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
  const Matrix own_penalty = components_->penalty(mode, ridge);
  for (Count r = 0; r < rank; ++r)
    std::ranges::copy(own_penalty.row(r), problem.penalty.row(r).begin());
  if (has_offsets) {
    problem.penalty(rank, rank) = pseudo_count_;
    problem.design = [this, mode, rank, own = std::move(problem.design)](
                         std::span<const Index> cell, std::span<double> design) {
      own(cell, design.first(rank));
      design[rank] = 1;
      design[rank + 1] = offset_at(offsets_, cell) - offsets_[mode][cell[mode]];
    };
  }
  const double lost = fit_observed_rows(*known.kernel, problem, rows);
  for (Count i = 0; i < rows.rows(); ++i) {
    std::ranges::copy(rows.row(i).first(rank), factor.row(i).begin());
    if (has_offsets) offsets_[mode][i] = rows(i, rank);
  }
  return lost;
}

double Completer::sweep(const KnownCells& known, double ridge, const Context& context) {
  double lost = 0;
  for (Mode mode = 0; mode < known.x->order(); ++mode) {
    context.check_stop();
    lost = fit_mode(known, mode, known.ridge(ridge));
    components_->settle(mode, context);
  }
  const CellMap less_offsets = [this](std::span<const Index> cell, double value) {
    return value - offset_at(offsets_, cell);
  };
  return components_->fit_core(*known.x, less_offsets, known.ridge(ridge), context).value_or(lost);
}

void Completer::relax(const KnownCells& known, double ridge, int most, const Context& context) {
  constexpr double kTolerance = 2e-3;
  double lost = sweep(known, ridge, context);
  for (int count = 1; count < most; ++count) {
    const double before = std::exchange(lost, sweep(known, ridge, context));
    if (count >= 2 && std::abs(before - lost) <= kTolerance * lost) break;
  }
}

CellMap Completer::residual() const {
  const std::vector<Matrix>& factors = components_->factors;
  return [this, rest = with_model(1, -1, components_->design(factors.size() - 1), factors.back())](
             std::span<const Index> cell, double value) {
    return rest(cell, value - offset_at(offsets_, cell));
  };
}

Decomposition Completer::finished(double scale, double norm, double fit,
                                  const Context& context) const {
  // The first mode takes the mean, so that the others' offsets read as deviations.
  Offsets offsets = offsets_;
  for (Mode mode = 1; mode < offsets.size(); ++mode) {
    const double mean = std::reduce(offsets[mode].begin(), offsets[mode].end()) /
                        static_cast<double>(offsets[mode].size());
    for (double& offset : offsets[mode]) offset -= mean;
    for (double& offset : offsets[0]) offset += mean;
  }
  return components_->finished(offsets, scale, norm, fit, context);
}

}  // namespace cubesvd
