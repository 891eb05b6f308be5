#pragma once

#include "cubesvd/rank/options.hpp"

namespace cubesvd {

struct Split {
  Dataset train;
  Dataset test;
};

struct SplitOptions {
  SplitKind kind = SplitKind::random;
  /// The seed also breaks ties between rows of equal time. Without times, all rows are tied.
  std::uint64_t seed = kDefaultSeed;
  /// For `random` and `last`: rows that differ only in this mode are held out together.
  std::optional<Mode> together;
  /// For `last`: the mode that holds the users.
  Mode users = 0;
  /// For `temporal`: hold out the rows from this time on, in place of the newest tenth.
  std::optional<double> cut;
};

/// Splits the rows of sparse data into training and test sets. If the data has not kept its rows as
/// events, each entry counts as one row.
/// @throws DataError if either side would be empty, or `temporal` finds no times.
[[nodiscard]] Split split(const Dataset& data, const SplitOptions& options,
                          const Context& context = {});

[[nodiscard]] inline Split split(const Dataset& data, SplitKind kind,
                                 std::uint64_t seed = kDefaultSeed, const Context& context = {}) {
  return split(data, SplitOptions{kind, seed}, context);
}

}  // namespace cubesvd
