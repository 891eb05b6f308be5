#include "io/columns/added_columns.hpp"

#include <algorithm>
#include <numeric>

#include "io/columns/cells.hpp"
#include "io/columns/column_plan.hpp"

namespace cubesvd {

AddedColumns::AddedColumns(BatchSource& source, std::vector<ConstantColumn> constants)
    : source_(source), constants_(std::move(constants)), columns_(source.columns()) {
  std::erase_if(constants_,
                [&](const ConstantColumn& one) { return has_column(source, one.name); });
  for (const auto& [name, cell] : constants_) {
    columns_.push_back(name);
    constant_cells_.emplace_back(cell);
  }
}

void AddedColumns::number_rows(std::string name, Count first) {
  columns_.push_back(std::move(name));
  next_number_ = first;
}

Column AddedColumns::added_column(Count number, Count rows) {
  if (number < constants_.size()) {
    zeros_.resize(rows);
    return CategoryColumn{{&constant_cells_[number], 1}, zeros_};
  }
  row_numbers_.resize(rows);
  std::iota(row_numbers_.begin(), row_numbers_.end(), static_cast<double>(next_number_));
  return NumberColumn{row_numbers_};
}

ColumnBatch AddedColumns::next(std::span<const ColumnRequest> requests) {
  std::vector<ColumnRequest> own(requests.begin(), requests.end());
  std::erase_if(own, [&](const ColumnRequest& request) { return is_added(request.position); });
  // Only a column of the source can tell how many rows there are.
  if (own.empty()) own.emplace_back();
  const ColumnBatch read = checked_batch(source_, own);
  if (read.rows == 0) return {};
  ColumnBatch batch{read.rows};
  auto next_read = read.columns.begin();
  for (const auto& [position, use] : requests) {
    if (is_added(position)) {
      batch.columns.push_back(added_column(position - source_.columns().size(), read.rows));
    } else {
      batch.columns.push_back(*next_read);
      ++next_read;
    }
  }
  next_number_ += read.rows;
  return batch;
}

}  // namespace cubesvd
