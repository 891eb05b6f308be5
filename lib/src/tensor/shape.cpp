#include "tensor/shape.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "cubesvd/base/checked.hpp"

namespace cubesvd {

void require_order(Mode order) {
  if (order < kMinOrder || order > kMaxOrder) {
    throw InvalidArgument(
        fmt::format("a tensor must have {} to {} modes, not {}", kMinOrder, kMaxOrder, order));
  }
}

void require_mode(const Shape& shape, Mode mode) {
  if (mode >= shape.size()) {
    throw InvalidArgument(
        fmt::format("a tensor of order {} has no mode with index {}", shape.size(), mode));
  }
}

void require_length(const Shape& shape, Mode mode, Count length) {
  require_mode(shape, mode);
  if (length != shape[mode]) {
    throw InvalidArgument(fmt::format("the mode with index {} has size {}, but its operand has {}",
                                      mode, shape[mode], length));
  }
}

void require_permutation(std::span<const Mode> modes, Mode order) {
  if (!std::ranges::is_permutation(modes, all_modes(order))) {
    throw InvalidArgument("a permutation must name each mode once");
  }
}

Shape factor_ranks(const Shape& shape, std::span<const Matrix> factors) {
  if (factors.size() != shape.size()) throw InvalidArgument("each mode needs one factor");
  Shape ranks;
  for (Mode mode = 0; mode < shape.size(); ++mode) {
    require_length(shape, mode, factors[mode].rows());
    if (factors[mode].columns() == 0) throw InvalidArgument("a factor needs at least one column");
    ranks.push_back(narrow<Index>(factors[mode].columns()));
  }
  return ranks;
}

Count common_rank(const Shape& shape, std::span<const Matrix> factors) {
  const Shape ranks = factor_ranks(shape, factors);
  if (ranks != Shape(ranks.size(), ranks[0]))
    throw InvalidArgument("the factors must have equally many columns");
  return ranks[0];
}

void require_mttkrp(const Shape& shape, Mode mode, std::span<const Matrix> factors,
                    Count out_size) {
  require_mode(shape, mode);
  if (out_size != shape[mode] * common_rank(shape, factors))
    throw InvalidArgument("the result must be as large as the mode's factor");
}

void require_core(const Shape& shape, Mode mode, std::span<const Matrix> factors,
                  const Shape& core) {
  require_mode(shape, mode);
  if (factor_ranks(shape, factors) != core)
    throw InvalidArgument("each mode of the core needs a factor with as many columns");
}

std::vector<Count> strides_of(const Shape& shape) {
  std::vector<Count> strides(shape.size());
  Count stride = 1;
  for (Mode mode = shape.size(); mode-- > 0;) {
    strides[mode] = stride;
    stride = checked_product(stride, shape[mode]);
  }
  return strides;
}

std::vector<Mode> all_modes(Mode order) {
  std::vector<Mode> modes(order);
  std::iota(modes.begin(), modes.end(), Mode{0});
  return modes;
}

std::vector<Mode> other_modes(Mode order, Mode mode) {
  std::vector<Mode> modes = all_modes(order);
  std::erase(modes, mode);
  return modes;
}

std::vector<Mode> inverse_permutation(std::span<const Mode> modes) {
  std::vector<Mode> inverse(modes.size());
  for (Mode mode = 0; mode < modes.size(); ++mode) inverse[modes[mode]] = mode;
  return inverse;
}

}  // namespace cubesvd
