#pragma once

#include <vector>

#include "cubesvd/tensor/sparse_tensor.hpp"

namespace cubesvd {

/// Which users used each rare label. A decomposition keeps no input rows, so when users are
/// forgotten it needs this record to also forget the labels that only they used.
struct Owners {
  /// A label with more users than this counts as common, and its users are not recorded.
  static constexpr Count kMostUsers = 3;
  /// Marks an unused slot of `places`.
  static constexpr Index kFree = ~Index{0};
  /// In a label's first slot, marks a label with more than `kMostUsers` users.
  static constexpr Index kMany = kFree - 1;

  /// Records the users of these entries too. The shape may have grown since the last call.
  void add(const SparseTensor& x, const Context& context = {});
  /// Clears the flag in `staying` of each label whose users are all being removed.
  /// @param staying for each mode, whether each label stays.
  void mark_orphans(std::vector<std::vector<bool>>& staying) const;
  /// A copy without the labels that do not stay, and with the users renumbered.
  [[nodiscard]] Owners subset(const std::vector<std::vector<bool>>& staying) const;

  /// The mode that holds the users.
  Mode users = 0;
  /// For each mode, `kMostUsers` slots for each label. The list of the mode `users` is empty.
  std::vector<std::vector<Index>> places;
};

}  // namespace cubesvd
