#include "cubesvd/decomp/cp_model.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/parallel.hpp"
#include "cubesvd/base/checked.hpp"
#include "cubesvd/linalg/blas.hpp"
#include "decomp/forms/factors.hpp"
#include "tensor/shape.hpp"

namespace cubesvd {

CpModel::CpModel(std::vector<double> weights, std::vector<Matrix> factors)
    : weights_(std::move(weights)), factors_(std::move(factors)) {
  require_order(factors_.size());
  if (weights_.empty() || std::ranges::any_of(factors_, [&](const Matrix& factor) {
        return factor.columns() != rank();
      }))
    throw InvalidArgument("each factor of a CP model needs a column per weight");
}

CpModel normalized(CpModel model) {
  std::vector<double> weights = model.weights();
  std::vector<Matrix> factors = std::move(model).release_factors();
  for (Mode mode = factors.size(); mode-- > 0;) {
    Matrix& factor = factors[mode];
    std::vector<double> scales = column_norms(factor);
    const std::vector<double> signs =
        mode > 0 ? fix_signs(factor) : std::vector(weights.size(), 1.0);
    for (Count r = 0; r < weights.size(); ++r) {
      weights[r] *= signs[r] * scales[r];
      // A component that is zero still gets a unit column.
      if (scales[r] == 0) {
        factor(0, r) = 1;
        scales[r] = 1;
      }
      // Mode 0 comes last, and takes the sign that makes the weight positive.
      const double sign = mode == 0 && weights[r] < 0 ? -1 : 1;
      scales[r] = sign / scales[r];
    }
    scale_columns(factor, scales);
  }
  for (double& weight : weights) weight = std::abs(weight);
  return by_falling_weight({std::move(weights), std::move(factors)});
}

CpModel by_falling_weight(CpModel model) {
  const std::vector<double> weights = model.weights();
  std::vector<Matrix> factors = std::move(model).release_factors();
  std::vector<Count> order(weights.size());
  std::iota(order.begin(), order.end(), Count{0});
  std::ranges::stable_sort(order, std::greater{}, [&](Count r) { return weights[r]; });
  for (Matrix& factor : factors) {
    for_each_range(
        factor.rows(),
        [&](Range range) {
          std::vector<double> row(order.size());
          for (Count i = range.begin; i < range.end; ++i) {
            for (Count r = 0; r < row.size(); ++r) row[r] = factor(i, order[r]);
            std::ranges::copy(row, factor.row(i).begin());
          }
        },
        row_grain(factor));
  }
  return {select(weights, order), std::move(factors)};
}

DenseTensor reconstruct(const CpModel& model, const Selection& selection, const Context& context) {
  const std::vector<Mode> whole = whole_modes(model.factors(), selection, context);
  Matrix weights(1, model.rank());
  std::ranges::copy(model.weights(), weights.values().begin());
  for (Mode mode = 0; mode < selection.size(); ++mode) {
    if (selection[mode]) scale_columns(weights, model.factors()[mode].row(*selection[mode]));
  }
  // Two Khatri-Rao products of about equal length, and one dgemm between them.
  DenseTensor part(select(factor_sizes(model.factors()), whole));
  Matrix left = weights;
  Matrix right = khatri_rao({}, model.rank());
  for (const Mode mode : whole) {
    // The leading modes go left, until the left side would be longer than the right.
    const bool goes_left =
        left.rows() * left.rows() * model.factors()[mode].rows() <= part.values().size() &&
        right.rows() == 1;
    Matrix& side = goes_left ? left : right;
    context.require_memory(dense_bytes(side.rows() * model.factors()[mode].rows(), model.rank()),
                           "the approximation");
    side = khatri_rao(side, model.factors()[mode]);
  }
  const ThreadScope threads(context);
  multiply_into(part.values(), left, transposed(right));
  return part;
}

}  // namespace cubesvd
