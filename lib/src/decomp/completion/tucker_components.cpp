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

DenseTensor elementwise(DenseTensor a, const DenseTensor& b, const auto& combine) {
  std::ranges::transform(a.values(), b.values(), a.values().begin(), combine);
  return a;
}

// A Tucker model, kept with orthonormal factors and an all-orthogonal core, because the penalty
// needs each mode's singular values.
class TuckerComponents final : public LowRank {
 public:
  TuckerComponents(std::vector<Matrix> start, const TensorOperator& x, const Context& context)
      : singular_values_(start.size()) {
    factors = std::move(start);
    for (Matrix& factor : factors) orthonormalize_columns(factor);
    core_ = x.project(factors, context);
    scale(core_.values(), 1 / density_of(x));
    for (Mode mode = 0; mode < factors.size(); ++mode) renormalize(mode, context);
  }

  [[nodiscard]] std::unique_ptr<LowRank> clone() const override {
    return std::make_unique<TuckerComponents>(*this);
  }
  [[nodiscard]] CellDesign design(Mode mode) const override {
    return cell_design(core_, factors, mode);
  }

  [[nodiscard]] Matrix penalty(Mode mode, Ridge ridge) const override {
    return multiply(
        unfold(elementwise(penalty_coefficients(ridge), core_, std::multiplies{}), mode),
        transposed(unfold(core_, mode)));
  }

  void renormalize(Mode mode, const Context& context) override {
    core_ = times_matrix(core_, mode, orthonormalize_columns(factors[mode]), context);
    for (Mode other = 0; other < factors.size(); ++other) {
      Eigenpairs pairs = symmetric_eigenpairs(gram(unfold(core_, other)));
      core_ = times_matrix(core_, other, pairs.vectors, context);
      factors[other] = multiply(factors[other], transposed(pairs.vectors));
      for (double& value : pairs.values) value = std::sqrt(std::max(value, 0.0));
      singular_values_[other] = std::move(pairs.values);
    }
  }

  // With missing cells, the best core is not the projection of the data on the factors. A few steps
  // of conjugate gradients with a diagonal (Jacobi) preconditioner approach it.
  std::optional<double> fit_core(const TensorOperator& x, const CellMap& residual, Ridge ridge,
                                 const Context& context) override {
    constexpr int kSteps = 3;
    // For a matrix, the update of either factor already absorbs any change of the core.
    if (factors.size() == 2) return std::nullopt;
    // `keep` times the value less its offsets, plus `factor` times the model with this core.
    const auto on_known_cells = [&](double keep, double factor, const DenseTensor& core) {
      const CellMap modelled = value_plus_model(
          keep, factor, cell_design(core, factors, core.order() - 1), factors.back());
      return x.mapped(
          [residual, modelled](auto cell, double value) {
            return modelled(cell, residual(cell, value));
          },
          false, context);
    };
    const DenseTensor coefficients = penalty_coefficients(ridge);
    const auto precondition = [&, density = density_of(x)](const DenseTensor& descent) {
      return elementwise(descent, coefficients, [density](double value, double coefficient) {
        return value / (density + coefficient);
      });
    };
    // `descent` is the negative gradient, and `descent_squared` its preconditioned squared norm.
    DenseTensor descent = on_known_cells(1, -1, core_)->project(factors, context);
    add_scaled(descent.values(), -1, elementwise(core_, coefficients, std::multiplies{}).values());
    DenseTensor direction = precondition(descent);
    double descent_squared = inner_product(descent, direction);
    for (int step = 0; step < kSteps && descent_squared > 0; ++step) {
      DenseTensor hessian_direction = on_known_cells(0, 1, direction)->project(factors, context);
      add_scaled(hessian_direction.values(), 1,
                 elementwise(direction, coefficients, std::multiplies{}).values());
      const double curvature = inner_product(direction, hessian_direction);
      if (!(curvature > 0)) break;
      add_scaled(core_.values(), descent_squared / curvature, direction.values());
      add_scaled(descent.values(), -descent_squared / curvature, hessian_direction.values());
      const DenseTensor next = precondition(descent);
      const double before = descent_squared;
      descent_squared = inner_product(descent, next);
      scale(direction.values(), descent_squared / before);
      add_scaled(direction.values(), 1, next.values());
    }
    renormalize(0, context);
    return std::pow(on_known_cells(1, -1, core_)->norm(), 2);
  }

  // To hold offsets, each factor gets two more columns: one of ones, and one of the mode's offsets.
  [[nodiscard]] Decomposition to_decomposition(const Offsets& offsets, double unit, double norm,
                                               double fit, const Context& context) const override {
    Shape ranks = core_.shape();
    for (Index& rank : ranks) rank += offsets.empty() ? 0 : 2;
    DenseTensor core(ranks);
    for (Shape cell(ranks.size(), 0); const double value : core_.values()) {
      core.at(cell) = unit * value;
      next_cell(cell, core_.shape());
    }
    std::vector<Matrix> extended = factors;
    // One core cell per mode joins that mode's offsets with the other modes' columns of ones.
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
      // Orthonormalise the extended factor, and move the change of basis into the core.
      extended[mode] = thin_svd(factor).u;
      core = times_matrix(core, mode, multiply(transposed(extended[mode]), factor), context);
    }
    return in_standard_form(std::move(core), std::move(extended), norm, fit, context);
  }

 private:
  // The coefficient of each core cell's square in the penalty: the mean of the modes' coefficients.
  [[nodiscard]] DenseTensor penalty_coefficients(Ridge ridge) const {
    DenseTensor coefficients(core_.shape());
    for (Shape cell(coefficients.order(), 0); double& value : coefficients.values()) {
      for (Mode mode = 0; mode < cell.size(); ++mode)
        value += ridge.coefficient(singular_values_[mode][cell[mode]]) /
                 static_cast<double>(cell.size());
      next_cell(cell, coefficients.shape());
    }
    return coefficients;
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
