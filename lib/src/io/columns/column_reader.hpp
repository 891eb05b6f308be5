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

  /// The given options, completed from the model's.
  [[nodiscard]] const InputOptions& options() const { return options_; }

  /// Reads all rows of one source.
  /// @param keys further columns that are constant in this source, such as partition keys.
  /// @throws DataError if its columns do not match those of the first source.
  void read(BatchSource& rows, std::vector<ConstantColumn> keys = {});

  [[nodiscard]] Result<Dataset> finish() &&;

 private:
  /// Plans the columns. It adds a column of row numbers to `source` if they are to be a mode.
  [[nodiscard]] ColumnPlan plan_for(AddedColumns& source);
  /// Adopts a source's plan, once the first batch has completed that plan.
  void start(const BatchSource& source, const ColumnBatch& first, ColumnPlan plan);
  /// Sets up the schema and the builder from the plan of the first source.
  void start_first(const BatchSource& source);
  void require_like_first(const BatchSource& source, const ColumnPlan& plan,
                          std::span<const ColumnContent> contents) const;
  [[nodiscard]] Repeats repeats() const;
  void add_source_notices(std::vector<std::string> notices);

  // The functions below are defined in column_reader_rows.cpp.

  /// Whether the row has a label in every mode.
  /// @throws LimitExceeded if the row would give more than `kMaxEntriesPerRow` entries.
  [[nodiscard]] bool has_labels(const Row& row) const;
  /// The fast path, which adds a batch a whole column at a time. It adds nothing and returns false
  /// unless there is at most one column of values, and each row has exactly one label per mode.
  bool try_add_by_columns(const ColumnBatch& batch, const BatchSource& source, ValueParser& values);
  /// The general path, which adds a batch row by row.
  /// @param fetched the same rows with all fetched columns, any of which may say "Total".
  void add_by_rows(const ColumnBatch& batch, const ColumnBatch& fetched, const BatchSource& source,
                   ValueParser& values, TotalRows& totals);
  /// Fills `row_values_` from `batch_values_`, and parses the cells that were left as NaN there.
  void read_values(const ColumnBatch& batch, Count row, ValueParser& values);
  /// Adds the entries of a row, whose values are in `row_values_`.
  void add_row(const ColumnBatch& batch, const Row& row);
  /// Adds an entry for each combination of the row's labels, from `mode` on.
  void add_entries(Count row, Mode mode, double value, std::optional<double> time);

  InputOptions options_;
  const ModelColumns* model_;
  const Context& context_;
  TimeParser times_;
  ColumnPlan plan_;
  Schema schema_;
  std::optional<DatasetBuilder> builder_;
  /// One for each mode, except the mode of measures.
  std::vector<CellLabels> cells_;
  /// The coordinates of the entry that is being added.
  std::vector<Index> coordinates_;
  /// The code of each column of values in the mode of measures. Empty without that mode.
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

/// How to merge several values for one cell: as the options ask, or else as `model` did. The
/// default is the mean if missing values are ignored, as for readings with gaps, and otherwise the
/// sum.
[[nodiscard]] Repeats repeats_of_values(const InputOptions& options,
                                        const ModelColumns* model = nullptr);

}  // namespace cubesvd
