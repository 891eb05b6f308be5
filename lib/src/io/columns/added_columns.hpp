#pragma once

#include "cubesvd/io/batch_source.hpp"

namespace cubesvd {

/// A column that has the same cell in every row.
struct ConstantColumn {
  std::string name;
  std::string cell;
};

/// Wraps a source and appends columns to it: constants, and optionally row numbers. The wrapped
/// source must outlive this object.
class AddedColumns final : public BatchSource {
 public:
  /// A constant column is left out if the source has one of that name.
  AddedColumns(BatchSource& source, std::vector<ConstantColumn> constants);

  /// Adds a last column, which numbers the rows from `first`.
  void number_rows(std::string name, Count first);
  /// The number that the next row would get.
  [[nodiscard]] Count next_number() const { return next_number_; }

  [[nodiscard]] std::string name() const override { return source_.name(); }
  [[nodiscard]] const std::vector<std::string>& columns() const override { return columns_; }
  [[nodiscard]] ColumnBatch next(std::span<const ColumnRequest> requests) override;
  [[nodiscard]] std::string where(Count row) const override { return source_.where(row); }
  [[nodiscard]] Count expected_rows() const override { return source_.expected_rows(); }
  [[nodiscard]] std::string where_header() const override { return source_.where_header(); }
  [[nodiscard]] char decimal_mark() const override { return source_.decimal_mark(); }
  [[nodiscard]] std::string list_separator(Count position) const override {
    return is_added(position) ? "" : source_.list_separator(position);
  }
  [[nodiscard]] LabelType type(Count position) const override {
    return is_added(position) ? LabelType{} : source_.type(position);
  }
  [[nodiscard]] std::vector<std::string> notices() const override { return source_.notices(); }

 private:
  [[nodiscard]] bool is_added(Count position) const { return position >= source_.columns().size(); }
  [[nodiscard]] Column added_column(Count number, Count rows);

  BatchSource& source_;
  std::vector<ConstantColumn> constants_;
  std::vector<std::string_view> constant_cells_;
  std::vector<std::string> columns_;
  Count next_number_ = 0;
  /// The dictionary codes of a constant column, whose dictionary has a single entry.
  std::vector<std::int32_t> zeros_;
  std::vector<double> row_numbers_;
};

}  // namespace cubesvd
