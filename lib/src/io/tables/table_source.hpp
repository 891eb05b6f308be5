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

  /// The location of the row that was last split.
  [[nodiscard]] std::string where() const { return place(line_); }

 private:
  static constexpr Count kLeastPlainBytes = Count{1} << 18U;
  [[nodiscard]] std::string place(Count line) const;
  /// The fast path: a large batch, split in parallel. It is empty if too few plain rows come next.
  [[nodiscard]] ColumnBatch next_plain(std::span<const ColumnRequest> requests);
  /// The next row of data. It is valid until the next call, and empty at the end of the file.
  [[nodiscard]] Record next_record();
  /// Splits the next row into `splitter_`. Returns false at the end of the file.
  bool read_row();
  [[nodiscard]] bool has_width_of_a_row(RowSplitter& splitter) const;
  void require_width() const;
  void judge_multiline_field(std::string_view lines);
  void require_no_doubtful_quote() const;
  [[noreturn]] static void refuse_doubtful_quote(const std::string& place);

  TextStream text_;
  TableLayout layout_;
  mutable RowSplitter splitter_;
  bool has_header_;
  std::vector<std::string> columns_;
  /// The width of the header or first row, without any empty fields at its end.
  Count least_width_ = 0;
  /// The fewest fields that a row may have. A shorter row lacks a requested field, or one that no
  /// full row leaves empty.
  Count least_fields_ = 0;
  bool keeps_empty_rows_ = false;
  /// Whether the row that was last read has neither a delimiter nor any text.
  bool is_blank_line_ = false;
  /// Whether the row that was last read has a line end.
  bool has_line_end_ = true;
  Count line_ = 0;
  Count next_line_;
  /// Without a header, the row that the constructor has read is the first row of data.
  bool holds_unread_row_ = false;
  std::vector<TextBuffer> batch_;
  /// The line number of each row of the batch. Empty for a batch of plain rows.
  std::vector<Count> batch_lines_;
  PlainRows plain_rows_;
  Count first_plain_line_ = 0;
  /// The backoff of the fast path: where irregular rows are frequent, it tries less text, less
  /// often.
  Count plain_bytes_ = kLeastPlainBytes;
  Count plain_failures_ = 0;
  Count batches_before_plain_ = 1;
  Tally repeated_headers_;
  /// The options say whether quotes are special, so no quoted field is doubted.
  bool is_quoting_given_;
  /// Quoted fields over several lines: those that are clearly texts, and those that could be rows.
  Count clear_quotes_ = 0;
  Tally doubtful_quotes_;
  /// How many rows the doubtful fields would have swallowed.
  Count doubtful_lines_ = 0;
};

}  // namespace cubesvd
