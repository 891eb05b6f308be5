#include "io/tables/table_source.hpp"

#include <algorithm>
#include <utility>

namespace cubesvd {

TableSource::TableSource(TextStream text, const TableOptions& options, const HeaderTest& is_header)
    : text_(std::move(text)),
      layout_(find_layout(text_, options, is_header)),
      splitter_(layout_.delimiter, options.has_quoting),
      has_header_(options.has_header.value_or(true)),
      next_line_(layout_.skipped_lines + 1) {
  text_.consume(layout_.skipped_bytes);
  read_row();
  least_width_ = splitter_.filled_width();
  for (const std::string_view field : splitter_.fields()) {
    columns_.push_back(has_header_ ? normalize_label(field) : "");
  }
  if (has_header_) columns_.resize(least_width_);
  holds_unread_row_ = !has_header_;
}

ColumnBatch TableSource::next(std::span<const ColumnRequest> requests) {
  batch_.resize(requests.size());
  for (TextBuffer& cells : batch_) cells.clear();
  batch_lines_.clear();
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
  while (std::exchange(holds_unread_row_, false) || read_row()) {
    if (splitter_.filled_width() == 0) continue;
    require_width();
    splitter_.fields().resize(columns_.size());
    if (!has_header_ || !std::ranges::equal(splitter_.fields(), columns_))
      return splitter_.fields();
    repeated_headers_.count(*this);
  }
  return {};
}

std::string TableSource::place(Count line) const { return fmt::format("{}:{}", name(), line); }

std::vector<std::string> TableSource::notices() const {
  std::vector<std::string> notices;
  if (layout_.title_lines > 0) {
    notices.push_back(fmt::format("{}: skipped {} above the header in line {}", name(),
                                  counted(layout_.title_lines, "line"), layout_.skipped_lines + 1));
  }
  repeated_headers_.report(notices, "skipped {} that repeat the header");
  swallowing_rows_.report(notices,
                          "in {}, one quoted field holds delimiters and line breaks; if these "
                          "lines are rows and the quotes are text, pass `no-quoting`");
  return notices;
}

bool TableSource::read_row() {
  line_ = next_line_;
  RowSplitter::Row row = splitter_.split(text_.window());
  while (row.bytes == text_.window().size() && !text_.is_final()) {
    text_.read_more(line_);
    row = splitter_.split(text_.window());
  }
  text_.require_text(text_.window().substr(0, row.bytes), line_);
  if (row.is_unclosed) {
    text_.fail(line_,
               "a field opens with a quote that is never closed; close it, or pass `no-quoting` if "
               "quotes are text");
  }
  const auto could_be_rows = [&](std::string_view field) {
    return field.find('\n') != std::string_view::npos &&
           field.find(layout_.delimiter) != std::string_view::npos;
  };
  if (row.inner_lines > 0 && std::ranges::any_of(splitter_.fields(), could_be_rows)) {
    swallowing_rows_.count(*this);
  }
  text_.consume(row.bytes);
  next_line_ += 1 + row.inner_lines;
  return row.bytes > 0;
}

void TableSource::require_width() const {
  const bool is_long = splitter_.filled_width() > columns_.size();
  if (!is_long && splitter_.fields().size() >= least_width_) return;
  text_.fail(
      line_,
      fmt::format(
          "the row has {}, and the {} has {}; {}",
          counted(is_long ? splitter_.filled_width() : splitter_.fields().size(), "field"),
          has_header_ ? "header" : "first row", least_width_,
          is_long ? fmt::format("put a field that holds {} in quotes", in_quotes(layout_.delimiter))
                  : "complete the row, or remove it"));
}

std::unique_ptr<TableSource> open_table(const std::string& path, const InputOptions& options,
                                        const HeaderTest& is_header, const Context& context) {
  return std::make_unique<TableSource>(
      TextStream(std::make_unique<InputFile>(path), options.encoding, context), options.table,
      is_header);
}

}  // namespace cubesvd
