#pragma once

#include <string>
#include <vector>

#include "base/parallel.hpp"
#include "cubesvd/data/dataset_builder.hpp"
#include "io/columns/text_buffer.hpp"
#include "io/times/time_parser.hpp"
#include "io/times/zone_finder.hpp"

namespace cubesvd {

/// Finds the labels in the cells of one mode's column: the cell itself, the items of a list, the
/// words of a text, or the period of a time. The labels are returned as the builder's codes.
class CellLabels {
 public:
  /// @param options as `resolved` gives them.
  /// @param zone_finder collects the UTC offsets of the times. Null if the options fix the zone.
  CellLabels(Mode mode, ModeSpec spec, const ColumnOptions& options, DatasetBuilder& builder,
             ZoneFinder* zone_finder);

  /// Puts the labels in the order of the columns' dictionaries.
  void keep_category_order();

  /// Reads each cell as a list with this separator. An empty separator means no lists.
  void set_separator(std::string separator) { separator_ = std::move(separator); }

  [[nodiscard]] bool is_list() const { return !separator_.empty(); }
  [[nodiscard]] std::string time_format() const { return times_.format(); }

  /// Reads a column of the source's last batch.
  void read(const Column& column, Count rows, const BatchSource& source);

  /// The codes of a row's labels.
  [[nodiscard]] std::span<const Index> operator[](Count row) const {
    if (!is_plain()) return rows_[row].of(codes_);
    return {&codes_[row], codes_[row] == DatasetBuilder::kBlank ? 0U : 1U};
  }
  /// The code of each row, if every row is known to have exactly one label. Otherwise empty.
  [[nodiscard]] std::span<const Index> one_per_row() const;

  /// Replaces the placeholder labels by periods. Call it after the last row, when the unit of Unix
  /// times and the zone are known.
  void finish(const TimeZone& zone);

 private:
  /// Whether a cell is its own label.
  [[nodiscard]] bool is_plain() const {
    return !spec_.period && !spec_.words && separator_.empty();
  }
  void read_plain(const Column& column, Count rows);
  /// Appends the cell's labels to `labels_`, and returns their range there.
  Range read_cell(const Column& column, const Row& row);

  void add_period(const Column& column, const Row& row);
  /// Adds the placeholder label for a time. `mark` says in which unit `count` is.
  void add_placeholder(char mark, double count);
  [[nodiscard]] std::vector<std::string> items_of(std::string_view cell, const Row& row) const;
  void add_words(std::string_view text);
  void add_list(std::string_view cell, const Row& row);

  Mode mode_;
  ModeSpec spec_;
  std::string separator_;
  DatasetBuilder& builder_;
  LabelTable stop_words_;
  TimeParser times_;
  ZoneFinder* zone_finder_;
  bool keeps_category_order_ = false;
  std::optional<double> last_hour_;
  std::string last_period_;
  std::string scratch_;
  /// The labels of the current batch, and their codes.
  TextBuffer labels_;
  Buffer<Index> codes_;
  /// Each row's part of `codes_`, unless the cells are plain.
  std::vector<Range> rows_;
};

}  // namespace cubesvd
