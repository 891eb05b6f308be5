#pragma once

#include <optional>

#include "cubesvd/base/report.hpp"
#include "cubesvd/tensor/sparse_tensor.hpp"

namespace cubesvd {

struct CoclusterOptions {
  /// The number of groups in each mode, or one number for all. It is cut to the size of the mode.
  std::vector<Index> groups;
  /// How many random starts to try. If not given, 20 for up to 100,000 entries and 2 for more.
  std::optional<int> restarts;
  int max_sweeps = 100;
  std::uint64_t seed = kDefaultSeed;
};

struct Coclustering {
  /// For each mode, the group of each index. Groups are numbered by their first members.
  std::vector<std::vector<Index>> groups;
  /// For each mode, the sum of each slice.
  std::vector<std::vector<double>> totals;
  /// The sum of each block.
  DenseTensor blocks;
  /// The mutual information of the modes, in bits: in the data, and between the groups.
  double information = 0;
  double information_kept = 0;
  /// For each mode, the mean adjusted Rand index between `groups` and the groups of the other
  /// starts. It is empty after a single start.
  std::vector<double> start_agreement;
};

/// Information-theoretic co-clustering, for any order: the groups that keep the most information.
/// @throws InvalidArgument if an option is out of range.
/// @throws DataError if a value is negative, or all are 0.
[[nodiscard]] Result<Coclustering> cocluster(const SparseTensor& x, const CoclusterOptions& options,
                                             const Context& context = {});

/// The approximation of the data: each block's sum, shared among its cells in proportion to their
/// slices' sums.
/// @throws LimitExceeded if it is over the memory budget.
[[nodiscard]] DenseTensor reconstruct(const Coclustering& clustering, const Context& context = {});

}  // namespace cubesvd
