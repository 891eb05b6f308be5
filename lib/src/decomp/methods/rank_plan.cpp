#include "decomp/methods/rank_plan.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "cubesvd/base/checked.hpp"
#include "tensor/shape.hpp"

namespace cubesvd {
namespace {

constexpr double kDefaultEnergy = 0.5;
constexpr Index kDefaultCap = 64;
// 128 MiB, which allows rank 64 in each mode at order 4. Higher orders get a lower cap, since a
// core of rank 64 at order 12 would fit in no machine.
constexpr double kDefaultCoreBytes = 0x1p27;

Shape capped(Shape shape, Index cap) {
  for (Index& size : shape) size = std::min(size, cap);
  return shape;
}

}  // namespace

Index most_rank(const Shape& shape, Form form) {
  constexpr double kMostCoreCells = 4096;
  const Index longest = std::max<Index>(std::ranges::max(shape), 1);
  Index most = static_cast<Index>(std::clamp<double>(cells_in(shape) / longest, 1, kDefaultCap));
  if (form == Form::cp) return most;
  most = std::min(most, longest);
  while (cells_in(capped(shape, most)) > kMostCoreCells) --most;
  return most;
}

Shape capped_ranks(const Shape& shape, Form form, Index rank) {
  return form == Form::cp ? Shape(shape.size(), rank) : capped(shape, rank);
}

Shape for_each_mode(const Shape& shape, const std::vector<Index>& sizes, std::string_view what) {
  if (sizes.size() != 1 && sizes.size() != shape.size()) {
    throw InvalidArgument(fmt::format("the tensor has {0} modes, so give one {1} or {0}, not {2}",
                                      shape.size(), what, sizes.size()));
  }
  if (std::ranges::min(sizes) == 0)
    throw InvalidArgument(fmt::format("a {} must be at least 1", what));
  return sizes.size() == 1 ? Shape(shape.size(), sizes[0]) : sizes;
}

RankPlan plan_ranks(const Shape& shape, const HosvdOptions& options) {
  if (std::ranges::min(shape) == 0) throw InvalidArgument("a mode of the tensor is empty");
  if (options.energy && !options.ranks.empty()) {
    throw InvalidArgument("give either ranks or an energy, not both");
  }
  RankPlan plan{.ranks = shape, .energy = options.energy};
  const Shape asked = options.ranks.empty() ? Shape{} : for_each_mode(shape, options.ranks, "rank");
  if (!asked.empty()) {
    std::ranges::transform(asked, shape, plan.ranks.begin(), std::ranges::min);
  } else if (!options.energy) {
    Index cap = kDefaultCap;
    while (dense_bytes(capped(shape, cap)) > kDefaultCoreBytes) --cap;
    plan = {.ranks = capped(shape, cap), .energy = kDefaultEnergy, .default_cap = cap};
  }
  const bool is_matrix = shape.size() == 2;
  if (is_matrix) plan.ranks = capped(plan.ranks, std::ranges::min(plan.ranks));
  if (!asked.empty() && plan.ranks != asked) {
    plan.notices.push_back(
        fmt::format("rank {} was cut to {}: {}", fmt::join(asked, ","), fmt::join(plan.ranks, ","),
                    is_matrix ? "a matrix has one rank, which is at most its shorter side"
                              : "no rank can be above the size of its mode"));
  }
  return plan;
}

}  // namespace cubesvd
