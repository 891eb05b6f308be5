#pragma once

#include "cubesvd/io/batch_source.hpp"

namespace cubesvd {

/// What a column of labels holds (text, numbers, times or lists) and how it writes whole numbers.
/// It serves to check that the files of one input agree.
class ColumnContent {
 public:
  /// @param cells the column's cells in the first batch.
  ColumnContent(const BatchSource& source, Count position, const Column& cells, Count rows);

  /// Labels of different types cannot be matched: "007" in one file may be the 7 of another.
  /// @throws DataError if both columns are typed and hold different things, or if one writes 7 and
  /// the other 7.0.
  void require_same(const ColumnContent& later) const;

 private:
  std::string source_;
  std::string column_;
  /// Empty if it is not known.
  std::string_view holds_;
  /// The first cell, if all are whole numbers that are written alike, with ".0" or without.
  std::string whole_number_;
};

}  // namespace cubesvd
