#include <cmath>

#include "cubesvd/linalg/blas.hpp"
#include "cubesvd/linalg/lapack.hpp"
#include "cubesvd/linalg/vector.hpp"
#include "cubesvd/tensor/products.hpp"
#include "cubesvd/tensor/unfolding.hpp"
#include "decomp/completion/low_rank.hpp"
#include "decomp/forms/cell_design.hpp"
#include "decomp/forms/factors.hpp"
#include "decomp/methods/standard_form.hpp"
#include "tensor/shape.hpp"

namespace cubesvd {
namespace {

double density_of(const TensorOperator& x) {
  return std::max<double>(static_cast<double>(x.entries()), 1) / cells_in(x.shape());
}

DenseTensor cell_by_cell(DenseTensor a, const DenseTensor& b, const auto& combine) {
  std::ranges::transform(a.values(), b.values(), a.values().begin(), combine);
  return a;
}

// Orthonormal factors and an all-orthogonal core, so that each mode's singular values are at hand.
class TuckerComponents final : public LowRank {
 public:
  TuckerComponents(std::vector<Matrix> start, const TensorOperator& x, const Context& context)
      : singular_values_(start.size()) {
    factors = std::move(start);
    for (Matrix& factor : factors) orthonormalize_columns(factor);
    core_ = x.project(factors, context);
    scale(core_.values(), 1 / density_of(x));
    for (Mode mode = 0; mode < factors.size(); ++mode) settle(mode, context);
  }

  [[nodiscard]] std::unique_ptr<LowRank> clone() const override {
    return std::make_unique<TuckerComponents>(*this);
  }
  [[nodiscard]] CellDesign design(Mode mode) const override {
    return cell_design(core_, factors, mode);
  }

  [[nodiscard]] Matrix penalty(Mode mode, Ridge ridge) const override {
    return multiply(unfold(cell_by_cell(costs(ridge), core_, std::multiplies{}), mode),
                    transposed(unfold(core_, mode)));
  }

  void settle(Mode mode, const Context& context) override {
    core_ = times_matrix(core_, mode, orthonormalize_columns(factors[mode]), context);
    for (Mode turned = 0; turned < factors.size(); ++turned) {
      Eigenpairs pairs = symmetric_eigenpairs(gram(unfold(core_, turned)));
      core_ = times_matrix(core_, turned, pairs.vectors, context);
      factors[turned] = multiply(factors[turned], transposed(pairs.vectors));
      for (double& value : pairs.values) value = std::sqrt(std::max(value, 0.0));
      singular_values_[turned] = std::move(pairs.values);
    }
  }

  // With cells missing the best core is no projection. A few steps of conjugate gradients, with the
  // diagonal as the preconditioner, approach it.
  std::optional<double> fit_core(const TensorOperator& x, const CellMap& residual, Ridge ridge,
                                 const Context& context) override {
    constexpr int kSteps = 3;
    // A matrix's core is all taken up in either factor's update.
    if (factors.size() == 2) return std::nullopt;
    const auto known_cells = [&](double keep, double factor, const DenseTensor& core) {
      const CellMap modelled =
          with_model(keep, factor, cell_design(core, factors, core.order() - 1), factors.back());
      return x.mapped(
          [residual, modelled](auto cell, double value) {
            return modelled(cell, residual(cell, value));
          },
          false, context);
    };
    const DenseTensor cost = costs(ridge);
    const auto conditioned = [&, density = density_of(x)](const DenseTensor& slope) {
      return cell_by_cell(slope, cost,
                          [density](double value, double own) { return value / (density + own); });
    };
    DenseTensor slope = known_cells(1, -1, core_)->project(factors, context);
    add_scaled(slope.values(), -1, cell_by_cell(core_, cost, std::multiplies{}).values());
    DenseTensor direction = conditioned(slope);
    double steepness = inner_product(slope, direction);
    for (int step = 0; step < kSteps && steepness > 0; ++step) {
      DenseTensor bent = known_cells(0, 1, direction)->project(factors, context);
      add_scaled(bent.values(), 1, cell_by_cell(direction, cost, std::multiplies{}).values());
      const double curvature = inner_product(direction, bent);
      if (!(curvature > 0)) break;
      add_scaled(core_.values(), steepness / curvature, direction.values());
      add_scaled(slope.values(), -steepness / curvature, bent.values());
      const DenseTensor next = conditioned(slope);
      const double before = std::exchange(steepness, inner_product(slope, next));
      scale(direction.values(), steepness / before);
      add_scaled(direction.values(), 1, next.values());
    }
    settle(0, context);
    return std::pow(known_cells(1, -1, core_)->norm(), 2);
  }

  // For offsets each factor gets two more columns, one of ones and one of its own offsets.
  [[nodiscard]] Decomposition finished(const Offsets& offsets, double unit, double norm, double fit,
                                       const Context& context) const override {
    Shape ranks = core_.shape();
    for (Index& rank : ranks) rank += offsets.empty() ? 0 : 2;
    DenseTensor core(ranks);
    for (Shape cell(ranks.size(), 0); const double value : core_.values()) {
      core.at(cell) = unit * value;
      next_cell(cell, core_.shape());
    }
    std::vector<Matrix> wide = factors;
    for (Mode mode = 0; mode < offsets.size(); ++mode) {
      Shape cell = core_.shape();
      ++cell[mode];
      core.at(cell) = unit;
    }
    for (Mode mode = 0; mode < offsets.size(); ++mode) {
      Matrix factor(factors[mode].rows(), ranks[mode]);
      for (Count i = 0; i < factor.rows(); ++i) {
        std::ranges::copy(factors[mode].row(i), factor.row(i).begin());
        std::ranges::copy(std::array{1.0, offsets[mode][i]}, factor.row(i).last(2).begin());
      }
      wide[mode] = thin_svd(factor).u;
      core = times_matrix(core, mode, multiply(transposed(wide[mode]), factor), context);
    }
    return in_standard_form(std::move(core), std::move(wide), norm, fit, context);
  }

 private:
  // What the square of each cell of the core costs. The modes share the ridge.
  [[nodiscard]] DenseTensor costs(Ridge ridge) const {
    DenseTensor cost(core_.shape());
    for (Shape cell(cost.order(), 0); double& value : cost.values()) {
      for (Mode mode = 0; mode < cell.size(); ++mode)
        value +=
            ridge.per_square(singular_values_[mode][cell[mode]]) / static_cast<double>(cell.size());
      next_cell(cell, cost.shape());
    }
    return cost;
  }

  DenseTensor core_;
  std::vector<std::vector<double>> singular_values_;
};

}  // namespace

std::unique_ptr<LowRank> tucker_components(std::vector<Matrix> factors, const TensorOperator& x,
                                           const Context& context) {
  return std::make_unique<TuckerComponents>(std::move(factors), x, context);
}

}  // namespace cubesvd
