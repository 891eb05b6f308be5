#pragma once

#include <string>
#include <vector>

namespace cubesvd {

/// Where data came from. Writers use this to avoid overwriting an input, and to avoid exposing
/// private data.
struct Sources {
  /// Absolute paths of the files that were read.
  std::vector<std::string> files;
  /// False only if all of the data came from world-readable files. An output that is made from
  /// private data is readable only by its owner.
  bool is_private = true;

  void add(const Sources& more) {
    files.insert(files.end(), more.files.begin(), more.files.end());
    is_private = is_private || more.is_private;
  }
};

}  // namespace cubesvd
