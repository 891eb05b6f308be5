#pragma once

#include <string>
#include <vector>

#include "cubesvd/io/batch_source.hpp"

namespace cubesvd {

/// A batch ends at this many rows or bytes, so that it stays in the CPU cache.
inline constexpr Count kBatchRows = 2048;
inline constexpr Count kBatchBytes = Count{1} << 20U;

/// Holds the cells of a TextColumn that is made cell by cell.
class TextBuffer {
 public:
  void clear() {
    bytes_.clear();
    ends_.clear();
  }

  void add(std::string_view cell) { ends_.push_back(bytes_.append(cell).size()); }

  [[nodiscard]] Count size() const { return ends_.size(); }
  /// The result is valid until the buffer next changes.
  [[nodiscard]] TextColumn column() {
    cells_.resize(ends_.size());
    Count start = 0;
    for (Count row = 0; row < ends_.size(); ++row) {
      cells_[row] = {bytes_.data() + start, ends_[row] - start};
      start = ends_[row];
    }
    return {cells_};
  }

 private:
  std::string bytes_;
  std::vector<Count> ends_;
  std::vector<std::string_view> cells_;
};

}  // namespace cubesvd
