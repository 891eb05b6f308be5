#pragma once

#include "cubesvd/io/batch_source.hpp"

namespace cubesvd {

/// Whether a typed column holds text, numbers, times or lists.
class ColumnContent {
 public:
  ColumnContent(const BatchSource& source, Count position);

  /// The id "007" of one file may be the 7 of another, so their labels cannot be matched.
  /// @throws DataError if both columns are typed, and hold different things.
  void require_same(const ColumnContent& later) const;

 private:
  std::string source_;
  std::string column_;
  /// Empty if it is not known.
  std::string_view holds_;
};

}  // namespace cubesvd
