#pragma once

#include "io/columns/tally.hpp"
#include "io/columns/text_buffer.hpp"
#include "io/tables/plain_rows.hpp"
#include "io/tables/row_splitter.hpp"
#include "io/tables/table_layout.hpp"

namespace cubesvd {

/// The rows of a delimited text file. Empty rows and repeats of the header are passed over.
/// A row of another width is an error, since its fields may be under the wrong columns.
class TableSource final : public BatchSource {
 public:
  TableSource(TextStream text, const TableOptions& options, const HeaderTest& is_header);

  [[nodiscard]] std::string name() const override { return text_.name(); }
  [[nodiscard]] const std::vector<std::string>& columns() const override { return columns_; }
  [[nodiscard]] ColumnBatch next(std::span<const ColumnRequest> requests) override;
  [[nodiscard]] std::string where(Count row) const override {
    return place(batch_lines_.empty() ? first_plain_line_ + row : batch_lines_[row]);
  }
  [[nodiscard]] Count expected_rows() const override { return text_.expected_total(next_line_); }
  [[nodiscard]] std::string where_header() const override {
    return place(layout_.skipped_lines + 1);
  }
  [[nodiscard]] char decimal_mark() const override { return layout_.delimiter == ";" ? ',' : '.'; }
  [[nodiscard]] std::vector<std::string> notices() const override;

  /// Where the row that was last split starts.
  [[nodiscard]] std::string where() const { return place(line_); }

 private:
  static constexpr Count kLeastPlainBytes = Count{1} << 18U;
  [[nodiscard]] std::string place(Count line) const;
  /// A large batch if the next lines are each a good row, and else none.
  [[nodiscard]] ColumnBatch next_plain(std::span<const ColumnRequest> requests);
  /// It is valid until the next call, and empty at the end.
  [[nodiscard]] Record next_record();
  bool read_row();
  [[nodiscard]] bool has_width_of_a_row(RowSplitter& splitter) const;
  void require_width() const;
  void weigh_quoted_lines(std::string_view lines);
  void require_no_doubtful_quote() const;
  [[noreturn]] static void refuse_doubtful_quote(const std::string& place);

  TextStream text_;
  TableLayout layout_;
  mutable RowSplitter splitter_;
  bool has_header_;
  std::vector<std::string> columns_;
  /// Columns past this have no name, and a row need not reach them.
  Count least_width_ = 0;
  /// A shorter row lacks a field that is needed, or that no whole row leaves empty.
  Count least_fields_ = 0;
  /// Of the row that was last read.
  bool has_line_end_ = true;
  Count line_ = 0;
  Count next_line_;
  bool holds_unread_row_ = false;
  std::vector<TextBuffer> batch_;
  /// Empty for a batch of plain rows.
  std::vector<Count> batch_lines_;
  PlainRows plain_rows_;
  Count first_plain_line_ = 0;
  /// Where odd rows are frequent, less text is tried at once, and less often.
  Count plain_bytes_ = kLeastPlainBytes;
  Count plain_failures_ = 0;
  Count batches_before_plain_ = 1;
  Tally repeated_headers_;
  bool is_told_of_quotes_;
  /// Quoted fields over several lines: those that cannot be rows, and those that could.
  Count clear_quotes_ = 0;
  Tally doubtful_quotes_;
  /// The lines that the latter take in.
  Count doubtful_lines_ = 0;
};

}  // namespace cubesvd
