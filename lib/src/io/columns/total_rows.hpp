#pragma once

#include <optional>
#include <span>
#include <vector>

#include "cubesvd/io/batch_source.hpp"

namespace cubesvd {

/// Whether spreadsheets or pandas give this name to a row or a column of sums.
[[nodiscard]] bool means_total(std::string_view name);

/// Finds the rows of totals in a wide table, which would count its data twice. Such a row says so
/// in a cell, as in "Grand Total", and its values are the sums of the rows above it.
class TotalRows {
 public:
  explicit TotalRows(Count columns) : sums_(columns), sums_since_total_(columns) {}

  /// Call it for each row in turn. A row that is not a total is added to the running sums.
  /// @param batch holds the row's cells, which are searched for a word such as "Total".
  [[nodiscard]] bool is_total(std::span<const std::optional<double>> values,
                              const ColumnBatch& batch, Count row);

 private:
  Count rows_ = 0;
  std::vector<double> sums_;
  /// For subtotals.
  Count rows_since_total_ = 0;
  std::vector<double> sums_since_total_;
};

}  // namespace cubesvd
