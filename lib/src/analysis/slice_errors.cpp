#include "analysis/slice_errors.hpp"

#include <cmath>

#include "cubesvd/linalg/blas.hpp"
#include "cubesvd/linalg/vector.hpp"
#include "decomp/cell_design.hpp"

namespace cubesvd {

std::vector<std::vector<double>> slice_errors(const SparseTensor& x, bool is_partial,
                                              const Decomposition& model, double scale) {
  // Where absent cells are 0, a slice starts with the error that it would have without entries.
  std::vector<std::vector<double>> errors;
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
    for (Mode mode = 0; mode < x.order(); ++mode) cell[mode] = x.coordinates(mode)[entry];
    const double value = modelled(cell, 0);
    const double error =
        std::pow(x.values()[entry] / scale - value, 2) - (is_partial ? 0 : value * value);
    for (Mode mode = 0; mode < x.order(); ++mode) errors[mode][cell[mode]] += error;
  }
  return errors;
}

}  // namespace cubesvd
