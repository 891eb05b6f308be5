#pragma once

#include <optional>
#include <string>
#include <vector>

#include "io/columns/added_columns.hpp"
#include "io/columns/cell_labels.hpp"
#include "io/columns/column_types.hpp"
#include "io/columns/model_columns.hpp"
#include "io/columns/tally.hpp"
#include "io/columns/total_rows.hpp"
#include "io/columns/value_parser.hpp"

namespace cubesvd {

/// Turns the batches of one or more sources into one data set.
class ColumnReader {
 public:
  /// The most entries that the lists and texts of one row may give.
  static constexpr Count kMaxEntriesPerRow = 10'000'000;

  /// @param model null, or the model whose columns to look for.
  ColumnReader(const InputOptions& options, const ModelColumns* model, const Context& context);

  /// Those given, with the model's where they are silent.
  [[nodiscard]] const InputOptions& options() const { return options_; }

  /// @param keys further columns that each of its rows has.
  /// @throws DataError if its columns do not match those of the first source.
  void read(BatchSource& rows, std::vector<ConstantColumn> keys = {});

  [[nodiscard]] Result<Dataset> finish() &&;

 private:
  /// It gives the source a column of row numbers, if those are to be a mode.
  [[nodiscard]] ColumnPlan plan_for(AddedColumns& source);
  /// Takes up a source's plan, which its first batch has completed.
  void start(const BatchSource& source, const ColumnBatch& first, ColumnPlan plan);
  void start_first(const BatchSource& source);
  void require_like_first(const BatchSource& source, const ColumnPlan& plan,
                          std::span<const ColumnContent> contents) const;
  [[nodiscard]] Repeats repeats() const;
  [[nodiscard]] bool has_labels(const Row& row) const;
  void add_source_notices(std::vector<std::string> notices);
  /// Adds a whole batch, unless some row has no label or several.
  bool read_columns(const ColumnBatch& batch, const BatchSource& source, ValueParser& values);
  /// Adds a batch row by row.
  /// @param fetched the same rows with all fetched columns, in which a total may be named.
  void read_rows(const ColumnBatch& batch, const ColumnBatch& fetched, const BatchSource& source,
                 ValueParser& values, TotalRows& totals);
  /// Completes the plain values of a row, which are in `batch_values_`.
  void read_values(const ColumnBatch& batch, Count row, ValueParser& values);
  /// With the values that were last read.
  void add_row(const ColumnBatch& batch, const Row& row);
  /// Adds an entry for each combination of the row's labels, from `mode` on.
  void add(Count row, Mode mode, double value, std::optional<double> time);

  InputOptions options_;
  const ModelColumns* model_;
  const Context& context_;
  TimeParser times_;
  ColumnPlan plan_;
  Schema schema_;
  std::optional<DatasetBuilder> builder_;
  std::vector<CellLabels> cells_;
  std::vector<Index> cell_;
  Buffer<Index> measures_;
  Buffer<double> batch_times_;
  Buffer<double> batch_values_;
  std::vector<std::optional<double>> row_values_;
  /// What each column of labels held in the first source.
  std::vector<ColumnContent> contents_;
  /// Set if the first mode is the number of the row.
  std::optional<Count> next_row_number_;
  /// Set unless the options or the model fix the zone of the bins.
  std::optional<ZoneFinder> zone_finder_;
  Currencies currencies_;
  Tally unlabelled_;
  Tally totals_;
  Count sources_with_notices_ = 0;
  std::string source_name_;
  std::vector<std::string> notices_;
};

/// What becomes of several values for one cell: what is asked, or what `model` did, or else their
/// mean if they are readings with gaps, and their sum if not.
[[nodiscard]] Repeats repeats_of_values(const InputOptions& options,
                                        const ModelColumns* model = nullptr);

}  // namespace cubesvd
