#pragma once

#include "cubesvd/data/dataset.hpp"
#include "cubesvd/decomp/cocluster.hpp"
#include "cubesvd/io/output_file.hpp"

namespace cubesvd {

struct ClusterOptions {
  CoclusterOptions clustering;
  /// How many labels of each group a table lists.
  Count listed = 8;
  /// Output files for the tensor of blocks, the full tensor as the groups approximate it, and each
  /// label's group.
  std::optional<std::string> blocks_file;
  std::optional<std::string> approximation_file;
  std::optional<std::string> members_file;
};

struct Clusters {
  Vocabularies modes;
  Count entries = 0;
  double norm = 0;
  Coclustering clustering;
  Count listed = 0;
  Outputs outputs;
};

/// Groups the labels of all modes at once.
/// @throws InvalidArgument if absent cells are unknown, and what `cocluster` throws.
[[nodiscard]] Result<Clusters> cluster(Dataset data, const ClusterOptions& options,
                                       const Context& context = {});

}  // namespace cubesvd
