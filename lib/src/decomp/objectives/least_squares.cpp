#include <cmath>

#include "cubesvd/decomp/objective.hpp"
#include "cubesvd/linalg/lapack.hpp"
#include "cubesvd/linalg/vector.hpp"
#include "cubesvd/tensor/tensor_operator.hpp"
#include "decomp/completion/complete.hpp"
#include "decomp/forms/cell_design.hpp"
#include "decomp/forms/factors.hpp"
#include "decomp/objectives/normal_equations.hpp"

namespace cubesvd {
namespace {

// A slice x with factor row u is modelled as u B, where B is fixed. So u = x Bᵀ (B Bᵀ)⁺.
void fit_whole_rows(const Decomposition& model, const SparseTensor& slices, Mode mode,
                    const CellDesign& design, bool is_nonnegative, Matrix& factor) {
  constexpr int kCoordinateDescents = 20;
  const Count first = model.factor(mode).rows();
  Matrix right_sides(factor.rows() - first, factor.columns());
  std::vector<Index> cell(slices.order());
  std::vector<double> row(factor.columns());
  for (Count entry = 0; entry < slices.size(); ++entry) {
    slices.entries().read_cell(entry, cell);
    design(cell, row);
    add_scaled(right_sides.row(cell[mode] - first), slices.values()[entry] / model.norm(), row);
  }
  const Matrix normal = slice_gram(model, mode);
  if (!is_nonnegative) {
    multiply_into(factor.values().subspan(first * factor.columns()), right_sides,
                  symmetric_pseudo_inverse(normal));
    return;
  }
  for (Count i = 0; i < right_sides.rows(); ++i) {
    for (int descent = 0; descent < kCoordinateDescents; ++descent)
      descend_nonnegative(normal, right_sides.row(i), factor.row(first + i));
  }
}

// Sets a Gaussian prior for the new rows, with the mean and covariance of the known rows.
void take_prior_from_rows(Matrix rows, double noise, RowProblem& problem) {
  // Regularise the covariance, since there may be too few known rows to estimate it.
  const double least_variance =
      (1e-4 + std::pow(static_cast<double>(rows.rows()), -2)) / static_cast<double>(rows.rows());
  problem.centre = column_sums(rows);
  scale(problem.centre, 1 / static_cast<double>(rows.rows()));
  for (Count i = 0; i < rows.rows(); ++i) add_scaled(rows.row(i), -1, problem.centre);
  Matrix covariance = gram(transposed(rows));
  scale(covariance.values(), 1 / static_cast<double>(rows.rows()));
  for (Count r = 0; r < covariance.rows(); ++r) covariance(r, r) += least_variance;
  problem.penalty = symmetric_pseudo_inverse(std::move(covariance));
  scale(problem.penalty.values(), noise * noise);
}

void fit_rows_by_least_squares(const Decomposition& model, const SparseTensor& slices, Mode mode,
                               const RowFitting& fitting, Matrix& factor, const Context& context) {
  const bool is_nonnegative = fitting.is_nonnegative;
  const CellDesign design = [&model, unscaled = cell_design(model, mode)](auto cell, auto row) {
    unscaled(cell, row);
    scale(row, 1 / model.norm());
  };
  if (!fitting.is_partial) {
    fit_whole_rows(model, slices, mode, design, is_nonnegative, factor);
    return;
  }
  RowProblem problem{mode, design, model.norm(), is_nonnegative};
  if (fitting.noise)
    take_prior_from_rows(model.factor(mode), *fitting.noise / model.norm(), problem);
  fit_observed_rows(*make_operator(slices)->observed_kernel(context), problem, factor,
                    model.shape()[mode]);
}

SliceLosses squared_errors(const SparseTensor& x, bool is_partial, const Decomposition& model,
                           double scale) {
  // If absent cells are 0, a slice's error starts as the squared norm of the model's slice. Each
  // entry then replaces its cell's part of that by the true squared error.
  SliceLosses errors;
  for (Mode mode = 0; mode < x.order(); ++mode) {
    auto& slice_errors = errors.emplace_back(x.shape()[mode], 0.0);
    if (is_partial) continue;
    const Matrix weighted = multiply(model.factor(mode), slice_gram(model, mode));
    for (Count i = 0; i < slice_errors.size(); ++i)
      slice_errors[i] =
          std::pow(model.norm() / scale, 2) * dot(weighted.row(i), model.factor(mode).row(i));
  }
  const CellMap modelled =
      value_plus_model(0, 1 / scale, cell_design(model, x.order() - 1), model.factors().back());
  std::vector<Index> cell(x.order());
  for (Count entry = 0; entry < x.size(); ++entry) {
    x.entries().read_cell(entry, cell);
    const double value = modelled(cell, 0);
    const double error =
        std::pow(x.values()[entry] / scale - value, 2) - (is_partial ? 0 : value * value);
    for (Mode mode = 0; mode < x.order(); ++mode) errors[mode][cell[mode]] += error;
  }
  return errors;
}

double least_squares_fit(const SparseTensor& x, double loss, double scale) {
  const double length = norm(x.values()) / scale;
  return length > 0 ? 1 - std::sqrt(std::max(loss, 0.0)) / length : 1;
}

// Estimates ‖X - M‖ / ‖X‖, where M is the model divided by the training share, so that it is on the
// scale of all the data. In ‖X - M‖² = ‖X‖² + ‖M‖² - 2 <X, M>, only the inner product needs unseen
// entries, and the held-out tenth estimates it. All terms are relative to the squared norm of the
// training data.
double held_out_residual(const TensorOperator& tenth, const Decomposition& model,
                         const Context& context) {
  constexpr double kTrainingShareSquared = 0.81;
  constexpr double kTrainingTimesHeldOutShare = 0.09;
  if (model.norm() == 0) return 1;
  const double unit = 1 / model.norm();
  const CellMap modelled =
      value_plus_model(0, unit, cell_design(model, model.order() - 1), model.factors().back());
  const double overlap = tenth.sums(
      1, [=](auto cell, double value, auto sums) { sums[0] += unit * value * modelled(cell, 0); },
      context)[0];
  const double squares =
      dot(multiply(model.factor(0), slice_gram(model, 0)).values(), model.factor(0).values());
  const double data_term = 1 + std::pow(unit * tenth.norm(), 2);
  const double model_term = squares / kTrainingShareSquared;
  const double cross_term = 2 * overlap / kTrainingTimesHeldOutShare;
  return std::sqrt(std::max(1 + (model_term - cross_term) / data_term, 0.0));
}

}  // namespace

const Objective kLeastSquares{.name = "least-squares",
                              .fit_rows = fit_rows_by_least_squares,
                              .slice_losses = squared_errors,
                              .fit_for = least_squares_fit,
                              .held_out_error = held_out_residual,
                              .complete = complete};

}  // namespace cubesvd
