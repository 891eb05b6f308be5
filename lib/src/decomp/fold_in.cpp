#include <algorithm>

#include "base/parallel.hpp"
#include "cubesvd/base/checked.hpp"
#include "cubesvd/decomp/decomposition.hpp"
#include "cubesvd/linalg/blas.hpp"
#include "cubesvd/linalg/lapack.hpp"
#include "cubesvd/linalg/vector.hpp"
#include "cubesvd/tensor/unfolding.hpp"

namespace cubesvd {
namespace {

// A slice with factor row u is modelled as u B, where B is fixed. This is B Bᵀ / ‖X‖².
Matrix normal_matrix(const Decomposition& model, Mode mode) {
  Matrix unfolded = unfold(model.tucker().core(), mode);
  scale(unfolded.values(), 1 / model.norm());
  return gram(unfolded);
}

// One row for each new slice x: x Bᵀ / ‖X‖².
Matrix right_sides(const Decomposition& model, const SparseTensor& more, Mode mode) {
  const Shape known = model.shape();
  Matrix sides(more.shape()[mode] - known[mode], model.ranks()[mode]);
  std::vector<std::span<const double>> rows(more.order());
  for (Count entry = 0; entry < more.size(); ++entry) {
    bool is_new_here_only = true;
    for (Mode other = 0; other < more.order(); ++other) {
      const Index index = more.coordinates(other)[entry];
      is_new_here_only = is_new_here_only && (index >= known[other]) == (other == mode);
      if (index < known[other]) rows[other] = model.factor(other).row(index);
    }
    if (!is_new_here_only) continue;
    add_scaled(sides.row(more.coordinates(mode)[entry] - known[mode]),
               more.values()[entry] / model.norm() / model.norm(), model.direction(mode, rows));
  }
  return sides;
}

}  // namespace

Decomposition fold_in(const Decomposition& model, const SparseTensor& more,
                      const Context& context) {
  if (!std::ranges::equal(model.shape(), more.shape(), std::less_equal{})) {
    throw InvalidArgument("what is folded in needs the model's modes, each at least as long");
  }
  const ThreadScope threads(context);
  std::vector<Matrix> factors;
  for (Mode mode = 0; mode < model.order(); ++mode) {
    const Matrix& known = model.factor(mode);
    Matrix& factor = factors.emplace_back(more.shape()[mode], known.columns());
    std::ranges::copy(known.values(), factor.values().begin());
    if (factor.rows() == known.rows() || model.norm() == 0) continue;
    multiply_into(factor.values().subspan(known.values().size()), right_sides(model, more, mode),
                  symmetric_pseudo_inverse(normal_matrix(model, mode)));
  }
  return model.with_factors(std::move(factors));
}

}  // namespace cubesvd
