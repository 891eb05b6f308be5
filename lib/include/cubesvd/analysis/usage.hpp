#pragma once

#include <optional>
#include <vector>

#include "cubesvd/tensor/sparse_tensor.hpp"

namespace cubesvd {

/// How often each label of one mode is used.
struct Usage {
  /// The factor, from 0 to 1, that shrinks a similarity to this label, because a rare label can
  /// resemble others by chance.
  [[nodiscard]] double confidence(Index label) const { return confidence_of(user_counts[label]); }
  [[nodiscard]] static double confidence_of(double count) {
    constexpr double kUsersForHalfConfidence = 1.5;
    return count / (count + kUsersForHalfConfidence);
  }

  bool operator==(const Usage&) const = default;

  /// For each label, its number of entries.
  std::vector<double> entries;
  /// For each label, its number of distinct users. It equals `entries` if no other mode holds
  /// users.
  std::vector<double> user_counts;
};

/// The usage of each mode's labels. `users` is the mode that holds the users, if there is one.
[[nodiscard]] std::vector<Usage> usage_of(const SparseTensor& x, std::optional<Mode> users,
                                          const Context& context = {});

}  // namespace cubesvd
