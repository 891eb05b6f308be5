#pragma once

#include "io/row_splitter.hpp"
#include "io/table_layout.hpp"
#include "io/tally.hpp"

namespace cubesvd {

/// The records of a delimited text file. Empty rows and repeats of the header are passed over.
/// A row of another width is an error, since its fields may be under the wrong columns.
class TableSource final : public RecordSource {
 public:
  TableSource(TextStream text, const TableOptions& options, const HeaderTest& is_header);

  [[nodiscard]] std::string name() const override { return text_.name(); }
  [[nodiscard]] const std::vector<std::string>& columns() const override { return columns_; }
  [[nodiscard]] Record next() override;
  [[nodiscard]] std::string where() const override;
  [[nodiscard]] char decimal_mark() const override { return layout_.delimiter == ";" ? ',' : '.'; }
  [[nodiscard]] std::vector<std::string> notices() const override;

 private:
  bool read_row();
  void require_width() const;

  TextStream text_;
  TableLayout layout_;
  mutable RowSplitter splitter_;
  bool has_header_;
  std::vector<std::string> columns_;
  /// Columns past this have no name, and a row need not reach them.
  Count least_width_ = 0;
  Count line_ = 0;
  Count next_line_;
  bool holds_unread_row_ = false;
  Tally repeated_headers_;
  Tally swallowing_rows_;
};

}  // namespace cubesvd
