#include <algorithm>

#include "base/parallel.hpp"
#include "cubesvd/base/error.hpp"
#include "cubesvd/decomp/objective.hpp"

namespace cubesvd {
namespace {

// The entries that are new in `mode` and in no other.
SparseTensor new_slices(const Shape& known, const SparseTensor& more, Mode mode,
                        const Context& context) {
  std::vector keep(more.size(), true);
  for (Mode other = 0; other < more.order(); ++other) {
    for (Count entry = 0; entry < more.size(); ++entry) {
      const bool is_new = more.coordinates(other)[entry] >= known[other];
      const bool should_be_new = other == mode;
      if (is_new != should_be_new) keep[entry] = false;
    }
  }
  return {more.shape(), select_entries(more, keep), context};
}

}  // namespace

Decomposition fold_in(const Decomposition& model, const SparseTensor& more,
                      const Objective& objective, const RowFitting& fitting,
                      const Context& context) {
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
    objective.fit_rows(model, new_slices(shape, more, mode, context), mode, fitting, factor,
                       context);
  }
  return model.with_factors(std::move(factors));
}

}  // namespace cubesvd
