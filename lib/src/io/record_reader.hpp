#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cubesvd/data/dataset_builder.hpp"
#include "cubesvd/io/input_options.hpp"
#include "cubesvd/io/record_source.hpp"
#include "io/cell_labels.hpp"
#include "io/column_plan.hpp"
#include "io/time_parser.hpp"

namespace cubesvd {

/// Turns the records of one or more sources into one data set.
class RecordReader {
 public:
  /// The most entries that the lists and texts of one row may give.
  static constexpr Count kMaxEntriesPerRow = 10'000'000;

  RecordReader(const InputOptions& options, const Context& context)
      : options_(options), context_(context), times_(options.columns.time_format) {}

  /// @throws DataError if its columns do not match those of the first source.
  void read(RecordSource& source);
  [[nodiscard]] Result<Dataset> finish() &&;

 private:
  void start(const RecordSource& source);
  /// Returns false if a mode has no label.
  bool find_labels(Record record, const RecordSource& source);
  bool is_repeated_text(Record record);
  /// Adds an entry for each combination of the labels found, from `mode` on.
  void add(Mode mode, double value, std::optional<double> time);

  const InputOptions& options_;
  const Context& context_;
  TimeParser times_;
  ColumnPlan plan_;
  std::vector<CellLabels> cells_;
  std::vector<std::span<const std::string_view>> found_;
  std::vector<std::string_view> labels_;
  std::vector<std::string> measures_;
  /// Words are counted, so repeats of their rows must be caught before they add up.
  std::optional<LabelTable> text_rows_;
  std::optional<DatasetBuilder> builder_;
  std::string source_name_;
  std::vector<std::string> notices_;
};

}  // namespace cubesvd
