#include <cmath>

#include "cubesvd/decomp/objective.hpp"
#include "cubesvd/linalg/lapack.hpp"
#include "cubesvd/linalg/vector.hpp"
#include "cubesvd/tensor/tensor_operator.hpp"
#include "decomp/forms/cell_design.hpp"
#include "decomp/objectives/normal_equations.hpp"

namespace cubesvd {
namespace {

// A slice x with factor row u is modelled as u B, where B is fixed. So u = x Bᵀ (B Bᵀ)⁺.
void fit_whole_rows(const Decomposition& model, const SparseTensor& slices, Mode mode,
                    const CellDesign& design, bool is_nonnegative, Matrix& factor) {
  constexpr int kDescents = 20;
  const Count first = model.factor(mode).rows();
  Matrix sides(factor.rows() - first, factor.columns());
  std::vector<Index> cell(slices.order());
  std::vector<double> row(factor.columns());
  for (Count entry = 0; entry < slices.size(); ++entry) {
    slices.entries().read_cell(entry, cell);
    design(cell, row);
    add_scaled(sides.row(cell[mode] - first), slices.values()[entry] / model.norm(), row);
  }
  const Matrix normal = slice_gram(model, mode);
  if (!is_nonnegative)
    return multiply_into(factor.values().subspan(first * factor.columns()), sides,
                         symmetric_pseudo_inverse(normal));
  for (Count i = 0; i < sides.rows(); ++i) {
    for (int descent = 0; descent < kDescents; ++descent)
      descend_nonnegative(normal, sides.row(i), factor.row(first + i));
  }
}

void fit_rows_by_least_squares(const Decomposition& model, const SparseTensor& slices, Mode mode,
                               const Settings& settings, Matrix& factor, const Context& context) {
  const bool is_nonnegative = settings.contains("nonnegative");
  const CellDesign design = [&model, whole = cell_design(model, mode)](auto cell, auto row) {
    whole(cell, row);
    scale(row, 1 / model.norm());
  };
  if (!settings.contains("missing"))
    return fit_whole_rows(model, slices, mode, design, is_nonnegative, factor);
  fit_observed_rows(*make_operator(slices)->observed_kernel(context),
                    {mode, design, model.norm(), is_nonnegative}, factor, model.shape()[mode]);
}

SliceLosses squared_errors(const SparseTensor& x, bool is_partial, const Decomposition& model,
                           double scale) {
  // Where absent cells are 0, a slice starts with the error that it would have without entries.
  SliceLosses errors;
  for (Mode mode = 0; mode < x.order(); ++mode) {
    auto& own = errors.emplace_back(x.shape()[mode], 0.0);
    if (is_partial) continue;
    const Matrix weighted = multiply(model.factor(mode), slice_gram(model, mode));
    for (Count i = 0; i < own.size(); ++i)
      own[i] = std::pow(model.norm() / scale, 2) * dot(weighted.row(i), model.factor(mode).row(i));
  }
  const CellMap modelled =
      with_model(0, 1 / scale, cell_design(model, x.order() - 1), model.factors().back());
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

}  // namespace

const Objective kLeastSquares{"least-squares", fit_rows_by_least_squares, squared_errors};

}  // namespace cubesvd
