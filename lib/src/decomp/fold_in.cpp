#include <algorithm>

#include "base/parallel.hpp"
#include "cubesvd/base/error.hpp"
#include "cubesvd/decomp/decomposition.hpp"
#include "cubesvd/linalg/lapack.hpp"
#include "cubesvd/linalg/vector.hpp"
#include "cubesvd/tensor/tensor_operator.hpp"
#include "decomp/cell_design.hpp"
#include "decomp/least_squares.hpp"

namespace cubesvd {
namespace {

// The entries that are new in `mode` and in no other.
SparseTensor new_slices(const Shape& known, const SparseTensor& more, Mode mode,
                        const Context& context) {
  std::vector keep(more.size(), true);
  for (Mode other = 0; other < more.order(); ++other) {
    for (Count entry = 0; entry < more.size(); ++entry) {
      if ((more.coordinates(other)[entry] >= known[other]) != (other == mode)) keep[entry] = false;
    }
  }
  return {more.shape(), select_entries(more, keep), context};
}

// A slice x with factor row u is modelled as u B, where B is fixed. So u = x Bᵀ (B Bᵀ)⁺.
void fit_whole_rows(const Decomposition& model, const SparseTensor& slices, Mode mode,
                    const CellDesign& design, bool is_nonnegative, Matrix& factor) {
  constexpr int kDescents = 20;
  const Count first = model.factor(mode).rows();
  Matrix sides(factor.rows() - first, factor.columns());
  std::vector<Index> cell(slices.order());
  std::vector<double> row(factor.columns());
  for (Count entry = 0; entry < slices.size(); ++entry) {
    for (Mode other = 0; other < cell.size(); ++other)
      cell[other] = slices.coordinates(other)[entry];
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

}  // namespace

Decomposition fold_in(const Decomposition& model, const SparseTensor& more,
                      const FoldInOptions& options, const Context& context) {
  const Shape shape = model.shape();
  if (!std::ranges::equal(shape, more.shape(), std::less_equal{}))
    throw InvalidArgument("what is folded in needs the model's modes, each at least as long");
  const ThreadScope threads(context);
  std::vector<Matrix> factors;
  for (Mode mode = 0; mode < model.order(); ++mode) {
    const Matrix& known = model.factor(mode);
    Matrix& factor = factors.emplace_back(more.shape()[mode], known.columns());
    std::ranges::copy(known.values(), factor.values().begin());
    if (factor.rows() == known.rows() || model.norm() == 0) continue;
    const SparseTensor slices = new_slices(shape, more, mode, context);
    const CellDesign design = [&model, whole = cell_design(model, mode)](auto cell, auto row) {
      whole(cell, row);
      scale(row, 1 / model.norm());
    };
    if (options.is_partial) {
      fit_observed_rows(*make_operator(slices)->observed_kernel(context),
                        {mode, design, model.norm(), options.nonnegative}, factor, shape[mode]);
    } else {
      fit_whole_rows(model, slices, mode, design, options.nonnegative, factor);
    }
  }
  return model.with_factors(std::move(factors));
}

}  // namespace cubesvd
