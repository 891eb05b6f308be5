// The part of ColumnReader that turns the rows of a batch into tensor entries.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "cubesvd/base/error.hpp"
#include "io/columns/column_reader.hpp"

namespace cubesvd {

bool ColumnReader::has_labels(const Row& row) const {
  auto entries = static_cast<double>(std::max<Count>(plan_.values.size(), 1));
  for (const CellLabels& labels : cells_) entries *= static_cast<double>(labels[row.number].size());
  if (entries > kMaxEntriesPerRow) {
    throw LimitExceeded(
        fmt::format("{}: the lists and words of this row give {} entries, and the limit is {}",
                    row.where(), entries, kMaxEntriesPerRow));
  }
  return entries > 0;
}

bool ColumnReader::try_add_by_columns(const ColumnBatch& batch, const BatchSource& source,
                                      ValueParser& values) {
  if (!measures_.empty()) return false;
  std::vector<std::span<const Index>> codes;
  for (const CellLabels& labels : cells_) {
    codes.push_back(labels.one_per_row());
    if (codes.back().empty()) return false;
  }
  batch_times_.resize(plan_.time ? batch.rows : 0);
  batch_values_.resize(plan_.values.empty() ? 0 : batch.rows);
  if (plan_.time) times_.require_all(batch.columns.back(), source, batch_times_);
  bool has_all_values = true;
  if (!plan_.values.empty())
    has_all_values = values.read_all(batch.columns[cells_.size()], plan_.values[0], batch_values_);
  if (has_all_values) {
    builder_->add_columns(codes, batch_values_, batch_times_);
    return true;
  }
  for (Count row = 0; row < batch.rows; ++row) {
    const bool is_missing = std::isnan(batch_values_[row]);
    if (!is_missing || options_.missing == Missing::zero)
      add_entries(row, 0, is_missing ? 0 : batch_values_[row],
                  plan_.time ? std::optional(batch_times_[row]) : std::nullopt);
  }
  return true;
}

void ColumnReader::add_by_rows(const ColumnBatch& batch, const ColumnBatch& fetched,
                               const BatchSource& source, ValueParser& values, TotalRows& totals) {
  batch_values_.resize(batch.rows * plan_.values.size());
  if (!plan_.values.empty())
    values.read_plain(std::span(batch.columns).subspan(cells_.size(), plan_.values.size()),
                      batch_values_);
  for (Row row{source, 0}; row.number < batch.rows; ++row.number) {
    if (!has_labels(row)) {
      unlabelled_.count(row);
      continue;
    }
    read_values(batch, row.number, values);
    const bool is_total = !measures_.empty() && totals.is_total(row_values_, fetched, row.number);
    if (is_total) {
      totals_.count(row);
    } else {
      add_row(batch, row);
    }
  }
}

void ColumnReader::read_values(const ColumnBatch& batch, Count row, ValueParser& values) {
  row_values_.resize(plan_.values.size());
  for (Count i = 0; i < row_values_.size(); ++i) {
    const double plain = batch_values_[row * row_values_.size() + i];
    row_values_[i] = std::isnan(plain)
                         ? values.read(batch.columns[cells_.size() + i], plan_.values[i], row)
                         : plain;
  }
}

void ColumnReader::add_row(const ColumnBatch& batch, const Row& row) {
  const auto time =
      plan_.time ? std::optional(times_.require(batch.columns.back(), row)) : std::nullopt;
  if (plan_.values.empty()) add_entries(row.number, 0, 1, time);
  for (Count i = 0; i < plan_.values.size(); ++i) {
    if (!measures_.empty()) coordinates_.back() = measures_[i];
    const std::optional<double> value = row_values_[i];
    if (value || options_.missing == Missing::zero)
      add_entries(row.number, 0, value.value_or(0), time);
  }
}

void ColumnReader::add_entries(Count row, Mode mode, double value, std::optional<double> time) {
  // Recurse only at a mode in which the row has several labels.
  for (; mode < cells_.size() && cells_[mode][row].size() == 1; ++mode)
    coordinates_[mode] = cells_[mode][row][0];
  if (mode == cells_.size()) return builder_->add_coded(coordinates_, value, time);
  for (const Index code : cells_[mode][row]) {
    coordinates_[mode] = code;
    add_entries(row, mode + 1, value, time);
  }
}

}  // namespace cubesvd
