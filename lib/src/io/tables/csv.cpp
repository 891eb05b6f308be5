#include "cubesvd/io/csv.hpp"

#include <fmt/format.h>

#include "cubesvd/base/error.hpp"
#include "cubesvd/data/text.hpp"
#include "io/tables/row_splitter.hpp"

namespace cubesvd {

std::string csv_field(std::string_view label) {
  const bool is_formula = needs_formula_guard(label);
  // Some spreadsheets split at semicolons and tabs too, and would find a formula after one.
  const bool needs_quotes =
      is_formula || label.find_first_of(",;\t\"\r\n") != std::string_view::npos;
  std::string field = needs_quotes ? "\"" : "";
  if (is_formula) field += '\'';
  for (const char c : label) {
    if (c == '"') field += '"';
    field += c;
  }
  if (needs_quotes) field += '"';
  return field;
}

std::vector<std::string> split_csv_line(std::string_view line) {
  RowSplitter splitter(",", true);
  if (const auto row = splitter.split(line); row.is_unclosed || row.bytes < line.size()) {
    throw InvalidArgument(
        fmt::format("the list {} has an open quote or a line break", in_quotes(line)));
  }
  return {splitter.fields().begin(), splitter.fields().end()};
}

}  // namespace cubesvd
