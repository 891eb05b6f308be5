#include "io/tables/open_table.hpp"

#include "cubesvd/base/error.hpp"
#include "cubesvd/data/text.hpp"
#include "io/arrow/arrow_file.hpp"
#include "io/tables/json_lines.hpp"
#include "io/tables/table_source.hpp"

namespace cubesvd {

bool is_json_lines(const TextStream& text, const InputOptions& options) {
  if (options.table.delimiter) return false;
  // Check the second line too, so that objects after a comment or a title are not read as CSV.
  std::string_view lines = text.window();
  const bool may_be_header = take_line(lines).find_first_of(",;\t|") != std::string_view::npos;
  return looks_like_json(text.window()) || (!may_be_header && looks_like_json(lines));
}

OpenTable::OpenTable(const Input& input, const InputOptions& options, const HeaderTest& is_header,
                     const Context& context)
    : rows_(input.source) {
  if (rows_ != nullptr) return;
  if (input.paths.size() != 1) throw InvalidArgument("a batch is one table");
  const std::string& path = input.paths[0];
  if (const auto format = input.decode_arrow ? arrow_format_of(path) : std::nullopt) {
    owned_ = open_arrow_file(path, *format, input.decode_arrow);
    rows_ = owned_.get();
    return;
  }
  open(TextStream(std::make_unique<InputFile>(path), options.encoding, context), options,
       is_header);
}

OpenTable::OpenTable(TextStream text, const InputOptions& options, const HeaderTest& is_header) {
  open(std::move(text), options, is_header);
}

void OpenTable::open(TextStream text, const InputOptions& options, const HeaderTest& is_header) {
  is_delimited_ = !is_json_lines(text, options);
  if (is_delimited_) {
    owned_ = std::make_unique<TableSource>(std::move(text), options.table, is_header);
  } else {
    owned_ = std::make_unique<JsonLinesSource>(std::move(text));
  }
  rows_ = owned_.get();
}

void OpenTable::visit_rows(const std::vector<Count>& columns,
                           const std::function<void(Record, const Row&)>& visit) const {
  std::vector<ColumnRequest> requests;
  requests.reserve(columns.size());
  for (const Count column : columns) requests.push_back({column});
  std::vector<std::string> scratch(columns.size());
  std::vector<std::string_view> cells(columns.size());
  for (ColumnBatch batch = checked_batch(*rows_, requests); batch.rows > 0;
       batch = checked_batch(*rows_, requests)) {
    for (Count row = 0; row < batch.rows; ++row) {
      for (Count i = 0; i < cells.size(); ++i)
        cells[i] = cell_text(batch.columns[i], row, scratch[i]);
      visit(cells, {*rows_, row});
    }
  }
}

}  // namespace cubesvd
