#pragma once

#include <string>
#include <vector>

#include "cubesvd/io/batch_source.hpp"

namespace cubesvd {

/// When a batch is handed on: soon enough to stay in the cache.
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
  /// It is valid until the next change.
  [[nodiscard]] TextColumn column() {
    cells_.resize(ends_.size());
    for (Count row = 0, start = 0; row < ends_.size(); start = ends_[row++])
      cells_[row] = {bytes_.data() + start, ends_[row] - start};
    return {cells_};
  }

 private:
  std::string bytes_;
  std::vector<Count> ends_;
  std::vector<std::string_view> cells_;
};

}  // namespace cubesvd
