#pragma once

#include <vector>

#include "cubesvd/tensor/sparse_tensor.hpp"

namespace cubesvd {

/// Which users had each rare label. A decomposition keeps no rows, and needs this to forget the
/// labels that only the forgotten users had.
struct Owners {
  /// A label that has more users than this is nobody's own.
  static constexpr Count kMostUsers = 3;
  /// In a place that no user takes.
  static constexpr Index kFree = ~Index{0};
  /// In the first place of a label that has too many users.
  static constexpr Index kMany = kFree - 1;

  /// Counts these entries too. Their shape may have grown.
  void add(const SparseTensor& x, const Context& context = {});
  /// Marks as not staying each label whose users all go.
  /// @param staying for each mode, whether each label stays.
  void mark_orphans(std::vector<std::vector<bool>>& staying) const;
  /// The same without the labels that do not stay, and with the users numbered anew.
  [[nodiscard]] Owners subset(const std::vector<std::vector<bool>>& staying) const;

  /// The mode that holds the users.
  Mode users = 0;
  /// For each mode, `kMostUsers` places for each label. That of `users` is empty.
  std::vector<std::vector<Index>> places;
};

}  // namespace cubesvd
