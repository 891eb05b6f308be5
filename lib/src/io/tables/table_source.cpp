#include "io/tables/table_source.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "cubesvd/base/error.hpp"

namespace cubesvd {

TableSource::TableSource(TextStream text, const TableOptions& options, const HeaderTest& is_header)
    : text_(std::move(text)),
      layout_(find_layout(text_, options, is_header)),
      splitter_(layout_.delimiter, options.has_quoting.value_or(true)),
      has_header_(options.has_header.value_or(true)),
      next_line_(layout_.skipped_lines + 1),
      is_quoting_given_(options.has_quoting.has_value()) {
  // The CSV that this library writes quotes only what it must. In such a file, an apostrophe at the
  // start of a quoted field is the guard that `csv_field` puts before a formula.
  if (layout_.delimiter == "," && !layout_.quotes_all) splitter_.undo_formula_guards();
  text_.consume(layout_.skipped_bytes);
  read_row();
  if (layout_.has_row_names) columns_.emplace_back();
  least_width_ = columns_.size() + splitter_.filled_width();
  for (const std::string_view field : splitter_.fields()) {
    columns_.push_back(has_header_ ? normalize_label(field) : "");
  }
  if (has_header_) columns_.resize(least_width_);
  splitter_.expect_fields(least_width_);
  holds_unread_row_ = !has_header_;
  // This is set last, because an empty row above the first real one is never data.
  keeps_empty_rows_ = options.keeps_empty_rows;
}

ColumnBatch TableSource::next_plain(std::span<const ColumnRequest> requests) {
  constexpr Count kMostFailures = 6;
  if (batches_before_plain_ > 0) {
    --batches_before_plain_;
    return {};
  }
  if (text_.window().size() < kLeastPlainBytes && !text_.is_final()) text_.read_more(next_line_);
  const std::string_view text = text_.window().substr(0, plain_bytes_);
  const auto is_plain = [&](RowSplitter& row) {
    const Count filled = row.filled_width();
    if (filled == 0 || filled > columns_.size() || row.fields().size() < least_fields_)
      return false;
    const bool repeats_header = has_header_ && row.fields()[0] == columns_[0] &&
                                std::ranges::equal(std::span(row.fields()).first(filled), columns_);
    return !repeats_header;
  };
  const auto [rows, bytes] = plain_rows_.split(text, splitter_, requests, is_plain);
  // A short batch is discarded, since it may take a full one to show whether dates have the day or
  // the month first. The next attempt then waits, with exponential backoff.
  if (rows < kBatchRows && bytes < kLeastPlainBytes / 2) {
    plain_failures_ = std::min(plain_failures_ + 1, kMostFailures);
    batches_before_plain_ = (Count{1} << plain_failures_) - 2;
    plain_bytes_ = kLeastPlainBytes;
    return {};
  }
  plain_failures_ = 0;
  plain_bytes_ = 4 * bytes + kLeastPlainBytes;
  text_.consume(bytes);
  first_plain_line_ = next_line_;
  next_line_ += rows;
  ColumnBatch batch{rows};
  for (Count i = 0; i < requests.size(); ++i)
    batch.columns.emplace_back(plain_rows_.column(i, rows));
  return batch;
}

ColumnBatch TableSource::next(std::span<const ColumnRequest> requests) {
  least_fields_ = has_header_ ? layout_.least_fields : least_width_;
  for (const ColumnRequest& request : requests)
    least_fields_ = std::max(least_fields_, std::min(request.position + 1, least_width_));
  batch_lines_.clear();
  if (ColumnBatch plain = next_plain(requests); plain.rows > 0) return plain;
  batch_.resize(requests.size());
  for (TextBuffer& cells : batch_) cells.clear();
  for (Count bytes = 0; batch_lines_.size() < kBatchRows && bytes < kBatchBytes;) {
    const Record record = next_record();
    if (record.empty()) break;
    batch_lines_.push_back(line_);
    for (Count i = 0; i < requests.size(); ++i) {
      batch_[i].add(record[requests[i].position]);
      bytes += record[requests[i].position].size();
    }
  }
  ColumnBatch batch{batch_lines_.size()};
  for (TextBuffer& cells : batch_) batch.columns.emplace_back(cells.column());
  return batch;
}

Record TableSource::next_record() {
  while (holds_unread_row_ || read_row()) {
    holds_unread_row_ = false;
    if (splitter_.filled_width() > 0) {
      require_width();
    } else if (!keeps_empty_rows_ || is_blank_line_) {
      continue;
    }
    splitter_.fields().resize(columns_.size());
    if (!has_header_ || !std::ranges::equal(splitter_.fields(), columns_))
      return splitter_.fields();
    repeated_headers_.count(*this);
  }
  require_no_doubtful_quote();
  return {};
}

std::string TableSource::place(Count line) const { return fmt::format("{}:{}", name(), line); }

std::vector<std::string> TableSource::notices() const {
  std::vector<std::string> notices;
  if (layout_.title_lines > 0) {
    notices.push_back(fmt::format("{}: skipped {} above the header in line {}", name(),
                                  counted(layout_.title_lines, "line"), layout_.skipped_lines + 1));
  }
  if (layout_.has_row_names)
    notices.push_back(name() +
                      ": each row has one field more than the header, so the first is taken for a "
                      "row name, as R writes it");
  doubtful_quotes_.report(
      notices,
      "in {}, a quoted field takes in lines that look like rows; if they are, pass `no-quoting`");
  repeated_headers_.report(notices, "skipped {} that repeat the header");
  return notices;
}

bool TableSource::read_row() {
  line_ = next_line_;
  const auto split = [&] {
    const bool may_go_on = !text_.is_final() && text_.window().size() < TextStream::kMaxRecord;
    return splitter_.split(text_.window(), may_go_on);
  };
  RowSplitter::Row row = split();
  while (row.bytes == text_.window().size() && !text_.is_final()) {
    text_.read_more(line_);
    row = split();
  }
  text_.require_text(text_.window().substr(0, row.bytes), line_);
  if (row.is_unclosed) {
    text_.fail(line_,
               "a field opens with a quote that is never closed; close it, or pass `no-quoting` if "
               "quotes are text");
  }
  if (row.inner_lines > 0 && !is_quoting_given_ && !columns_.empty())
    judge_multiline_field(text_.window().substr(0, row.bytes));
  is_blank_line_ =
      text_.window().substr(0, row.bytes).find_first_not_of(" \r\n") == std::string_view::npos;
  has_line_end_ = row.bytes > 0 && is_line_end(text_.window()[row.bytes - 1]);
  text_.consume(row.bytes);
  next_line_ += 1 + row.inner_lines;
  return row.bytes > 0;
}

// Judges whether a quoted field over several lines is a real text, or rows that were swallowed. Two
// stray quotes, as in `"heroes` and `12"`, would make one field of all rows between them.
void TableSource::judge_multiline_field(std::string_view lines) {
  RowSplitter plain(layout_.delimiter, false);
  Count filled = 0;
  Count row_shaped = 0;
  while (!lines.empty()) {
    lines.remove_prefix(plain.split(lines).bytes);
    filled += plain.filled_width() > 0 ? 1 : 0;
    row_shaped += plain.filled_width() > 0 && has_width_of_a_row(plain) ? 1 : 0;
  }
  if (2 * row_shaped <= filled) {
    ++clear_quotes_;
    return;
  }
  // A field with more lines than this, all shaped like rows, is refused whatever other fields show.
  constexpr Count kMostRowsByChance = 5;
  if (row_shaped > kMostRowsByChance && row_shaped == filled) refuse_doubtful_quote(where());
  doubtful_quotes_.count(*this);
  doubtful_lines_ += row_shaped - 1;
}

// Among many texts with line breaks, a few look like rows by chance. So doubtful fields are
// accepted if there are enough fields that are clearly texts.
void TableSource::require_no_doubtful_quote() const {
  constexpr Count kClearPerDoubtful = 4;
  if (clear_quotes_ < kClearPerDoubtful * doubtful_lines_)
    refuse_doubtful_quote(doubtful_quotes_.first());
}

void TableSource::refuse_doubtful_quote(const std::string& place) {
  throw DataError(place +
                  ": a quote opens a field that takes in the next lines, which look like rows; "
                  "pass `no-quoting` if they are rows, or `quoting` if they are one field");
}

bool TableSource::has_width_of_a_row(RowSplitter& splitter) const {
  return splitter.filled_width() <= columns_.size() && splitter.fields().size() >= least_width_;
}

void TableSource::require_width() const {
  const bool is_long = splitter_.filled_width() > columns_.size();
  // A short last row without a line end means a truncated file, so it must have the full width.
  if (!is_long && splitter_.fields().size() >= (has_line_end_ ? least_fields_ : least_width_))
    return;
  text_.fail(
      line_,
      fmt::format(
          "the row has {}, and the {} has {}; {}",
          counted(is_long ? splitter_.filled_width() : splitter_.fields().size(), "field"),
          has_header_ ? "header" : "first row", least_width_,
          is_long ? fmt::format("put a field that holds {} in quotes", in_quotes(layout_.delimiter))
                  : "complete the row, or remove it"));
}

}  // namespace cubesvd
