#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "cubesvd/data/label_table.hpp"
#include "cubesvd/io/input_options.hpp"
#include "cubesvd/io/record_source.hpp"
#include "io/column_plan.hpp"
#include "io/time_parser.hpp"

namespace cubesvd {

/// Finds the labels in the cells of one column: the cell itself, the items of a list, the words
/// of a text, or the period of a time.
class CellLabels {
 public:
  CellLabels(CellKind kind, const ColumnOptions& options);

  /// They are valid until the next call. `cell` is from the source's last record.
  std::span<const std::string_view> read(std::string_view cell, const RecordSource& source);

  /// The unit of Unix times is known only at the end, so until then a period has a stand-in.
  /// This gives the true label for each. It is empty for other kinds of cell.
  [[nodiscard]] std::function<std::string(std::string_view)> final_labels() const;

 private:
  void read_list(std::string_view cell);

  CellKind kind_;
  LabelTable stop_words_;
  TimeParser times_;
  std::string stand_in_;
  std::vector<std::string_view> labels_;
};

}  // namespace cubesvd
