#pragma once

#include <string>

#include "cubesvd/io/input_options.hpp"
#include "io/files/text_stream.hpp"
#include "io/tables/header_test.hpp"

namespace cubesvd {

/// Where a table starts, and what separates its fields.
struct TableLayout {
  std::string delimiter;
  /// What comes before the header, or before the first row if there is none.
  Count skipped_bytes = 0;
  Count skipped_lines = 0;
  /// How many of the skipped lines hold text, not counting a `sep=` line.
  Count title_lines = 0;
  /// Each row starts with a field that the header does not name, as R's `write.table` saves it.
  bool has_row_names = false;
  /// The header is in quotes, so whoever wrote the file quotes all text.
  bool quotes_all = false;
  /// The fewest fields that a row may have. The first rows show that later fields may be empty.
  Count least_fields = 0;
};

/// Infers the layout from the first lines. The header is the first line to pass `is_header`, under
/// any of the usual delimiters. Failing that, the delimiter is the one that gives most rows the
/// same width, and the header is the first row of that width.
/// @throws DataError if the text is empty, or two delimiters fit equally well.
[[nodiscard]] TableLayout find_layout(const TextStream& text, const TableOptions& options,
                                      const HeaderTest& is_header);

/// Whether the first row passes `is_header`, whatever `options` say of a header.
[[nodiscard]] bool starts_with_header(const TextStream& text, TableOptions options,
                                      const HeaderTest& is_header);

}  // namespace cubesvd
