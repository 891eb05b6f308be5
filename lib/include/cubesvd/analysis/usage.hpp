#pragma once

#include <optional>
#include <vector>

#include "cubesvd/tensor/sparse_tensor.hpp"

namespace cubesvd {

/// How much the data says of each label of one mode.
struct Usage {
  /// What a similarity to this label is multiplied by. A rare label resembles others by chance.
  [[nodiscard]] double confidence(Index label) const { return confidence_of(user_counts[label]); }
  [[nodiscard]] static double confidence_of(double count) {
    constexpr double kUsersForHalfConfidence = 1.5;
    return count / (count + kUsersForHalfConfidence);
  }

  bool operator==(const Usage&) const = default;

  std::vector<double> entries;
  /// The users who gave it, if a mode holds users, and else its entries.
  std::vector<double> user_counts;
};

/// For each mode.
[[nodiscard]] std::vector<Usage> usage_of(const SparseTensor& x, std::optional<Mode> users,
                                          const Context& context = {});

}  // namespace cubesvd
