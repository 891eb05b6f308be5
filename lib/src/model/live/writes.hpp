#pragma once

#include "model/live/reviser.hpp"

// What the writes to a LiveModel add up to.
namespace cubesvd {

/// A write that awaits a fold-in. It is idempotent, and none of its removals covers one of its
/// additions.
struct PendingWrite {
  std::vector<Addition> added;
  std::vector<TaggingFilter> removed;

  [[nodiscard]] Count size() const { return added.size() + removed.size(); }
};
using Writes = std::vector<std::shared_ptr<const PendingWrite>>;

void replay(const Writes& writes, Reviser& reviser);

[[nodiscard]] std::vector<TaggingFilter> removals_in(const Writes& writes);

/// Merges the additions of `writes` into `all`. Keeps those that no later removal covers, each once
/// and with its latest time.
void update_additions(const Writes& writes, const Vocabularies& modes, std::vector<Addition>& all);

/// Returns `trained` with the additions folded in and its indexes built.
/// @throws InvalidArgument unless the model was trained on taggings.
[[nodiscard]] Model with_additions(const Model& trained, std::span<const Addition> additions,
                                   const Context& context);

}  // namespace cubesvd
