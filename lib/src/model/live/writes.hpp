#pragma once

#include "model/live/reviser.hpp"

// What the writes to a LiveModel add up to.
namespace cubesvd {

/// Additions or a removal, which are the same however often they are applied.
struct Write {
  std::vector<Addition> added;
  std::optional<TaggingFilter> removed;

  [[nodiscard]] Count size() const { return removed ? 1 : added.size(); }
};
using Writes = std::vector<std::shared_ptr<const Write>>;

void replay(const Writes& writes, Reviser& reviser);

[[nodiscard]] std::vector<TaggingFilter> removals_in(const Writes& writes);

/// Leaves in `all` the additions that no later removal covers, each once and with its latest time.
void net_additions(const Writes& writes, const Vocabularies& modes, std::vector<Addition>& all);

/// @throws InvalidArgument unless it was trained on taggings.
[[nodiscard]] Model with_additions(const ModelState& trained, std::span<const Addition> additions,
                                   const Context& context);

/// Moves those that `trained` has to the end, and returns where they start.
std::vector<Addition>::iterator partition_held(std::vector<Addition>& additions,
                                               const ModelState& trained);

}  // namespace cubesvd
