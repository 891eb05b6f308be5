#pragma once

#include <string>
#include <vector>

namespace cubesvd {

/// Where data came from, so that what is made from it neither overwrites nor exposes it.
struct Sources {
  /// Absolute paths of the files that were read.
  std::vector<std::string> files;
  /// False only if all of the data came from files that anyone may read. What is made from private
  /// data is written for its owner alone.
  bool is_private = true;

  void add(const Sources& more) {
    files.insert(files.end(), more.files.begin(), more.files.end());
    is_private = is_private || more.is_private;
  }
};

}  // namespace cubesvd
