#include "cubesvd/decomp/tucker_model.hpp"

#include <algorithm>

#include "cubesvd/base/checked.hpp"
#include "cubesvd/tensor/products.hpp"
#include "decomp/forms/factors.hpp"
#include "tensor/shape.hpp"

namespace cubesvd {

TuckerModel::TuckerModel(DenseTensor core, std::vector<Matrix> factors)
    : core_(std::move(core)), factors_(std::move(factors)) {
  require_order(order());
  if (factor_ranks(shape(), factors_) != ranks()) {
    throw InvalidArgument("each mode of the core needs a factor with as many columns");
  }
}

Shape TuckerModel::shape() const { return factor_sizes(factors_); }

double value_at(const TuckerModel& model, std::span<const Index> cell) {
  return reconstruct(model, Selection(cell.begin(), cell.end())).values()[0];
}

DenseTensor reconstruct(const TuckerModel& model, const Selection& selection,
                        const Context& context) {
  const std::vector<Mode> whole = whole_modes(model.factors(), selection, context);
  // The fixed modes go first, since they shrink the core. `place` is a mode's position in the rest.
  std::optional<DenseTensor> part;
  for (Mode mode = 0, place = 0; mode < model.order(); ++mode) {
    if (const auto& index = selection[mode]) {
      part = times_vector(part ? *part : model.core(), place, model.factor(mode).row(*index));
    } else {
      ++place;
    }
  }
  DenseTensor result = std::move(part).value_or(model.core());
  // The mode that grows most goes last, so that only the last product is large.
  std::vector<Mode> places = all_modes(whole.size());
  std::ranges::stable_sort(places, {}, [&](Mode place) {
    return static_cast<double>(model.factor(whole[place]).rows()) / model.ranks()[whole[place]];
  });
  for (const Mode place : places) {
    result = times_matrix(result, place, model.factor(whole[place]), context);
  }
  return result;
}

DenseTensor reconstruct(const TuckerModel& model, const Context& context) {
  return reconstruct(model, Selection(model.order()), context);
}

}  // namespace cubesvd
