#pragma once

#include "io/columns/cells.hpp"
#include "io/files/text_stream.hpp"
#include "io/tables/header_test.hpp"

namespace cubesvd {

/// Whether text that is a table is to be read as JSON Lines, and not as delimited fields.
[[nodiscard]] bool is_json_lines(const TextStream& text, const InputOptions& options);

/// One table of any format: the input's own source, or its one file.
class OpenTable {
 public:
  /// @throws InvalidArgument if the input has no source and not exactly one path.
  OpenTable(const Input& input, const InputOptions& options, const HeaderTest& is_header,
            const Context& context);
  OpenTable(TextStream text, const InputOptions& options, const HeaderTest& is_header);

  [[nodiscard]] BatchSource& rows() const { return *rows_; }
  /// Whether the table is delimited text. Its header line could then also be a row of data.
  [[nodiscard]] bool is_delimited() const { return is_delimited_; }

  /// Calls `visit` for each row, with the trimmed cells of `columns` and the row's location.
  void visit_rows(const std::vector<Count>& columns,
                  const std::function<void(Record, const Row&)>& visit) const;

 private:
  void open(TextStream text, const InputOptions& options, const HeaderTest& is_header);

  std::unique_ptr<BatchSource> owned_;
  BatchSource* rows_ = nullptr;
  bool is_delimited_ = false;
};

}  // namespace cubesvd
